// Decodes the commonest PNG files several times faster than libpng: 8-bit RGB or RGBA, not interlaced.
#pragma once

#include "core/base/image.h"

// Gives RGBA8. False for any other file, or a damaged one: the general decoder then reads it, or says why
// not.
bool wer_plain_png_decode(struct wer_bytes file, struct wer_image *image);

// S3TC block decoding. It happens once, at load, because llvmpipe would redo it for every sample.
#pragma once

#include "core/format/tex.h"

// Fills an RGBA8 image from as many DXT1, DXT3 or DXT5 blocks as cover it.
void wer_dxt_decode(enum wer_tex_format format, const uint8_t *blocks, struct wer_image *image);

// Encodes a picture as PNG, favouring speed over size.
#pragma once

#include "core/base/error.h"
#include "werender/picture.h"

// Without `alpha` the file is RGB. The caller frees file->data with free().
bool wer_png_encode(const struct wer_picture *picture, bool alpha, struct wer_bytes *file,
                    struct wer_error *err);

// Whether the file at `path` is a PNG that werender wrote.
bool wer_png_is_ours(const char *path);

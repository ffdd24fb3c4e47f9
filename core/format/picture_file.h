// Decodes PNG, JPEG, GIF and TGA files to RGBA8, with values as stored: no gamma, no colour profile.
#pragma once

#include "core/base/arena.h"
#include "core/base/image.h"

// Gives a GIF's first frame.
bool wer_picture_decode(struct wer_bytes file, struct wer_image *image, struct wer_error *err);

struct wer_gif_frames {
    uint8_t *pixels; // the frames, one after another
    int *delays;     // milliseconds
    int width, height, count;
};

// The arena owns the result.
bool wer_gif_decode(struct wer_arena *arena, struct wer_bytes file, struct wer_gif_frames *animation,
                    struct wer_error *err);

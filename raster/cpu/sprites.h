// Finds the draws whose shapes are plain sprites, whatever their shader, and sets those up for the sprite
// kernel.
#pragma once

#include "raster/cpu/repack.h"
#include "raster/cpu/routine.h"
#include "raster/cpu/shapes.h"

enum { WER_SPRITE_SAMPLES = 2 }; // the frames of a sheet

// The values that say how a shape is shaded. Each is a plane, or the same all over it.
enum wer_sprite_value {
    WER_SPRITE_U,
    WER_SPRITE_V = WER_SPRITE_U + WER_SPRITE_SAMPLES,
    WER_SPRITE_DETAIL = WER_SPRITE_V + WER_SPRITE_SAMPLES,
    WER_SPRITE_BIAS = WER_SPRITE_DETAIL + WER_SPRITE_SAMPLES, // for each channel
    WER_SPRITE_FACTOR = WER_SPRITE_BIAS + 4,                  // for each sample, then each channel
    WER_SPRITE_VALUES = WER_SPRITE_FACTOR + 4 * WER_SPRITE_SAMPLES
};

// A shader whose every channel is a bias, plus multiples of one channel of each sample.
struct wer_sprite_shader {
    const struct wer_target *texture;
    struct wer_quad_layout layout;
    int level_count, sample_count;
    int from[4];                // as in a wer_sprite
    struct wer_routine routine; // whose results are the values above
};

// NULL if the colour is not of that form, or the arena has failed. `sampler` is the code's for slot 0.
const struct wer_sprite_shader *wer_match_sprite(struct wer_code *code, struct wer_arena *arena,
                                                 const struct wer_task *task,
                                                 const struct wer_sampler *sampler, const int colour[4]);

// False if the kernel cannot draw this shape, or the arena has failed. The planes start at the top left pixel
// of the shape's rectangle.
bool wer_set_up_sprite(const struct wer_sprite_shader *shader, struct wer_arena *arena,
                       const struct wer_plane values[WER_SPRITE_VALUES], const struct wer_shape *shape,
                       struct wer_sprite *sprite);

// The greatest value of its texture's top level that surely leaves a sprite's alpha, as a byte, at 0. The
// sprite must be clear where its texture is.
int wer_find_invisible_alpha(const struct wer_sprite_shader *shader,
                             const struct wer_plane values[WER_SPRITE_VALUES],
                             const struct wer_sprite *sprite);

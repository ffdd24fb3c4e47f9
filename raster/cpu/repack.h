// Copies of a texture in the forms that some kernels read faster. Each is made on first use, and lasts as
// long as the texture's pixels.
#pragma once

#include "raster/cpu/storage.h"

// Whether it never changes, and is so small that a copy costs little time or memory.
bool wer_is_worth_repacking(const struct wer_target *texture);

// A level whose rows are the texture's columns. Its pixels are NULL if there is no memory.
struct wer_level wer_transposed_level(const struct wer_target *texture, int level);

// Quad (x, y) is the four texels around the top left corner of texel (x, y), so there is one more row and
// column than of texels. It has a word for each channel that is read, whose bytes are the upper two and the
// lower two.
struct wer_quad_layout {
    unsigned channels; // a bit for each
    bool repeat;
};

static inline int wer_quad_words(struct wer_quad_layout layout)
{
    int channels = __builtin_popcount(layout.channels);
    return channels == 3 ? 4 : WER_MAX(channels, 1);
}

static inline size_t wer_quad_bytes(const struct wer_target *texture, int level,
                                    struct wer_quad_layout layout)
{
    size_t quads = (size_t)(wer_level_side(texture, level, 0) + 1) * (wer_level_side(texture, level, 1) + 1);
    return quads * wer_quad_words(layout) * sizeof(uint32_t);
}

// NULL if there is no memory.
const uint8_t *wer_quads_of(const struct wer_target *texture, int level, struct wer_quad_layout layout);

// Turns a sampler of the texture into one for SAMPLE_QUADS. False if there is no memory.
bool wer_use_quads(const struct wer_target *texture, int channel, struct wer_sampler *sampler);

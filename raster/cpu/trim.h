// Most of a sprite is clear. Each row of one is shortened from both ends, in strides, by a map of how far its
// texture is clear around each point.
#pragma once

#include "raster/cpu/storage.h"

enum { WER_MOST_TRIMMED_SAMPLES = 2 }; // the two frames of a sheet

// Where one shape reads the texture, in texels.
struct wer_trimmer {
    const struct wer_target *texture;
    const uint8_t *clearance;
    int samples;
    struct wer_plane coordinates[WER_MOST_TRIMMED_SAMPLES][2];
    float margin, pixels_a_texel; // how far filtering reaches; along a row, at least
};

// The texture's map, in which values of its last channel up to `invisible` may count as clear. It lasts as
// long as the texture's pixels. NULL if there is no memory.
const uint8_t *wer_map_clearance(const struct wer_target *texture, int invisible);

// Takes `coordinates` from 0 to 1, and finishes the trimmer.
void wer_trimmer_start(struct wer_trimmer *trimmer, bool mipmapped);

// Shortens the spans of `count` rows, from `top` down. The coordinates must stay inside the texture.
void wer_trim_spans(const struct wer_trimmer *trimmer, int top, int count, int (*spans)[2]);

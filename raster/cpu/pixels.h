// A target's picture in memory: its levels one after another, with no padding. A row of halves holds every
// pixel's red and green, and then every blue and alpha, so that the kernels only ever move 32-bit texels.
#pragma once

#include "raster/cpu/kernels.h"
#include "raster/plan/pool.h"

static inline bool wer_painter_reads(const struct wer_target *target)
{
    return target->planes == WER_PLANES_COLOUR && target->format <= WER_RGBA16F && !target->volume;
}

static inline int wer_level_count(const struct wer_target *target)
{
    return target->mipmapped ? target->top_level + 1 : 1;
}

// `pair` is 1 for the blue and alpha of halves.
struct wer_level wer_level_of(const struct wer_target *target, int level, int pair);

// Has `pixels` hold all the levels. What they held is lost if that takes more memory.
bool wer_make_room(struct wer_target *target, struct wer_error *err);

// Puts rows of halves into that order from GL's, or back. Other formats are the same in both.
void wer_pair_halves(const struct wer_target *target, bool apart);

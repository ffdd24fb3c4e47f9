// Proves what one task does on each of its tiles, at every moment: nothing, a copy, a blend, or shading.
#pragma once

#include "raster/plan/task.h"

struct wer_tile_proof {
    bool holds; // for the picture's tiles; else there is at most a loose map
    struct wer_patches patches;
    struct wer_tile_map map;
    bool opaque, covers;
    const struct wer_ranges *ranges;
};

// What it writes does not depend on what was there.
static inline bool wer_overwrites(const struct wer_recipe *recipe)
{
    return recipe->blend == WER_BLEND_REPLACE && recipe->alpha == WER_ALPHA_BLEND;
}

// `proof` starts zeroed. What it points to goes into `arena`. False if there is no memory.
bool wer_prove_task(struct wer_arena *arena, struct wer_arena *scratch, const struct wer_task *task,
                    bool for_painter, struct wer_tile_proof *proof);

// It joins the patch on its left, if that does the same.
bool wer_add_patch(struct wer_arena *arena, struct wer_patches *patches, struct wer_patch patch);

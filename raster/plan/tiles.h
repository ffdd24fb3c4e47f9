// Finds the tiles of each step where its shader need not run: those where it draws nothing, and those where
// it only passes an input on. Most effects are masked to a small part of their layer.
//
// A proof holds for every moment, so it is made once and kept.
#pragma once

#include "core/base/table.h"
#include "raster/plan/step.h"

// Zeroed, it is ready.
struct wer_tiler {
    struct wer_arena arena;
    struct wer_table proofs; // by a hash of all that they rest on
    int proof_count, most_steps;
};

// It joins the patch on its left, if that does the same.
bool wer_add_patch(struct wer_arena *arena, struct wer_patches *patches, struct wer_patch patch);

// Sets the steps' patches and surveys. A step that proves opaque loses its blending, and whatever it covers.
// Only the painter has any use for a survey of a quad that moves or is turned.
bool wer_tile_steps(struct wer_tiler *tiler, struct wer_graph *graph, bool for_painter);

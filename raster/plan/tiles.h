// Finds the tiles of each task where its shader need not run: those where it draws nothing, and those where
// it only passes an input on. Most effects are masked to a small part of their layer.
//
// A proof holds for every moment, so it is made once and kept.
#pragma once

#include "core/base/table.h"
#include "raster/plan/task.h"

// Zeroed, it is ready.
struct wer_tiler {
    struct wer_arena arena;
    struct wer_table proofs; // by a hash of all that they rest on
    int proof_count, most_tasks;
};

// Sets the tasks' patches and tile maps. A task that proves opaque loses its blending, and whatever it
// covers. Only the painter has any use for a tile map of a quad that moves or is turned.
bool wer_tile_tasks(struct wer_tiler *tiler, struct wer_graph *graph, bool for_painter);

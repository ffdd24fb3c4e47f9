// Follows what changes, and what shows, through the whole graph, tile by tile.
//
// A tile is named by the hash of what goes into it, as a picture is. So the output's tiles that have changed
// are those whose hashes have, whatever the cause. Going back from those, each step is asked only for the
// tiles that something wanted reads: none that is unchanged, off the screen, or hidden. Nothing between a
// kept picture and the output is stored from frame to frame.
#pragma once

#include "raster/cpu/compiler.h"

static inline uint64_t wer_tile_hash(const struct wer_step *step, int tile)
{
    return step->tile_hashes ? step->tile_hashes[tile] : step->hash;
}

// For the steps that have readers and no target yet. These return false if there is no memory.
bool wer_hash_tiles(struct wer_graph *graph, struct wer_cpu_compiler *compiler);

// `changed` says which of the output's tiles are wanted, or is NULL for all.
bool wer_want_tiles(struct wer_graph *graph, const bool *changed);

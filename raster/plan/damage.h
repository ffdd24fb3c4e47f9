// Follows what changes, and what shows, through the whole graph, tile by tile.
//
// A tile is named by the hash of what goes into it, as a picture is. So the output's tiles that have changed
// are those whose hashes have, whatever the cause. Going back from those, each task is asked only for the
// tiles that something wanted reads: none that is unchanged, off the screen, or hidden. Nothing between a
// kept picture and the output is stored from frame to frame.
#pragma once

#include "raster/plan/executor.h"

// Sets the tiles' hashes, and which are wanted, for the tasks that have readers and no target yet. If it can,
// it has the output made by bringing `shown` up to date, and says so. False if there is no memory.
bool wer_follow_tiles(struct wer_graph *graph, struct wer_executor *executor,
                      const struct wer_remembered *shown, bool *reuses_shown);

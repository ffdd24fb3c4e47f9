// Gives the simulation a small picture of a layer as it is drawn, effects and all.
//
// The engine cannot read its own frames: which of them are drawn, and how large, depends on the clip. So a
// second engine plays the same scene, and draws only that layer, and only when asked.
#pragma once

#include "core/plugins/drawable.h"

struct wer_snapshot;

// The engine must have a display, and owns the result. The red of `mask`, which names a texture or is NULL,
// multiplies the layer's alpha.
struct wer_snapshot *wer_snapshot_open(struct wer_engine *engine, const struct wer_node *node,
                                       const char *mask, struct wer_error *err);

// Fills in the stencil with the layer as it is after this many steps, which must never decrease. The caller
// frees the picture.
bool wer_snapshot_take(struct wer_snapshot *snapshot, int64_t steps, struct wer_stencil *stencil,
                       struct wer_error *err);

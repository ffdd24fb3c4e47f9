// Draws frames: a context, the shader compiler, the planner, the runner and the painter, tied together.
#pragma once

#include "core/engine/engine.h"

struct wer_rasteriser;

struct wer_rasteriser *wer_rasteriser_create(const struct wer_render_opts *opts, struct wer_diags *diags,
                                             struct wer_error *err);
void wer_rasteriser_destroy(struct wer_rasteriser **rasteriser);

// For the engine whose frames this will draw.
struct wer_compiler wer_rasteriser_compiler(struct wer_rasteriser *rasteriser);

// Starts drawing a frame, and keeps nothing that points into it. Without `with_output`, only what later
// frames feed on is drawn.
bool wer_rasteriser_draw(struct wer_rasteriser *rasteriser, const struct wer_frame *frame, bool with_output,
                         struct wer_error *err);

// Waits for the frame that was last drawn with its output. The pixels are valid until the next read.
bool wer_rasteriser_read(struct wer_rasteriser *rasteriser, struct wer_picture *picture,
                         struct wer_error *err);

// All but the time spent on simulation.
struct wer_render_stats wer_rasteriser_stats(const struct wer_rasteriser *rasteriser);

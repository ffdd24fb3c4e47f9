// Runs a plan's steps, each in GL or with the painter, and reads the result back.
#pragma once

#include "raster/gl/draw.h"

struct wer_runner {
    const struct wer_gl *gl;
    struct wer_drawer drawer;
    struct wer_painter *painter; // the caller's; NULL if everything is drawn in GL
    int64_t passes_drawn, pixels_spared;
};

// It starts with no painter.
void wer_runner_init(struct wer_runner *runner, const struct wer_gl *gl);

// It may only start the drawing: the caller can do other work before it reads.
bool wer_run(struct wer_runner *runner, const struct wer_graph *graph, struct wer_error *err);

// Waits for a target, and copies it out as RGBA8.
bool wer_read_back(struct wer_runner *runner, struct wer_target *target, uint8_t *pixels,
                   struct wer_error *err);

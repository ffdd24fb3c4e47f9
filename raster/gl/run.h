// Runs a plan's steps in GL, and reads the result back.
#pragma once

#include "raster/gl/meshes.h"
#include "raster/gl/storage.h"
#include "raster/plan/step.h"

struct wer_runner {
    const struct wer_gl *gl;
    unsigned samplers[2][2][2]; // by nearest, repeat and mipmapped
    unsigned comparison;        // the sampler of shadow maps
    unsigned blocks[WER_SHADER_STAGES];
    struct wer_mesh_buffers meshes;
    struct wer_target blank;
    struct wer_program overlay, enlarge;
    int64_t passes_drawn, pixels_spared;
};

// Its GL objects go with their context.
void wer_runner_init(struct wer_runner *runner, const struct wer_gl *gl);

// Only starts the drawing: the caller can do other work before it reads.
bool wer_run(struct wer_runner *runner, const struct wer_graph *graph, struct wer_error *err);

// Waits for a target, and copies it out as RGBA8. A shadow map is grey, and brighter where it is nearer.
bool wer_read_back(struct wer_runner *runner, struct wer_target *target, uint8_t *pixels,
                   struct wer_error *err);

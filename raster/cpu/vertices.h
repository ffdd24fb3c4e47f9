// Runs a task's vertex stage, on many vertices at once.
#pragma once

#include "raster/cpu/sampler.h"

enum { WER_X_PORT = WER_POSITION_PORT, WER_Y_PORT, WER_Z_PORT, WER_W_PORT };

// One number of the stage's results.
struct wer_port {
    float constant, *values; // by vertex; or NULL, where all have the constant
};

static inline float wer_port_value(const struct wer_port *port, int vertex)
{
    return port->values ? port->values[vertex] : port->constant;
}

// Starts compiler->code anew with the stage, and gives its results. Without `samplers`, a stage that reads
// a texture is refused. False if it is refused, or the arena has failed.
bool wer_compile_vertices(struct wer_cpu_compiler *compiler, struct wer_arena *arena,
                          const struct wer_task *task, const struct wer_mesh *mesh,
                          struct wer_samplers *samplers, int outputs[WER_PORTS]);

// Works out those values of compiler->code for each vertex. False if there is no memory.
bool wer_shade_vertices(struct wer_cpu_compiler *compiler, struct wer_arena *arena,
                        const struct wer_mesh *mesh, const int outputs[WER_PORTS],
                        struct wer_port ports[WER_PORTS]);

// Specialises a stage of a task's shader for the task's uniforms, into code for the painter's kernels.
//
// What the uniforms decide is folded away. A loop is unrolled for as long as they alone control it and the
// code is short; what remains of it becomes a real loop.
#pragma once

#include "raster/cpu/routine.h"
#include "raster/plan/task.h"

// A shader's reading of a texture. All but the kind and the slot are values.
struct wer_lookup {
    enum wer_texture_kind kind;
    int slot;
    int at[3];  // the third is a volume's depth, or the depth to compare a shadow map with
    int detail; // the level; or WER_NONE if it follows from the coordinates
    int bias;   // added to a level that follows from them
};

struct wer_stage_io {
    int inputs[WER_PORTS], outputs[WER_PORTS]; // in the fragment stage, the position is the pixel's own
    int kept;                                  // whether the pixel escapes being discarded

    // A shadow map gives only the first of `texel`. NULL refuses any sample.
    void (*sample)(void *user, const struct wer_lookup *lookup, int texel[4]);
    void *user;
};

// It is large, and mostly stays untouched: allocate it with calloc().
struct wer_cpu_compiler {
    const struct wer_kernels *kernels;
    struct wer_arena arena; // for scratch, until the next stage is compiled
    struct wer_code code;
};

// Adds the stage to compiler->code. False if there is no memory.
bool wer_compile_stage(struct wer_cpu_compiler *compiler, const struct wer_task *task,
                       enum wer_shader_stage stage, struct wer_stage_io *io);

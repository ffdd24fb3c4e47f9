// What turning steps into routines needs, and keeps from one to the next.
#pragma once

#include "core/base/table.h"
#include "raster/cpu/routine.h"
#include "raster/cpu/unroll.h"
#include "raster/plan/step.h"

struct wer_cpu_compiler {
    const struct wer_kernels *kernels;
    struct wer_arena arena;
    struct wer_table unrollers; // by the address of their SPIR-V
    struct wer_code code;
};

// Adds a stage of the step's shader to compiler->code. False if there is no memory.
bool wer_compile_stage(struct wer_cpu_compiler *compiler, const struct wer_step *step,
                       enum wer_shader_stage stage, struct wer_stage_io *io);

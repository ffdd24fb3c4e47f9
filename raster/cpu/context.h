// What every part of the painter works with.
#pragma once

#include "core/base/diag.h"
#include "core/base/thread_pool.h"
#include "raster/cpu/compiler.h"
#include "raster/plan/executor.h"

struct wer_painter {
    struct wer_executor executor;
    struct wer_diags *diags;
    struct wer_cpu_compiler compiler;
    struct wer_thread_pool threads;
    struct wer_arena scratch; // of one sweep, or one multisampled pass
};

// Runs glslang in a process of its own, under limits on time and memory. It was not written for strangers'
// input: a macro can expand without end, and a broken shader can crash it. Either then costs only that
// shader.
#pragma once

#include "core/base/arena.h"
#include "core/base/error.h"

#include <sys/types.h>

#define WER_UNIT_NAME "stage" // what its messages call the text

// Zeroed, it is ready. The process starts on first use.
struct wer_glslang {
    pid_t worker;
    int socket;
    bool stuck;
};

struct wer_glslang_job {
    bool is_vertex, only_expand;
    size_t length;
};

// Gives SPIR-V or the expanded text, followed by a NUL. If the text is at fault, this fails with WER_E_INPUT,
// and `output` is glslang's log.
bool wer_glslang_run(struct wer_glslang *glslang, struct wer_arena *arena, struct wer_glslang_job job,
                     const char *text, struct wer_bytes *output, struct wer_error *err);

void wer_glslang_stop(struct wer_glslang *glslang);

// Turns one stage's SPIR-V into straight-line code, for the uniforms of one draw.
//
// Loops are unrolled, a branch that the uniforms decide is taken, and both sides of any other are kept and
// chosen between. A loop that some pixels leave before others is refused.
#pragma once

#include "raster/cpu/code.h"
#include "raster/proof/machine.h"

// Four for each location. The position's are the pixel's own in the fragment stage.
enum { WER_POSITION_PORT = 4 * WER_POSITION_LOCATION, WER_PORTS = WER_POSITION_PORT + 4 };

struct wer_stage_io {
    int inputs[WER_PORTS], outputs[WER_PORTS];
    int kept; // whether the pixel escapes being discarded
    const float *uniforms;
    int uniform_count;

    // `detail` is WER_NONE if it follows from the coordinates. NULL refuses any sample.
    void (*sample)(void *user, int slot, const int uv[2], int detail, int texel[4]);
    void *user;
};

struct wer_unroller;

// NULL if there is no memory.
struct wer_unroller *wer_unroller_create(struct wer_arena *arena, const uint32_t *words, size_t count);

void wer_unroll(struct wer_unroller *unroller, struct wer_code *code, struct wer_stage_io *io);

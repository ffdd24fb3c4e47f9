// Code that is ready to run: the instructions that some values need, sorted by rate, with their registers.
#pragma once

#include "core/base/arena.h"
#include "raster/cpu/code.h"

// A register that whoever runs the routine fills.
struct wer_feed {
    int index; // of the input; or WER_NONE for a value of a shape, to be spread over its pixels
    struct wer_register to, from; // `from` holds that value
};

typedef WER_LIST(struct wer_instruction) wer_instructions;

struct wer_routine {
    struct {
        wer_instructions instructions;
        WER_LIST(struct wer_feed) feeds;
        int floats; // in its bank
    } rates[WER_RATES];
    wer_instructions samples; // copies of those, of any rate, that read a picture
    float *constants;         // that bank
    struct wer_register *results;
};

// Results are in registers of pixels. With `by_shape`, a row is one of many shapes. Code that was
// refused can give only WER_ZERO and WER_ONE.
bool wer_routine_build(struct wer_arena *arena, const struct wer_code *code, const int *results, int count,
                       bool by_shape, struct wer_routine *routine);

// Zeroed floats, aligned for the kernels.
float *wer_new_bank(struct wer_arena *arena, size_t floats);

static inline void wer_routine_run(const struct wer_routine *routine, enum wer_rate rate,
                                   const wer_banks banks, int rows)
{
    const struct wer_instruction *instructions = routine->rates[rate].instructions.items;
    for (int i = 0; i < routine->rates[rate].instructions.count; i++)
        instructions[i].kernel(&instructions[i], banks, rows);
}

// The state of an unrolling: what each of a module's ids holds, component by component.
#pragma once

#include "raster/cpu/unroll.h"
#include "raster/proof/module.h"

struct wer_held {
    int count;   // components of a type or a value, or of what a variable holds
    int *values; // a phi has as many again, which the edges into its block fill
    int slot;    // of a texture

    // A pointer.
    uint32_t variable;
    int offset, shift; // within it: a number, and a value to add

    // A block.
    const uint32_t *label;
    int arrivals, present; // truths: of the pixels that are on their way in, and of those that last were
};

struct wer_unroller {
    struct wer_machine *module;
    const uint32_t *start, *again; // the first instruction; the top of a loop that is to be run next
    bool too_large;
    struct wer_held *ids;
    struct wer_code *code;
    struct wer_stage_io *io;
};

// Sets the result of an instruction that has one, and that only computes.
void wer_unroll_value(struct wer_unroller *u, const uint32_t *at);

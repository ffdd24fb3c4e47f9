// How a task's shaders read its pictures.
#pragma once

#include "raster/cpu/compiler.h"
#include "raster/cpu/storage.h"

// One level of a slot, as a picture of its own.
struct wer_level_sampler {
    struct wer_sampler sampler;
    const struct wer_sampler *whole;
    int level;
    bool transposed;
};

struct wer_samplers {
    struct wer_code *code;
    struct wer_arena *arena;
    const struct wer_task *task;
    struct wer_sampler (*slots)[2]; // each has one for either pair of halves
    WER_LIST(struct wer_level_sampler *) levels;

    // A bit for each slot that is read; and for each that is read before any pixel is shaded.
    unsigned read_slots, early_slots;
};

// `pair` is as for wer_level_of().
struct wer_sampler wer_sampler_of(const struct wer_target *target, struct wer_sampling sampling, int pair);

// The task's sources must have been drawn. False if there is no memory.
bool wer_samplers_init(struct wer_samplers *samplers, struct wer_arena *arena, struct wer_code *code,
                       const struct wer_task *task);

// The picture that one of the `slots` reads.
const struct wer_target *wer_target_of_sampler(const struct wer_samplers *samplers,
                                               const struct wer_sampler *sampler);

// The `sample` of a wer_stage_io, whose `user` is a struct wer_samplers.
void wer_samplers_look_up(void *user, const struct wer_lookup *lookup, int texel[4]);

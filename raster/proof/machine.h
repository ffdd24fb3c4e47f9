// Runs one stage's SPIR-V on bounds instead of numbers, and so for many pixels and moments at once.
//
// Both sides of a branch that is not decided are run, and joined. Whatever is not understood, such as a value
// that a loop carries round, is taken to be anything, so the result is never wrong, only loose.
#pragma once

#include "core/base/arena.h"
#include "core/format/shader_source.h"
#include "raster/proof/bound.h"

enum { WER_LOCATIONS = 32, WER_POSITION_LOCATION = WER_LOCATIONS };

typedef struct wer_bound wer_ports[WER_LOCATIONS + 1][4];

struct wer_machine_io {
    wer_ports inputs, outputs;        // by location
    const struct wer_bound *uniforms; // four for each row of the stage's block
    int uniform_count;
    void (*sample)(void *user, int slot, const struct wer_bound uv[2], struct wer_bound texel[4]);
    void (*cycle)(void *user, struct wer_bound phase,
                  float period); // told of each sine, fraction and the like; or NULL
    void *user;
};

struct wer_machine;

// NULL if there is no memory.
struct wer_machine *wer_machine_create(struct wer_arena *arena, const uint32_t *words, size_t count);

// Returns false if the outputs mean nothing, as when the pixel may be discarded.
bool wer_machine_run(struct wer_machine *machine, struct wer_machine_io *io);

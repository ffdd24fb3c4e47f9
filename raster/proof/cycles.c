#include "raster/proof/cycles.h"

#include "raster/plan/uniforms.h"
#include "raster/proof/machine.h"
#include "raster/shader/program.h"

#include <math.h>
#include <string.h>

enum { MOMENTS = 3, MOST_SITES = 512 };

// Apart by little, so that few fractions wrap between them.
static const float moments[MOMENTS] = { 0.011f, 0.031f, 0.051f };

struct watcher {
    const struct wer_pass *pass;
    int count;
    double phases[MOST_SITES]; // in turns, in the order that the shader comes to them
};

static void note_phase(void *user, struct wer_bound phase, float period)
{
    struct watcher *watcher = user;
    if (watcher->count < MOST_SITES)
        watcher->phases[watcher->count++] = phase.range.high - phase.range.low < 1e-3f * period
                                                ? ((double)phase.range.low + phase.range.high) / 2 / period
                                                : NAN;
}

static void sample(void *user, int slot, const struct wer_bound uv[2], struct wer_bound texel[4])
{
    const struct watcher *watcher = user;
    for (int axis = 0; slot >= 0 && watcher->pass->inputs[slot].sampling.repeat && axis < 2; axis++)
        note_phase(user, uv[axis], 1);
    for (int c = 0; c < 4; c++)
        texel[c] = WER_EXACTLY(0.75f); // under a mask that lets an effect through
}

static void watch(struct wer_arena *arena, const struct wer_frame *frame, struct wer_pass pass,
                  const float *time, struct watcher *watcher)
{
    const struct wer_program *program = wer_program_of(pass.shader);
    int count = program->block_rows[WER_VERTEX] + program->block_rows[WER_FRAGMENT];
    float(*rows)[4] = wer_arena_alloc(arena, count, sizeof(*rows));
    bool *varying = WER_NEW(arena, bool, count);
    struct wer_bound *uniforms = WER_NEW(arena, struct wer_bound, 4 * (size_t)count);
    struct wer_machine_io *io = WER_NEW(arena, struct wer_machine_io, 1);
    if (!wer_pass_override(arena, &pass, (struct wer_value){ "g_Time", time, .count = 1 }) || arena->failed)
        return;
    wer_fill_uniforms(frame, &pass, NULL, rows, varying);
    for (int i = 0; i < 4 * count; i++)
        uniforms[i] = WER_EXACTLY(rows[i / 4][i % 4]);

    *io = (struct wer_machine_io){
        .uniforms = uniforms, .sample = sample, .cycle = note_phase, .user = watcher
    };
    for (int i = 0; i < 4 * WER_ATTRIBUTES; i++)
        io->inputs[i / 4][i % 4] =
            WER_EXACTLY(i / 4 == WER_ATTRIBUTE_UV ? 0.3f : wer_attribute_default(i / 4)[i % 4]);
    for (int stage = 0; stage < WER_SHADER_STAGES; stage++) {
        struct wer_machine *machine =
            wer_machine_create(arena, program->spirv[stage], program->spirv_words[stage]);
        io->uniform_count = 4 * program->block_rows[stage];
        if (machine)
            wer_machine_run(machine, io);
        io->uniforms += io->uniform_count;
        memcpy(io->inputs, io->outputs, sizeof(io->inputs));
    }
}

void wer_find_cycles(struct wer_arena *arena, const struct wer_frame *frame, const struct wer_pass *pass,
                     struct wer_rhythm *rhythm)
{
    struct watcher seen[MOMENTS];
    for (int i = 0; i < MOMENTS; i++) {
        seen[i] = (struct watcher){ .pass = pass };
        watch(arena, frame, *pass, &moments[i], &seen[i]);
    }
    // A phase that does not advance steadily follows from others, which are counted themselves.
    for (int site = 0;
         site < seen[0].count && seen[0].count == seen[1].count && seen[1].count == seen[2].count; site++) {
        double first = seen[1].phases[site] - seen[0].phases[site],
               second = seen[2].phases[site] - seen[1].phases[site];
        if (fabs(first - second) < 2e-3 * fabs(first))
            wer_rhythm_add(rhythm, (first + second) / (moments[2] - moments[0]));
    }
}

#include "raster/cpu/sweep.h"

enum { TILES_A_HELPER = 8 }; // fewer take less time than waking it
enum { MOST_SCRATCH_BYTES = 4 << 20 };

struct job {
    const struct wer_sweep *sweep;
    float *banks[WER_MAX_WORKERS];
};

static void paint_strip(void *user, int strip, int worker)
{
    const struct job *job = user;
    for (int i = 0; i < job->sweep->count; i++)
        wer_paint_strip(job->sweep->paintings[i], strip, job->banks[worker]);
}

static bool paint(struct wer_painter *painter, struct wer_sweep *sweep, struct wer_error *err)
{
    int height = 0, busy_tiles = 0, bank_floats = 0;
    for (int i = 0; i < sweep->count; i++) {
        const struct wer_painting *painting = sweep->paintings[i];
        height = WER_MAX(height, painting->draw.task->recipe.size[1]);
        busy_tiles += painting->busy_tiles;
        bank_floats = WER_MAX(bank_floats, painting->bank_floats);
    }
    struct job job = { .sweep = sweep };
    const int helpers = WER_MIN(busy_tiles / TILES_A_HELPER, painter->threads.size - 1);
    for (int i = 0; i <= helpers; i++)
        job.banks[i] = wer_new_bank(&painter->scratch, bank_floats);
    if (painter->scratch.failed)
        return wer_fail_memory(err);
    if (busy_tiles > 0)
        wer_thread_pool_run(&painter->threads, paint_strip, &job, (height - 1) / WER_STRIP + 1, helpers);
    sweep->count = 0;
    return true;
}

bool wer_sweep_finish(struct wer_painter *painter, struct wer_sweep *sweep, struct wer_error *err)
{
    const bool ok = paint(painter, sweep, err);
    wer_arena_reset(&painter->scratch);
    return ok;
}

// Whether one of those slots of the reader holds the writer's target.
static bool reads(const struct wer_painting *reader, unsigned slots, const struct wer_painting *writer)
{
    const struct wer_task *task = reader->draw.task;
    for (int slot = 0; slots >> slot; slot++)
        if (slots >> slot & 1 && task->sources[slot]->target == writer->draw.task->target)
            return true;
    return false;
}

static bool was_prepared_too_soon(const struct wer_sweep *sweep, const struct wer_painting *painting)
{
    for (int i = 0; i < sweep->count; i++)
        if (reads(painting, painting->early_slots, sweep->paintings[i]))
            return true;
    return false;
}

static bool can_join(const struct wer_sweep *sweep, const struct wer_painting *painting)
{
    for (int i = 0; i < sweep->count; i++) {
        const struct wer_painting *earlier = sweep->paintings[i];
        if (reads(painting, painting->far_slots, earlier) || reads(earlier, earlier->far_slots, painting))
            return false;
    }
    return true;
}

// Making a picture's levels reads it, and may move it.
static bool lacks_levels(const struct wer_task *task)
{
    for (int slot = 0; slot < WER_SLOTS; slot++)
        if (wer_source_lacks_mips(task, slot))
            return true;
    return false;
}

bool wer_sweep_add(struct wer_painter *painter, struct wer_sweep *sweep, const struct wer_task *task,
                   struct wer_error *err)
{
    const bool is_full =
        sweep->count == WER_LONGEST_SWEEP || wer_arena_used(&painter->scratch) > MOST_SCRATCH_BYTES;
    if ((is_full || lacks_levels(task)) && !wer_sweep_finish(painter, sweep, err))
        return false;
    if (!wer_make_source_mips(&painter->executor, task, err))
        return false;
    const struct wer_painting *painting = wer_prepare_painting(painter, task, err);
    if (!painting)
        return false;
    if (was_prepared_too_soon(sweep, painting))
        return wer_sweep_finish(painter, sweep, err) && wer_sweep_add(painter, sweep, task, err);
    if (!can_join(sweep, painting) && !paint(painter, sweep, err))
        return false;
    wer_commit_painting(painting);
    sweep->paintings[sweep->count++] = painting;
    return true;
}

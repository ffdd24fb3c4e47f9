#include "raster/cpu/painter.h"

#include "core/base/machine.h"
#include "raster/cpu/mips.h"
#include "raster/cpu/multisample.h"
#include "raster/cpu/shapes.h"
#include "raster/cpu/sweep.h"

#include <stdlib.h>
#include <string.h>

static struct wer_painter *painter_of(struct wer_executor *executor)
{
    return (struct wer_painter *)executor;
}

static void destroy(struct wer_executor *executor)
{
    struct wer_painter *painter = painter_of(executor);
    wer_thread_pool_stop(&painter->threads);
    wer_arena_free(&painter->compiler.arena);
    wer_arena_free(&painter->scratch);
    free(painter);
}

static bool upload(struct wer_executor *executor, struct wer_target *texture, int level,
                   const struct wer_image *image, struct wer_error *err)
{
    (void)executor;
    return wer_storage_upload(texture, level, image, err);
}

static bool make_mips(struct wer_executor *executor, struct wer_target *target, struct wer_error *err)
{
    return wer_paint_mips(painter_of(executor)->compiler.kernels, target, err);
}

static void release(struct wer_executor *executor, struct wer_target *target)
{
    (void)executor;
    wer_storage_release(target);
}

static bool run(struct wer_executor *executor, const struct wer_task *first, struct wer_error *err)
{
    struct wer_painter *painter = painter_of(executor);
    struct wer_sweep sweep = { 0 };
    wer_arena_reset(&painter->scratch);
    for (const struct wer_task *task = first; task; task = task->next) {
        if (!task->runs)
            continue;
        if (!wer_is_multisampled(task)) {
            if (!wer_sweep_add(painter, &sweep, task, err))
                return false;
            continue;
        }
        if (!wer_sweep_finish(painter, &sweep, err))
            return false;
        task = wer_paint_multisampled(painter, task, err);
        if (!task)
            return false;
    }
    return wer_sweep_finish(painter, &sweep, err);
}

// Draws the first target's picture onto the second, which is of the same size.
static bool convert(struct wer_executor *executor, struct wer_target *from, struct wer_target *to,
                    struct wer_error *err)
{
    const struct wer_recipe resize = {
        .kind = WER_TASK_RESIZE, .format = to->format, .size = { to->size[0], to->size[1] }, .hides_all = true
    };
    struct wer_task source = { .recipe = resize, .target = from };
    source.recipe.format = from->format;
    source.recipe.planes = from->planes;
    const struct wer_task task = { .recipe = resize, .sources = { &source }, .target = to, .runs = true };
    return run(executor, &task, err);
}

static const uint8_t *lend(const struct wer_target *target)
{
    return wer_storage_of(target)->pixels;
}

static bool read_target(struct wer_executor *executor, struct wer_target *target, uint8_t *pixels,
                        struct wer_error *err)
{
    bool multisampled = target->planes == WER_PLANES_MULTISAMPLED;
    if (target->planes == WER_PLANES_DEPTH || (target->format == WER_RGBA8 && !multisampled)) {
        memcpy(pixels, lend(target), wer_format_bytes(WER_RGBA8, target->size[0], target->size[1]));
        return true;
    }
    // Samples are resolved in their own format first.
    struct wer_target plainer = { .size = { target->size[0], target->size[1] },
                                  .format = multisampled ? target->format : WER_RGBA8 };
    bool ok = convert(executor, target, &plainer, err);
    if (ok)
        ok = read_target(executor, &plainer, pixels, err);
    wer_storage_release(&plainer);
    return ok;
}

static const struct wer_coverage *find_coverage(struct wer_executor *executor, struct wer_arena *arena,
                                                const struct wer_task *task)
{
    const struct wer_shapes *shapes = wer_find_shapes(&painter_of(executor)->compiler, arena, task);
    return shapes ? wer_coverage_of(arena, shapes) : NULL;
}

struct wer_executor *wer_painter_create(const struct wer_render_opts *opts, struct wer_diags *diags,
                                        struct wer_error *err)
{
    static const struct wer_executor_calls calls = { .destroy = destroy,
                                                     .upload = upload,
                                                     .make_mips = make_mips,
                                                     .release = release,
                                                     .run = run,
                                                     .read = read_target,
                                                     .lend = lend,
                                                     .find_coverage = find_coverage };
    struct wer_painter *painter = calloc(1, sizeof(*painter));
    if (!painter) {
        (void)wer_fail_memory(err);
        return NULL;
    }
    painter->diags = diags;
    painter->compiler.kernels = wer_choose_kernels(opts->simd);
    painter->executor = (struct wer_executor){
        .calls = &calls, .backend = "cpu", .device = "painter", .driver = painter->compiler.kernels->name
    };
    wer_thread_pool_start(&painter->threads, wer_thread_count(opts->threads));
    return &painter->executor;
}

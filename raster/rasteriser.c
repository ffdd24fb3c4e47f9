#include "raster/rasteriser.h"

#include "core/base/machine.h"
#include "raster/backend.h"
#include "raster/observer.h"
#include "raster/plan/changes.h"
#include "raster/plan/plan.h"
#include "raster/shader/translate.h"
#include "raster/textures.h"

#include <stdlib.h>

struct wer_rasteriser {
    struct wer_executor *executor;
    struct wer_translator translator;
    struct wer_textures textures;
    struct wer_planner planner;
    const struct wer_observer *observer;
    struct wer_image pixels;
    uint64_t pixels_hash; // of the picture that was last read
    struct wer_changes changes;
    struct wer_error fault; // of the machine, met while compiling; the engine takes it for the shader's
    struct wer_render_stats stats;
};

static void release_target(void *user, struct wer_target *target)
{
    struct wer_executor *executor = user;
    executor->calls->release(executor, target);
}

static bool set_up(struct wer_rasteriser *r, const struct wer_render_opts *opts, struct wer_diags *diags,
                   struct wer_error *err)
{
    if (!wer_image_alloc(&r->pixels, opts->width, opts->height, WER_RGBA8, err))
        return false;
    r->executor = wer_choose_executor(opts, diags, err);
    if (!r->executor)
        return false;
    r->observer = opts->observer;
    r->textures = (struct wer_textures){ .executor = r->executor,
                                         .diags = diags,
                                         .at_authored_size = opts->plan == WER_PLAN_NAIVE,
                                         .preload = { .threads = wer_thread_count(opts->threads) } };
    r->planner = (struct wer_planner){ .kind = opts->plan,
                                       .executor = r->executor,
                                       .loader = { .load = wer_textures_load, .user = &r->textures },
                                       .pool = { .release = release_target, .user = r->executor } };
    // An observer is shown every pass, and the fast plan leaves some out.
    if (r->observer && opts->plan == WER_PLAN_FAST)
        r->planner.kind = WER_PLAN_FULL;
    return true;
}

struct wer_rasteriser *wer_rasteriser_create(const struct wer_render_opts *opts, struct wer_diags *diags,
                                             struct wer_error *err)
{
    struct wer_rasteriser *r = calloc(1, sizeof(*r));
    if (!r)
        (void)wer_fail_memory(err);
    else if (!set_up(r, opts, diags, err))
        wer_rasteriser_destroy(&r);
    return r;
}

void wer_rasteriser_destroy(struct wer_rasteriser **rasteriser)
{
    struct wer_rasteriser *r = *rasteriser;
    if (!r)
        return;
    wer_planner_free(&r->planner);
    wer_textures_free(&r->textures);
    if (r->executor)
        r->executor->calls->destroy(r->executor);
    wer_translator_free(&r->translator);
    wer_image_free(&r->pixels);
    wer_arena_free(&r->changes.arena);
    free(r);
    *rasteriser = NULL;
}

static bool has_failed(const struct wer_rasteriser *r, struct wer_error *err)
{
    if (r->fault.status == WER_OK)
        return false;
    *err = r->fault;
    return true;
}

static const struct wer_shader *translate_and_accept(struct wer_rasteriser *r,
                                                     const struct wer_shader_source *source,
                                                     const wer_combos *combos, struct wer_error *err)
{
    struct wer_program *program = wer_translate(&r->translator, source, combos, err);
    if (!program)
        return NULL;
    if (r->executor->calls->accept && !r->executor->calls->accept(r->executor, program, err)) {
        wer_add_context(err, "shaders/%s", source->name);
        return NULL;
    }
    return &program->shader;
}

static const struct wer_shader *compile(void *user, const struct wer_shader_source *source,
                                        const wer_combos *combos, struct wer_error *err)
{
    struct wer_rasteriser *r = user;
    if (has_failed(r, err))
        return NULL;
    const struct wer_shader *shader = translate_and_accept(r, source, combos, err);
    if (!shader && err->status == WER_E_SYSTEM)
        r->fault = *err;
    return shader;
}

struct wer_compiler wer_rasteriser_compiler(struct wer_rasteriser *rasteriser)
{
    return (struct wer_compiler){ .compile = compile, .user = rasteriser };
}

// Pixels where the task's shader would run, had the plan not known better.
static int64_t count_spared_pixels(const struct wer_task *task)
{
    int64_t pixels = 0;
    if (task->wanted && task->map)
        for (int i = task->map->first; i < task->map->end; i++)
            if (!task->wanted[i] && wer_mapped_tile(task->map, i)->action == WER_ACTION_SHADE)
                pixels += WER_TILE * WER_TILE;
    if (task->recipe.kind != WER_TASK_DRAW || !task->patches)
        return pixels;
    for (int i = 0; i < task->patches->list.count; i++) {
        const struct wer_patch *patch = &task->patches->list.items[i];
        if (patch->action != WER_ACTION_SHADE)
            pixels += (int64_t)(patch->rect[2] - patch->rect[0]) * (patch->rect[3] - patch->rect[1]);
    }
    return pixels;
}

static void count_work(struct wer_render_stats *stats, const struct wer_graph *graph)
{
    for (const struct wer_task *task = graph->first; task; task = task->next) {
        if (!task->runs)
            continue;
        enum wer_task_kind kind = task->recipe.kind;
        stats->passes_drawn += kind == WER_TASK_DRAW || kind == WER_TASK_OVERLAY || kind == WER_TASK_ENLARGE;
        stats->pixels_spared += count_spared_pixels(task);
    }
}

static bool is_repeated(const struct wer_rasteriser *r)
{
    const struct wer_task *output = r->planner.graph.output;
    return !output->runs && output->hash == r->pixels_hash;
}

static bool execute(struct wer_rasteriser *r, const struct wer_graph *graph, bool with_output,
                    struct wer_error *err)
{
    struct wer_executor *executor = r->executor;
    if (r->observer && with_output)
        return wer_run_observed(executor, graph, r->observer, err);
    if (!executor->calls->run(executor, graph->first, err))
        return false;
    if (!with_output || !executor->calls->prefetch || is_repeated(r))
        return true;
    return executor->calls->prefetch(executor, graph->output->target, err);
}

bool wer_rasteriser_draw(struct wer_rasteriser *r, const struct wer_frame *frame, bool with_output,
                         struct wer_error *err)
{
    if (has_failed(r, err))
        return false;
    double started = wer_now();
    r->textures.frame = frame;
    const struct wer_graph *graph = wer_plan(&r->planner, frame, with_output, err);
    wer_textures_trim(&r->textures);
    if (!graph)
        return false;
    double planned = wer_now();
    r->stats.plan_seconds += planned - started;

    if (!execute(r, graph, with_output, err))
        return false;
    count_work(&r->stats, graph);
    r->stats.draw_seconds += wer_now() - planned;
    return true;
}

bool wer_rasteriser_read(struct wer_rasteriser *r, struct wer_picture *picture, struct wer_error *err)
{
    const struct wer_executor_calls *calls = r->executor->calls;
    const struct wer_task *output = r->planner.graph.output;
    // The fast plan leaves its output alone until the next, so that needs no copy.
    bool lent = calls->lend && output->target == r->planner.shown.target;
    *picture = (struct wer_picture){ .pixels = lent ? calls->lend(output->target) : r->pixels.pixels,
                                     .width = r->pixels.width,
                                     .height = r->pixels.height,
                                     .repeated = is_repeated(r),
                                     .changed = wer_note_changes(&r->changes, output) };
    if (picture->repeated)
        return true;
    double started = wer_now();
    r->pixels_hash = 0;
    if (!lent && !calls->read(r->executor, output->target, r->pixels.pixels, err))
        return false;
    r->pixels_hash = output->hash;
    r->stats.read_seconds += wer_now() - started;
    return true;
}

struct wer_render_stats wer_rasteriser_stats(const struct wer_rasteriser *r)
{
    struct wer_render_stats stats = r->stats;
    stats.backend = r->executor->backend;
    stats.device = r->executor->device;
    stats.driver = r->executor->driver;
    stats.layer_target_bytes = r->planner.pool.peak_layer_bytes;
    stats.target_bytes = r->planner.pool.peak_bytes;
    stats.texture_bytes = r->textures.bytes;
    return stats;
}

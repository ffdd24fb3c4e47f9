#include "raster/gl/run.h"

#include "raster/cpu/painter.h"
#include "raster/gl/transfer.h"

#include <string.h>

void wer_runner_init(struct wer_runner *runner, const struct wer_gl *gl)
{
    *runner = (struct wer_runner){ .gl = gl };
    wer_drawer_init(&runner->drawer, gl);
}

static void make_mips(const struct wer_gl *gl, const struct wer_step *step)
{
    for (int slot = 0; slot < WER_SLOTS; slot++) {
        struct wer_target *source = step->sources[slot] ? step->sources[slot]->target : NULL;
        if (source && step->recipe.sampling[slot].mipmapped && !source->mipmapped) {
            wer_bring_to_gl(gl, source);
            wer_gl_make_mips(gl, source);
        }
    }
}

static bool paint(const struct wer_runner *runner, const struct wer_step *step, bool *painted,
                  struct wer_error *err)
{
    for (int i = 0; i < WER_SOURCES; i++)
        if (step->sources[i] && !wer_bring_to_memory(runner->gl, step->sources[i]->target, err))
            return false;
    return wer_make_room(step->target, err) && wer_paint_step(runner->painter, step, painted, err);
}

static bool draw(struct wer_runner *runner, const struct wer_step *step, struct wer_error *err)
{
    for (int i = 0; i < WER_SOURCES; i++)
        if (step->sources[i])
            wer_bring_to_gl(runner->gl, step->sources[i]->target);
    wer_target_forget_tiles(step->target);
    return wer_drawer_draw(&runner->drawer, step, err);
}

static int count_unwanted_tiles(const struct wer_step *step)
{
    int count = 0;
    for (int i = 0; step->wanted && step->survey && i < wer_tile_count(step->recipe.size); i++)
        count += !step->wanted[i] && wer_surveyed(step->survey, i)->action == WER_ACTION_SHADE;
    return count;
}

static void count_work(struct wer_runner *runner, const struct wer_step *step)
{
    enum wer_step_kind kind = step->recipe.kind;
    runner->passes_drawn += kind == WER_STEP_DRAW || kind == WER_STEP_OVERLAY || kind == WER_STEP_ENLARGE;
    runner->pixels_spared += (int64_t)count_unwanted_tiles(step) * WER_TILE * WER_TILE;
    for (int i = 0; kind == WER_STEP_DRAW && step->patches && i < step->patches->list.count; i++) {
        const struct wer_patch *patch = &step->patches->list.items[i];
        if (patch->action != WER_ACTION_SHADE)
            runner->pixels_spared +=
                (int64_t)(patch->rect[2] - patch->rect[0]) * (patch->rect[3] - patch->rect[1]);
    }
}

static bool run_step(struct wer_runner *runner, const struct wer_step *step, struct wer_error *err)
{
    bool painted = false;
    make_mips(runner->gl, step);
    if ((runner->painter && wer_painter_takes(step) && !paint(runner, step, &painted, err)) ||
        (!painted && !draw(runner, step, err)))
        return false;
    step->target->place = painted ? WER_IN_MEMORY : WER_IN_GL;
    step->target->mipmapped = false;
    count_work(runner, step);
    return true;
}

bool wer_run(struct wer_runner *runner, const struct wer_graph *graph, struct wer_error *err)
{
    for (const struct wer_step *step = graph->first; step; step = step->next)
        if (step->runs && !run_step(runner, step, err))
            return false;
    runner->gl->glFlush();
    return wer_gl_check(runner->gl, err);
}

bool wer_read_back(struct wer_runner *runner, struct wer_target *target, uint8_t *pixels,
                   struct wer_error *err)
{
    if (target->place == WER_IN_GL)
        return wer_drawer_read(&runner->drawer, target, pixels, err);
    struct wer_target out = { .size = { target->size[0], target->size[1] },
                              .format = WER_RGBA8,
                              .pixels = pixels };
    struct wer_step source = { .recipe.format = target->format, .target = target };
    const struct wer_step copy = { .recipe = { .kind = WER_STEP_RESIZE,
                                               .format = out.format,
                                               .size = { out.size[0], out.size[1] },
                                               .hides_all = true },
                                   .sources = { &source },
                                   .target = &out };
    return wer_paint_step(runner->painter, &copy, &(bool){ false }, err);
}

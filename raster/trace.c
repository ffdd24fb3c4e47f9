#include "raster/trace.h"

#include "core/base/table.h"

#include <string.h>

struct watch {
    struct wer_runner *runner;
    struct wer_arena pictures; // of one step
    struct wer_arena arena;
    struct wer_table chain; // the steps whose pictures are carried on to the output, by address
    struct wer_error *err;
};

static bool run_one(const struct watch *watch, struct wer_step step)
{
    step.next = NULL;
    return wer_run(watch->runner, &(struct wer_graph){ .first = &step }, watch->err);
}

static bool read_picture(struct watch *watch, struct wer_target *target, struct wer_picture *picture)
{
    uint8_t *pixels =
        wer_arena_alloc(&watch->pictures, 1, wer_format_bytes(WER_RGBA8, target->size[0], target->size[1]));
    *picture = (struct wer_picture){ .pixels = pixels, .width = target->size[0], .height = target->size[1] };
    return pixels ? wer_read_back(watch->runner, target, pixels, watch->err) : wer_fail_memory(watch->err);
}

// Reading one pixel waits for the drawing.
static bool wait_for(const struct watch *watch, const struct wer_target *target)
{
    struct wer_target corner = *target;
    corner.size[0] = corner.size[1] = 1;
    return wer_read_back(watch->runner, &corner, (uint8_t[4]){ 0 }, watch->err);
}

// The largest picture that the frame made for it, since smaller ones are its helpers; or else its texture.
static const struct wer_step *main_input(const struct wer_step *step)
{
    const struct wer_step *best = step->sources[0];
    int most = 0;
    for (int slot = 0; slot < WER_SLOTS; slot++) {
        const struct wer_step *source = step->sources[slot];
        if (!source || source->recipe.kind == WER_STEP_GIVEN || (slot > 0 && !source->of_layer))
            continue;
        if (source->recipe.size[0] * source->recipe.size[1] > most) {
            most = source->recipe.size[0] * source->recipe.size[1];
            best = source;
        }
    }
    if (step->mesh || step->recipe.kind == WER_STEP_ENLARGE || !best || best->target->volume)
        return NULL;
    bool is_glow = best->recipe.kind != WER_STEP_GIVEN && !best->of_layer && !step->of_layer &&
                   best->recipe.size[0] < step->recipe.size[0];
    return is_glow ? NULL : best;
}

static bool find_chain(struct watch *watch, const struct wer_graph *graph)
{
    for (const struct wer_step *step = graph->last; step; step = step->previous) {
        if (step != graph->output && !wer_table_get(&watch->chain, wer_number_key((uintptr_t)step).text))
            continue;
        const struct wer_step *links[] = { step, step->sources[WER_UNDER],
                                           step->runs ? main_input(step) : NULL };
        for (int i = 0; i < WER_COUNT(links); i++)
            if (links[i] &&
                !wer_table_set(&watch->chain, &watch->arena, wer_number_key((uintptr_t)links[i]).text, watch))
                return wer_fail_memory(watch->err);
    }
    return true;
}

// Draws the step on a target of its own: as it is, so that the driver's compiling is not timed; then alone.
static bool rehearse(struct watch *watch, struct wer_step step, struct wer_seen_pass *seen)
{
    const struct wer_step *input = main_input(&step);
    struct wer_target spare = { .size = { step.recipe.size[0], step.recipe.size[1] },
                                .format = step.recipe.format };
    step.target = &spare;
    bool ok = run_one(watch, step) && wait_for(watch, &spare);
    if (ok && input) {
        step.sources[WER_UNDER] = NULL;
        step.recipe.blend = WER_BLEND_REPLACE;
        step.recipe.alpha = WER_ALPHA_BLEND;
        memset(step.recipe.clear, 0, sizeof(step.recipe.clear));
        ok = run_one(watch, step) && read_picture(watch, &spare, &seen->alone) &&
             read_picture(watch, input->target, &seen->input);
    }
    wer_gl_destroy_target(watch->runner->gl, &spare);
    return ok;
}

static bool ends_its_run(const struct wer_step *step)
{
    const struct wer_step *next = step->next;
    while (next && !(next->runs && next->label))
        next = next->next;
    return step->label && (!next || next->label != step->label);
}

static bool show(struct watch *watch, const struct wer_step *step, const struct wer_observer *observer)
{
    struct wer_seen_pass seen = { .label = step->label, .of_layer = step->of_layer };
    if (!seen.label)
        seen.label = step->recipe.kind == WER_STEP_FILL ? "clear" : "resize";
    seen.is_helper =
        observer->every_pass && !wer_table_get(&watch->chain, wer_number_key((uintptr_t)step).text);
    if (observer->every_pass && !rehearse(watch, *step, &seen))
        return false;
    double started = wer_now();
    if (!run_one(watch, *step) || !wait_for(watch, step->target))
        return false;
    seen.seconds = wer_now() - started;
    return read_picture(watch, step->target, &seen.picture) &&
           observer->see(observer->user, &seen, watch->err);
}

bool wer_run_observed(struct wer_runner *runner, const struct wer_graph *graph,
                      const struct wer_observer *observer, struct wer_error *err)
{
    struct watch watch = { .runner = runner, .err = err };
    bool ok = !observer->every_pass || find_chain(&watch, graph);
    for (const struct wer_step *step = graph->first; ok && step; step = step->next) {
        if (step->runs)
            ok = observer->every_pass || ends_its_run(step) ? show(&watch, step, observer)
                                                            : run_one(&watch, *step);
        wer_arena_reset(&watch.pictures);
    }
    wer_arena_free(&watch.pictures);
    wer_arena_free(&watch.arena);
    return ok;
}

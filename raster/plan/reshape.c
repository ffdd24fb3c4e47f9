#include "raster/plan/graph.h"

#include <string.h>

// Laying a flattened run over the scene costs as much as showing a picture, so it must save more.
#define LEAST_FLATTENED_COST 1.5f

static bool can_flatten(const struct wer_step *step)
{
    const struct wer_recipe *recipe = &step->recipe;
    return recipe->kind == WER_STEP_DRAW && step->varies && !step->varies_itself &&
           recipe->planes == WER_PLANES_COLOUR && recipe->alpha == WER_ALPHA_KEEP &&
           (recipe->blend == WER_BLEND_TRANSLUCENT || recipe->blend == WER_BLEND_ADDITIVE);
}

// The two blends do not mix, since adding clips before the next layer covers it.
static bool continues_run(const struct wer_step *step)
{
    const struct wer_step *under = step->sources[WER_UNDER];
    return can_flatten(under) && under->readers == 1 && under->recipe.blend == step->recipe.blend;
}

bool wer_graph_lift(struct wer_graph *graph, const struct wer_step *first, struct wer_step *last)
{
    struct wer_step *moved = wer_graph_insert(graph, last), *background = first->sources[WER_UNDER];
    if (!moved)
        return false;
    struct wer_step *previous = moved->previous;
    *moved = *last;
    moved->previous = previous;
    moved->next = last;
    memset(last->sources, 0, sizeof(last->sources));

    struct wer_step **lifted_end = &last->sources[0], **left_end = &last->sources[WER_UNDER];
    for (struct wer_step *step = moved; step != background; step = step->sources[WER_UNDER]) {
        struct wer_step ***end = step->lifted ? &lifted_end : &left_end;
        **end = step;
        *end = &step->sources[WER_UNDER];
        if (!step->lifted)
            continue;
        step->recipe.alpha = step->recipe.blend == WER_BLEND_TRANSLUCENT ? WER_ALPHA_OVER : WER_ALPHA_KEEP;
        memset(step->recipe.clear, 0, sizeof(step->recipe.clear));
        step->varies = step->varies_itself;
        step->of_layer = true;
        step->lifted = false;
    }
    *lifted_end = NULL;
    *left_end = background;

    last->recipe.kind = WER_STEP_OVERLAY;
    last->recipe.blend = WER_BLEND_PREMULTIPLIED;
    last->recipe.program = NULL;
    last->recipe.cull = last->opaque = last->lifted = false;
    last->uniform_rows = 0;
    last->mesh = NULL;
    return true;
}

bool wer_graph_flatten(struct wer_graph *graph)
{
    wer_graph_count_readers(graph, true);
    for (struct wer_step *last = graph->last; last; last = last->previous) {
        if (!can_flatten(last))
            continue;
        struct wer_step *first = last;
        float cost = last->cost;
        for (; continues_run(first); cost += first->cost)
            first = first->sources[WER_UNDER];
        if (cost < LEAST_FLATTENED_COST)
            continue;
        for (struct wer_step *step = last; step != first->sources[WER_UNDER]; step = step->sources[WER_UNDER])
            step->lifted = true;
        if (!wer_graph_lift(graph, first, last))
            return false;
    }
    return true;
}

void wer_graph_count_readers(struct wer_graph *graph, bool with_output)
{
    for (struct wer_step *step = graph->first; step; step = step->next)
        step->readers = 0;
    graph->output->readers += with_output;
    for (int i = 0; i < graph->legacies.count; i++)
        graph->legacies.items[i].step->readers++;
    for (struct wer_step *step = graph->last; step; step = step->previous)
        for (int i = 0; step->readers > 0 && !step->target && i < WER_SOURCES; i++)
            if (step->sources[i])
                step->sources[i]->readers++;
}

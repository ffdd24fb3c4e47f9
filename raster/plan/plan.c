#include "raster/plan/plan.h"

#include "raster/plan/damage.h"
#include "raster/plan/soft_sprites.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

static int compare_hashes(const void *a, const void *b)
{
    uint64_t x = ((const struct wer_remembered *)a)->hash, y = ((const struct wer_remembered *)b)->hash;
    return (x > y) - (x < y);
}

static const struct wer_remembered *recall(const struct wer_planner *planner, uint64_t hash)
{
    if (planner->remembered.count == 0)
        return NULL;
    return bsearch(&(struct wer_remembered){ .hash = hash }, planner->remembered.items,
                   planner->remembered.count, sizeof(*planner->remembered.items), compare_hashes);
}

static void hash_tasks(struct wer_graph *graph)
{
    for (struct wer_task *task = graph->first; task; task = task->next) {
        if (task->recipe.kind == WER_TASK_GIVEN)
            continue;
        uint64_t parts[WER_SOURCES];
        for (int i = 0; i < WER_SOURCES; i++)
            parts[i] = task->sources[i] ? task->sources[i]->hash : 0;
        task->own_hash = XXH3_64bits_withSeed(task->uniforms, task->uniform_rows * sizeof(*task->uniforms),
                                              XXH3_64bits(&task->recipe, sizeof(task->recipe)));
        task->hash = XXH3_64bits_withSeed(parts, sizeof(parts), task->own_hash);
    }
}

// With no last frame to go by, the frame's own word is taken for what will change.
static bool is_steady(const struct wer_planner *planner, const struct wer_task *task)
{
    return planner->remembered.count > 0 ? recall(planner, task->hash) != NULL : !task->varies;
}

// The hashes come from the last graph's arena.
static uint64_t *copy_tile_hashes(struct wer_graph *graph, const struct wer_remembered *picture)
{
    if (!picture->target || !picture->tile_hashes)
        return NULL;
    const size_t count = wer_tile_count(picture->target->size);
    uint64_t *copy = WER_NEW(&graph->arena, uint64_t, count);
    if (copy)
        memcpy(copy, picture->tile_hashes, count * sizeof(*copy));
    return copy;
}

static void take_picture(struct wer_graph *graph, const struct wer_remembered *picture, struct wer_task *task)
{
    task->target = picture->target;
    task->tile_hashes = copy_tile_hashes(graph, picture);
}

static void reuse_pictures(const struct wer_planner *planner, struct wer_graph *graph)
{
    if (planner->shown.target && planner->shown.hash == graph->output->hash && !graph->output->target)
        take_picture(graph, &planner->shown, graph->output);
    for (struct wer_task *task = graph->first; task; task = task->next) {
        const struct wer_remembered *known = task->target ? NULL : recall(planner, task->hash);
        if (known && known->target) {
            take_picture(graph, known, task);
            task->keep = true;
        }
        bool changing = !is_steady(planner, task);
        for (int i = 0; changing && i < WER_SOURCES; i++)
            if (task->sources[i] && is_steady(planner, task->sources[i]))
                task->sources[i]->keep = true;
    }
}

// While a plan is made, a target has a reference for each task that holds it and still has readers, and one
// for each task that is to be kept. The last output has one too.
static void take_references(struct wer_planner *planner, struct wer_graph *graph)
{
    for (struct wer_target *target = planner->pool.targets; target; target = target->next)
        target->references = target == planner->shown.target;
    for (struct wer_task *task = graph->first; task; task = task->next) {
        if (!task->target)
            continue;
        task->target->references += (task->readers > 0) + task->keep;
        task->target->used |= task->readers > 0; // it must outlive this frame's drawing, even once released
    }
}

static bool can_draw_in_place(const struct wer_task *task)
{
    const struct wer_task *under = task->sources[WER_UNDER];
    if (!under || under->readers != 1 || under->recipe.planes != task->recipe.planes)
        return false;
    return under->target->pooled && under->target->references == 1;
}

static bool assign_target(struct wer_planner *planner, struct wer_task *task)
{
    const struct wer_recipe *recipe = &task->recipe;
    struct wer_pool *pool = &planner->pool;
    if (task->takes_last_output) {
        task->target = planner->shown.target; // and its reference
    } else if (can_draw_in_place(task)) {
        task->target = task->sources[WER_UNDER]->target;
        task->target->references++;
    } else {
        task->target = wer_pool_acquire(pool, recipe->size, recipe->format, recipe->planes, task->of_layer);
        if (!task->target)
            return false;
    }
    task->runs = true;
    task->target->references += task->keep;
    for (int i = 0; i < WER_SOURCES; i++)
        if (task->sources[i] && --task->sources[i]->readers == 0)
            task->sources[i]->target->references--;
    return true;
}

static bool assign_targets(struct wer_planner *planner, struct wer_graph *graph)
{
    bool any_runs = false;
    for (struct wer_task *task = graph->first; task; task = task->next) {
        if (task->readers > 0 && !task->target && !assign_target(planner, task))
            return false;
        any_runs |= task->runs;
    }
    if (any_runs) // an idle frame says nothing of what the next busy one needs
        wer_pool_trim(&planner->pool);
    for (int i = 0; i < graph->feedbacks.count; i++) {
        struct wer_feedback *feedback = &graph->feedbacks.items[i];
        feedback->target = feedback->task->target;
        feedback->hash = feedback->task->hash;
    }
    return true;
}

// Equal pictures can occur twice in a frame. Whichever a search finds must be the one that was kept.
static void unify_equal_pictures(struct wer_remembered *sorted, int count)
{
    for (int first = 0, end = 0; first < count; first = end) {
        struct wer_remembered kept = sorted[first];
        for (; end < count && sorted[end].hash == kept.hash; end++)
            if (!kept.target)
                kept = sorted[end];
        for (int i = first; i < end; i++)
            sorted[i] = kept;
    }
}

static bool remember_pictures(struct wer_planner *planner, struct wer_graph *graph)
{
    planner->remembered.count = 0;
    planner->remembered.items = NULL; // they go with the last graph
    for (struct wer_task *task = graph->first; task; task = task->next) {
        const struct wer_remembered picture = { .hash = task->hash,
                                                .target = task->keep ? task->target : NULL,
                                                .tile_hashes = task->tile_hashes };
        if (!WER_APPEND(&graph->arena, &planner->remembered, picture))
            return false;
    }
    assert(planner->remembered.count > 0); // the output, at least
    qsort(planner->remembered.items, planner->remembered.count, sizeof(*planner->remembered.items),
          compare_hashes);
    unify_equal_pictures(planner->remembered.items, planner->remembered.count);
    return true;
}

// Every task that the frame needs is drawn, and drawn whole.
static bool schedule_everything(struct wer_planner *planner, struct wer_graph *graph, bool with_output)
{
    hash_tasks(graph);
    wer_graph_count_readers(graph, with_output);
    take_references(planner, graph);
    return assign_targets(planner, graph);
}

static bool schedule_changes(struct wer_planner *planner, struct wer_graph *graph, bool with_output)
{
    const bool by_tiles = planner->executor->calls->find_coverage != NULL;
    if (!wer_tile_tasks(&planner->tiler, graph, by_tiles))
        return false;
    hash_tasks(graph);
    reuse_pictures(planner, graph);
    wer_graph_count_readers(graph, with_output);
    take_references(planner, graph);

    bool reuses_shown = false;
    if (with_output && by_tiles &&
        !wer_follow_tiles(graph, planner->executor, &planner->shown, &reuses_shown))
        return false;
    if (with_output && planner->shown.target && !reuses_shown)
        planner->shown.target->references--; // it is free to be drawn on
    if (!assign_targets(planner, graph))
        return false;

    if (with_output)
        planner->shown = (struct wer_remembered){ .hash = graph->output->hash,
                                                  .target = graph->output->target,
                                                  .tile_hashes = graph->output->tile_hashes };
    else
        planner->shown.tile_hashes = copy_tile_hashes(graph, &planner->shown);
    return remember_pictures(planner, graph);
}

// False if there is no memory.
static bool schedule(struct wer_planner *planner, struct wer_graph *graph, bool with_output)
{
    if (planner->kind == WER_PLAN_NAIVE)
        return schedule_everything(planner, graph, with_output);
    if (!wer_graph_flatten(graph) || !wer_graph_reduce_sprites(graph))
        return false;
    if (planner->kind == WER_PLAN_FULL)
        return schedule_everything(planner, graph, with_output);
    return schedule_changes(planner, graph, with_output);
}

const struct wer_graph *wer_plan(struct wer_planner *planner, const struct wer_frame *frame, bool with_output,
                                 struct wer_error *err)
{
    struct wer_graph last = planner->graph, *graph = &planner->graph;
    *graph = (struct wer_graph){ .arena = planner->spare };
    bool ok = wer_graph_build(graph, frame, planner->kind, &last.feedbacks, planner->loader, err);
    if (ok && !schedule(planner, graph, with_output))
        ok = wer_fail_memory(err);
    wer_arena_reset(&last.arena);
    planner->spare = last.arena;
    if (ok)
        return graph;
    planner->remembered.count = 0;
    planner->shown = (struct wer_remembered){ 0 };
    graph->feedbacks.count = 0;
    return NULL;
}

void wer_planner_free(struct wer_planner *planner)
{
    wer_arena_free(&planner->graph.arena);
    wer_arena_free(&planner->spare);
    wer_arena_free(&planner->tiler.arena);
    wer_pool_free(&planner->pool);
}

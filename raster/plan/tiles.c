#include "raster/plan/tiles.h"

#include "raster/plan/tile_proof.h"

#include <string.h>
#include <xxhash.h>

enum { SPARE_PROOFS = 64 };

static uint64_t hash_premises(const struct wer_task *task)
{
    uint64_t hash = XXH3_64bits(&task->recipe, sizeof(task->recipe));
    for (int row = 0; row < task->uniform_rows; row++)
        hash = XXH3_64bits_withSeed(task->uniforms[row],
                                    task->varying_rows[row] ? 0 : sizeof(*task->uniforms), hash);
    for (int i = 0; i < WER_SOURCES; i++) {
        const struct wer_task *source = task->sources[i];
        uint64_t facts[5] = { 0 };
        if (source)
            memcpy(facts,
                   (uint64_t[]){ source->ranges ? source->ranges->hash : 0, source->solid,
                                 source->recipe.size[0], source->recipe.size[1], source->recipe.format },
                   sizeof(facts));
        hash = XXH3_64bits_withSeed(facts, sizeof(facts), hash);
    }
    return hash;
}

static const struct wer_tile_proof *find_proof(struct wer_tiler *tiler, const struct wer_task *task,
                                               bool for_painter)
{
    const uint64_t premises = hash_premises(task);
    struct wer_tile_proof *proof = wer_table_get_number(&tiler->proofs, premises);
    if (proof)
        return proof;
    tiler->proof_count++;
    proof = WER_NEW(&tiler->arena, struct wer_tile_proof, 1);
    struct wer_arena scratch = { 0 };
    const bool ok = proof && wer_prove_task(&tiler->arena, &scratch, task, for_painter, proof);
    wer_arena_free(&scratch);
    if (!ok)
        return NULL;
    proof->map.hash = premises;
    return wer_table_set_number(&tiler->proofs, &tiler->arena, premises, proof) ? proof : NULL;
}

static void apply_proof(const struct wer_tile_proof *proof, struct wer_task *task)
{
    task->patches = &proof->patches;
    task->ranges = proof->ranges;
    task->opaque |= proof->opaque;
    task->covers = proof->covers;
    task->recipe.hides_all = proof->covers && wer_overwrites(&task->recipe);
}

static bool is_solid(const struct wer_task *task)
{
    const struct wer_recipe *recipe = &task->recipe;
    const struct wer_task *under = task->sources[recipe->kind == WER_TASK_RESIZE ? 0 : WER_UNDER];
    if (recipe->kind == WER_TASK_GIVEN)
        return task->target->opaque;
    bool keeps_alpha = recipe->kind == WER_TASK_FILL || recipe->kind == WER_TASK_RESIZE ||
                       recipe->alpha == WER_ALPHA_KEEP || task->opaque;
    return (task->opaque && task->covers) || (keeps_alpha && (under ? under->solid : recipe->clear[3] == 1));
}

bool wer_tile_tasks(struct wer_tiler *tiler, struct wer_graph *graph, bool for_painter)
{
    int tasks = 0;
    for (const struct wer_task *task = graph->first; task; task = task->next)
        tasks++;
    tiler->most_tasks = WER_MAX(tiler->most_tasks, tasks);
    if (tiler->proof_count >
        4 * tiler->most_tasks + SPARE_PROOFS) { // most are of moments that will not return
        wer_arena_free(&tiler->arena);
        *tiler = (struct wer_tiler){ 0 };
    }
    for (struct wer_task *task = graph->first; task; task = task->next) {
        if (task->recipe.kind == WER_TASK_GIVEN)
            task->ranges = task->target->ranges;
        bool is_flat_quad =
            task->recipe.kind == WER_TASK_DRAW && !task->mesh && task->recipe.planes == WER_PLANES_COLOUR;
        if (task->recipe.kind == WER_TASK_OVERLAY || is_flat_quad) {
            const struct wer_tile_proof *proof = find_proof(tiler, task, for_painter);
            if (!proof)
                return false;
            task->map = proof->map.tiles ? &proof->map : NULL;
            if (proof->holds)
                apply_proof(proof, task);
        }
        task->solid = is_solid(task);
        if (task->opaque) {
            task->recipe.blend = WER_BLEND_REPLACE;
            task->recipe.alpha = WER_ALPHA_BLEND;
            task->recipe.hides_all = task->covers;
        }
        if (task->recipe.hides_all)
            task->sources[WER_UNDER] = NULL;
    }
    return true;
}

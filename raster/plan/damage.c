#include "raster/plan/damage.h"

#include "raster/plan/tile_map.h"

#include <string.h>

enum { BLANK = 0 };            // the hash of a tile of zeros
enum { MOST_TILES_READ = 36 }; // a tile that reads more of a picture counts as reading it all

static uint64_t mix(uint64_t hash, uint64_t more)
{
    hash = (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9 + more;
    return (hash ^ hash >> 32) * 0x94d049bb133111eb;
}

static bool is_made_now(const struct wer_task *task)
{
    return task && task->readers > 0 && !task->target;
}

static uint64_t hash_background(const struct wer_task *task, int index)
{
    static const float zeros[4];
    const struct wer_task *under = task->sources[WER_UNDER];
    if (under)
        return wer_tile_hash(under, index);
    uint64_t colour[2];
    memcpy(colour, task->recipe.clear, sizeof(colour));
    return wer_same_bytes(colour, zeros, sizeof(zeros)) ? BLANK : mix(mix(1, colour[0]), colour[1]);
}

// BLANK if they all are.
static uint64_t hash_reach(const struct wer_task *source, const uint16_t reach[4])
{
    int count = (reach[2] - reach[0]) * (reach[3] - reach[1]),
        columns = wer_tiles_along(source->recipe.size[0]);
    if (count > 0 && (!source->tile_hashes || count > MOST_TILES_READ))
        return source->hash;
    uint64_t hash = BLANK;
    for (int row = reach[1]; row < reach[3]; row++)
        for (int column = reach[0]; column < reach[2]; column++)
            hash = mix(hash, source->tile_hashes[row * columns + column]);
    return hash;
}

static bool draws_on(const struct wer_task *task, const struct wer_tile *tile)
{
    bool lays_picture = task->recipe.kind == WER_TASK_OVERLAY || task->recipe.kind == WER_TASK_ENLARGE;
    return tile->action != WER_ACTION_SKIP &&
           !(lays_picture && hash_reach(task->sources[0], tile->reach[0]) == BLANK);
}

static uint64_t hash_tile(const struct wer_task *task, int index)
{
    const struct wer_tile *tile = wer_mapped_tile(task->map, index);
    if (!draws_on(task, tile))
        return hash_background(task, index);
    const struct wer_task *copied = task->sources[tile->slot];
    if (tile->action == WER_ACTION_COPY && tile->hides && task->patches->origin[0] == 0 &&
        task->patches->origin[1] == 0)
        return wer_tile_hash(copied, tile->reach[tile->slot][1] * wer_tiles_along(copied->recipe.size[0]) +
                                         tile->reach[tile->slot][0]);
    // What is only passed on does not depend on the uniforms.
    uint64_t hash = tile->action == WER_ACTION_SHADE ? task->own_hash : task->map->hash;
    for (int slot = 0; slot < WER_SLOTS; slot++)
        if (task->sources[slot])
            hash = mix(hash, hash_reach(task->sources[slot], tile->reach[slot]));
    return tile->hides ? hash : mix(hash, hash_background(task, index));
}

static bool hash_mapped_tiles(struct wer_arena *arena, struct wer_task *task)
{
    const int count = wer_tile_count(task->recipe.size);
    task->tile_hashes = WER_NEW(arena, uint64_t, count);
    if (!task->tile_hashes)
        return false;
    const struct wer_task *under = task->sources[WER_UNDER];
    if (under && under->tile_hashes) {
        memcpy(task->tile_hashes, under->tile_hashes, count * sizeof(*task->tile_hashes));
    } else {
        const uint64_t everywhere = hash_background(task, 0);
        for (int i = 0; i < count; i++)
            task->tile_hashes[i] = everywhere;
    }
    for (int i = task->map->first; i < task->map->end; i++)
        if (task->map->tiles[i])
            task->tile_hashes[i] = hash_tile(task, i);
    return true;
}

static bool hash_tiles(struct wer_graph *graph, struct wer_executor *executor)
{
    for (struct wer_task *task = graph->first; task; task = task->next) {
        if (!is_made_now(task))
            continue;
        if (!wer_map_tiles(&graph->arena, executor, task))
            return false;
        if (task->map && !hash_mapped_tiles(&graph->arena, task))
            return false;
    }
    return true;
}

static void want_reach(struct wer_task *source, const uint16_t reach[4])
{
    int columns = wer_tiles_along(source->recipe.size[0]);
    if (reach[2] - reach[0] == columns && reach[3] - reach[1] == wer_tiles_along(source->recipe.size[1]))
        source->wholly_wanted = true;
    for (int row = reach[1]; !source->wholly_wanted && row < reach[3]; row++)
        memset(source->wanted + row * columns + reach[0], WER_WANT_TILE, reach[2] - reach[0]);
}

static void want_mapped_tile(struct wer_task *task, int index)
{
    const struct wer_tile *tile = task->map->tiles[index];
    const bool draws = draws_on(task, tile);
    task->wanted[index] =
        WER_WANT_TILE | (draws ? WER_WANT_DRAWING : 0) | (tile->hides ? 0 : WER_WANT_BACKGROUND);
    for (int slot = 0; draws && slot < WER_SLOTS; slot++)
        if (is_made_now(task->sources[slot]))
            want_reach(task->sources[slot], tile->reach[slot]);
}

// Says what must be done on each tile that is wanted of a task, and asks its sources for what that reads.
// With no map, anything may be drawn from anywhere.
static void want_sources(struct wer_task *task)
{
    const int count = wer_tile_count(task->recipe.size);
    const uint8_t work = WER_WANT_TILE | WER_WANT_BACKGROUND | (task->map ? 0 : WER_WANT_DRAWING);
    uint8_t *wanted = task->wanted;
    const uint8_t wholly = task->wholly_wanted;
    uint8_t any = 0;
    for (int i = 0; i < count; i++) {
        wanted[i] = wanted[i] | wholly ? work : 0;
        any |= wanted[i];
    }

    for (int slot = 0; any && !task->map && slot < WER_SLOTS; slot++)
        if (is_made_now(task->sources[slot]))
            task->sources[slot]->wholly_wanted = true;
    for (int i = task->map ? task->map->first : 0; task->map && i < task->map->end; i++)
        if (wanted[i] && task->map->tiles[i])
            want_mapped_tile(task, i);

    if (!is_made_now(task->sources[WER_UNDER]))
        return;
    uint8_t *under = task->sources[WER_UNDER]->wanted;
    for (int i = 0; i < count; i++)
        under[i] |= wanted[i] & WER_WANT_BACKGROUND;
}

// `changed` says which of the output's tiles are wanted, or is NULL for all.
static bool want_tiles(struct wer_graph *graph, const bool *changed)
{
    for (struct wer_task *task = graph->first; task; task = task->next) {
        if (is_made_now(task) &&
            !(task->wanted = WER_NEW(&graph->arena, uint8_t, wer_tile_count(task->recipe.size))))
            return false;
        task->wholly_wanted = task->keep;
    }
    for (int i = 0; i < graph->feedbacks.count; i++)
        graph->feedbacks.items[i].task->wholly_wanted = true;
    for (int i = 0; graph->output->wanted && i < wer_tile_count(graph->output->recipe.size); i++)
        graph->output->wanted[i] = !changed || changed[i];

    for (struct wer_task *task = graph->last; task; task = task->previous)
        if (task->wanted)
            want_sources(task);
    return true;
}

// Which tiles of the output differ from the last; or NULL if the last is not to be brought up to date.
static const bool *find_changes(const struct wer_remembered *shown, struct wer_graph *graph, int *count)
{
    const struct wer_task *output = graph->output;
    const struct wer_target *last = shown->target;
    if (!last || !last->pooled || last->references > 1 || !shown->tile_hashes || output->target ||
        output->keep || output->readers > 1)
        return NULL;
    int tiles = wer_tile_count(output->recipe.size);
    bool *changed = WER_NEW(&graph->arena, bool, tiles);
    for (int i = 0; changed && i < tiles; i++)
        *count += changed[i] = wer_tile_hash(output, i) != shown->tile_hashes[i];
    return *count < tiles ? changed : NULL;
}

// Whether the picture under a task is made only for that task to draw on, and so is wanted nowhere else.
static bool owns_its_background(const struct wer_task *task)
{
    const struct wer_task *under = task->sources[WER_UNDER];
    return is_made_now(under) && under->readers == 1 && !under->keep &&
           under->recipe.planes == task->recipe.planes;
}

// The last draws all go onto the last output, and touch only its changed tiles.
static void draw_onto_last_output(struct wer_graph *graph)
{
    struct wer_task *first = graph->output;
    while (owns_its_background(first))
        first = first->sources[WER_UNDER];
    first->takes_last_output = true;
}

static bool repeat_last_output(const struct wer_remembered *shown, struct wer_graph *graph)
{
    const struct wer_task *made = graph->output;
    struct wer_task *given = wer_graph_insert(graph, NULL);
    if (!given)
        return false;
    given->recipe = (struct wer_recipe){ .kind = WER_TASK_GIVEN,
                                         .format = made->recipe.format,
                                         .size = { made->recipe.size[0], made->recipe.size[1] } };
    given->target = shown->target;
    given->hash = shown->hash;
    given->tile_hashes = made->tile_hashes;
    graph->output = given;
    return true;
}

bool wer_follow_tiles(struct wer_graph *graph, struct wer_executor *executor,
                      const struct wer_remembered *shown, bool *reuses_shown)
{
    if (!hash_tiles(graph, executor))
        return false;
    int count = 0;
    const bool *changed = find_changes(shown, graph, &count);
    if (!want_tiles(graph, changed))
        return false;
    *reuses_shown = changed != NULL;
    if (!changed)
        return true;
    if (count == 0)
        return repeat_last_output(shown, graph);
    draw_onto_last_output(graph);
    return true;
}

#include "raster/plan/tile_map.h"

#include "raster/plan/tile_proof.h"

#include <string.h>

enum { MOST_VERTICES = 8192 }; // more than these lie nearly everywhere, and are not worth holding

static void unite(uint16_t reach[4], const uint16_t other[4])
{
    bool first = reach[2] == 0;
    for (int i = 0; other[2] > 0 && i < 4; i++)
        reach[i] = first ? other[i] : i < 2 ? WER_MIN(reach[i], other[i]) : WER_MAX(reach[i], other[i]);
}

static void map_stretch(struct wer_arena *arena, const struct wer_task *task, struct wer_tile_map *map)
{
    const int *from = task->sources[0]->recipe.size, *to = task->recipe.size;
    struct wer_tile *tiles = WER_NEW(arena, struct wer_tile, (size_t)map->columns * map->rows);
    for (int i = 0; tiles && i < map->columns * map->rows; i++) {
        const int at[2] = { i % map->columns, i / map->columns };
        wer_map_tile(map, i, &tiles[i]);
        tiles[i].action = WER_ACTION_SHADE;
        for (int axis = 0; axis < 2; axis++) {
            int64_t span = (int64_t)WER_TILE * from[axis];
            tiles[i].reach[0][axis] = WER_MAX(at[axis] * span / to[axis] - 1, 0) / WER_TILE;
            tiles[i].reach[0][2 + axis] =
                wer_tiles_along((int)WER_MIN((at[axis] + 1) * span / to[axis] + 2, from[axis]));
        }
    }
}

static void map_shapes(struct wer_arena *arena, const struct wer_task *task, struct wer_tile_map *map)
{
    struct wer_tile *drawn = WER_NEW(arena, struct wer_tile, 1);
    if (!drawn)
        return;
    drawn->action = WER_ACTION_SHADE;
    for (int i = 0; i < 2 * WER_SLOTS; i++)
        drawn->reach[i / 2][2 + i % 2] =
            task->sources[i / 2] ? wer_tiles_along(task->sources[i / 2]->recipe.size[i % 2]) : 0;
    for (int i = 0; i < task->coverage->count; i++) {
        const int *rect = task->coverage->rects[i];
        for (int row = rect[1] / WER_TILE; row * WER_TILE < rect[3]; row++)
            for (int column = rect[0] / WER_TILE; column * WER_TILE < rect[2]; column++)
                wer_map_tile(map, row * map->columns + column, drawn);
    }
}

// What the cells of its quad that land on a tile come to.
static struct wer_tile gather_cells(const struct wer_task *task, int column, int row)
{
    const struct wer_tile_map *cells = task->map;
    int first[2], end[2];
    for (int axis = 0; axis < 2; axis++) {
        const float *slopes = task->coverage->along[axis].slopes,
                    count = (float)(axis ? cells->rows : cells->columns);
        float middle = task->coverage->along[axis].value +
                       (slopes[0] * (float)column + slopes[1] * (float)row) * WER_TILE +
                       (slopes[0] + slopes[1]) * (WER_TILE - 1) / 2;
        float radius = (fabsf(slopes[0]) + fabsf(slopes[1])) * WER_TILE / 2;
        first[axis] = (int)fminf(fmaxf((middle - radius) * count, 0), count);
        end[axis] = (int)fmaxf(fminf((middle + radius) * count + 1, count), 0);
    }
    struct wer_tile tile = { .action = WER_ACTION_SKIP };
    for (int y = first[1]; y < end[1]; y++) {
        for (int x = first[0]; x < end[0]; x++) {
            const struct wer_tile *cell = wer_mapped_tile(cells, y * cells->columns + x);
            tile.action = cell->action == WER_ACTION_SKIP ? tile.action : WER_ACTION_SHADE;
            for (int slot = 0; slot < WER_SLOTS; slot++)
                if (task->sources[slot])
                    unite(tile.reach[slot], cell->reach[slot]);
        }
    }
    return tile;
}

// The task's patches keep it from drawing where its inputs were not asked for.
static void map_quad(struct wer_arena *arena, struct wer_task *task, struct wer_tile_map *map)
{
    const int *bounds = task->coverage->rects[0];
    struct wer_patches *patches = WER_NEW(arena, struct wer_patches, 1);
    for (int row = bounds[1] / WER_TILE; patches && row * WER_TILE < bounds[3]; row++) {
        for (int column = bounds[0] / WER_TILE; column * WER_TILE < bounds[2]; column++) {
            struct wer_tile *tile = WER_NEW(arena, struct wer_tile, 1);
            if (!tile)
                return;
            wer_map_tile(map, row * map->columns + column, tile);
            *tile = gather_cells(task, column, row);
            struct wer_patch patch = { .action = tile->action };
            wer_intersect(
                (int[]){ column * WER_TILE, row * WER_TILE, (column + 1) * WER_TILE, (row + 1) * WER_TILE },
                bounds, patch.rect);
            if (patch.action != WER_ACTION_SKIP)
                (void)wer_add_patch(arena, patches, patch);
        }
    }
    task->patches = patches;
}

static bool has_few_vertices(const struct wer_task *task)
{
    return !task->mesh || wer_vertex_count(task->mesh) <= MOST_VERTICES;
}

bool wer_map_tiles(struct wer_arena *arena, struct wer_executor *executor, struct wer_task *task)
{
    const struct wer_recipe *recipe = &task->recipe;
    if (task->map && !task->map->loose)
        return true;
    bool stretches = recipe->kind == WER_TASK_ENLARGE || recipe->kind == WER_TASK_RESIZE;
    if (recipe->kind == WER_TASK_DRAW && recipe->planes == WER_PLANES_COLOUR && has_few_vertices(task))
        task->coverage = executor->calls->find_coverage(executor, arena, task);
    if (!stretches && !task->coverage) {
        task->map = NULL;
        return !arena->failed;
    }

    struct wer_tile_map *map = WER_NEW(arena, struct wer_tile_map, 1);
    const struct wer_tile **tiles = WER_NEW(arena, const struct wer_tile *, wer_tile_count(recipe->size));
    if (!map || !tiles)
        return false;
    *map = (struct wer_tile_map){ .columns = wer_tiles_along(recipe->size[0]),
                                  .rows = wer_tiles_along(recipe->size[1]),
                                  .tiles = tiles };
    if (stretches)
        map_stretch(arena, task, map);
    else if (task->map && task->coverage->is_parallelogram)
        map_quad(arena, task, map);
    else
        map_shapes(arena, task, map);
    task->map = map;
    return !arena->failed;
}

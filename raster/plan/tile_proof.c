#include "raster/plan/tile_proof.h"

#include "raster/plan/tile_bounds.h"

#include <string.h>

enum { BAND = 16 }; // rows

#define LEAST_COST_TO_BYPASS 1.3f // a shader any cheaper is no slower than showing its input

struct tile {
    int rect[4];
    enum wer_action action;
    int slot;
    bool opaque, may_discard;
    struct wer_cell cell; // of what the shader gives
    bool beyond_cell;     // it may be outside 0 to 1, and stay so
};

static const struct wer_cell any_cell = { { 0 }, { 255, 255, 255, 255 } };

static uint8_t level_of(float value, float rounding)
{
    return (uint8_t)(value > 0 ? fminf(value * 255 + rounding, 255) : 0);
}

static void judge_draw(const struct wer_task *task, struct wer_tile_bounds bounds, struct tile *tile)
{
    const struct wer_recipe *recipe = &task->recipe;
    bool wide = wer_format_is_float(recipe->format); // nothing is clamped or rounded away
    for (int c = 0; c < 4; c++) {
        tile->cell.low[c] = level_of(bounds.colour[c].range.low, wide ? 0.001f : 0.4f);
        tile->cell.high[c] = level_of(bounds.colour[c].range.high, wide ? 0.999f : 0.6f);
        tile->beyond_cell |=
            wide && !(bounds.colour[c].range.low > -1e-4f && bounds.colour[c].range.high < 1.0001f);
    }
    bool finite = wer_is_bounded(bounds.colour[0]) && wer_is_bounded(bounds.colour[1]) &&
                  wer_is_bounded(bounds.colour[2]);
    bool clear = wide ? wer_is_exactly(bounds.colour[3], 0) && finite : tile->cell.high[3] == 0;
    tile->opaque = recipe->blend != WER_BLEND_ADDITIVE &&
                   (wide ? wer_is_exactly(bounds.colour[3], 1) : tile->cell.low[3] == 255);
    tile->slot = bounds.copied_slot;
    tile->may_discard = bounds.may_discard;
    bool replaces = tile->opaque || wer_overwrites(recipe);

    if (clear && recipe->blend != WER_BLEND_REPLACE)
        tile->action = WER_ACTION_SKIP;
    else if (tile->slot != WER_NONE && replaces && task->sources[tile->slot]->recipe.format == recipe->format)
        tile->action = WER_ACTION_COPY;
    else if (tile->slot != WER_NONE && recipe->program->cost >= LEAST_COST_TO_BYPASS)
        tile->action = WER_ACTION_SHOW;
    else
        tile->action = WER_ACTION_SHADE;
}

static void judge_overlay(const struct wer_task *task, int index, struct tile *tile)
{
    static const uint8_t zeros[4];
    const struct wer_ranges *ranges = task->sources[0]->ranges;
    tile->action =
        ranges && memcmp(ranges->cells[index].high, zeros, 4) == 0 ? WER_ACTION_SKIP : WER_ACTION_SHOW;
    tile->slot = 0;
}

static bool act_alike(const struct wer_patch *a, const struct wer_patch *b)
{
    return a->action == b->action && a->slot == b->slot && a->opaque == b->opaque;
}

bool wer_add_patch(struct wer_arena *arena, struct wer_patches *patches, struct wer_patch patch)
{
    struct wer_patch *last = patches->list.count > 0 ? &patches->list.items[patches->list.count - 1] : NULL;
    if (last && act_alike(last, &patch) && last->rect[2] == patch.rect[0] && last->rect[1] == patch.rect[1] &&
        last->rect[3] == patch.rect[3]) {
        last->rect[2] = patch.rect[2];
        return true;
    }
    return WER_APPEND(arena, &patches->list, patch);
}

static void join_rows(struct wer_patches *patches)
{
    int kept = 0;
    for (struct wer_patch *patch = patches->list.items; patch < WER_END(&patches->list); patch++) {
        struct wer_patch *above = NULL;
        for (struct wer_patch *other = patches->list.items; other < patches->list.items + kept; other++)
            if (act_alike(other, patch) && other->rect[3] == patch->rect[1] &&
                other->rect[0] == patch->rect[0] && other->rect[2] == patch->rect[2])
                above = other;
        if (above)
            above->rect[3] = patch->rect[3];
        else
            patches->list.items[kept++] = *patch;
    }
    patches->list.count = kept;
}

static struct wer_cell background_of(const struct wer_task *task, int index)
{
    const struct wer_task *under = task->sources[WER_UNDER];
    if (under)
        return under->ranges && under->ranges->cell_side == WER_TILE ? under->ranges->cells[index] : any_cell;
    struct wer_cell cell;
    for (int c = 0; c < 4; c++) {
        cell.low[c] = level_of(task->recipe.clear[c], 0.4f);
        cell.high[c] = level_of(task->recipe.clear[c], 0.6f);
    }
    return cell;
}

static void map_tile(const struct wer_task *task, const struct wer_tile_proof *proof, const struct tile *tile,
                     const int square[4], struct wer_tile *out)
{
    bool passes_on =
        tile->action != WER_ACTION_SHADE && task->sources[tile->slot]->recipe.format == task->recipe.format;
    out->action = passes_on ? tile->action : WER_ACTION_SHADE;
    out->hides = !proof->map.loose && (tile->opaque || tile->action == WER_ACTION_COPY) &&
                 memcmp(tile->rect, square, sizeof(tile->rect)) == 0;
    if (!passes_on)
        return;
    memset(out->reach, 0, sizeof(out->reach));
    out->slot = tile->slot;
    for (int axis = 0; axis < 2; axis++) {
        out->reach[tile->slot][axis] = (tile->rect[axis] - proof->patches.origin[axis]) / WER_TILE;
        out->reach[tile->slot][2 + axis] =
            wer_tiles_along(tile->rect[2 + axis] - proof->patches.origin[axis]);
    }
}

static bool add_tile_patch(struct wer_arena *arena, struct wer_patches *patches, const struct tile *tile)
{
    if (tile->action == WER_ACTION_SKIP)
        return true;
    const struct wer_patch patch = { .rect = { tile->rect[0], tile->rect[1], tile->rect[2], tile->rect[3] },
                                     .action = tile->action,
                                     .slot = tile->action == WER_ACTION_SHADE ? 0 : tile->slot,
                                     .opaque = tile->opaque };
    return wer_add_patch(arena, patches, patch);
}

// Whether a tile that is shaded lies beside one that is not, so that a part of it may not need to be.
static bool is_on_edge(const struct wer_tile_map *map, const struct tile *tiles, int index)
{
    const int column = index % map->columns, row = index / map->columns;
    for (int y = WER_MAX(row - 1, 0); y <= WER_MIN(row + 1, map->rows - 1); y++)
        for (int x = WER_MAX(column - 1, 0); x <= WER_MIN(column + 1, map->columns - 1); x++)
            if (tiles[y * map->columns + x].action != WER_ACTION_SHADE && map->tiles[y * map->columns + x])
                return tiles[index].action == WER_ACTION_SHADE;
    return false;
}

// A band reads no more than its tile does, so the map still holds.
static bool add_band_patches(struct wer_arena *arena, struct wer_pass_prover *prover, const struct tile *tile,
                             struct wer_patches *patches)
{
    struct tile run = { .action = WER_ACTION_SKIP };
    for (int top = tile->rect[1] / BAND * BAND; top < tile->rect[3]; top += BAND) {
        struct tile band = { 0 };
        wer_intersect(tile->rect, (const int[]){ tile->rect[0], top, tile->rect[2], top + BAND }, band.rect);
        judge_draw(prover->task, wer_prove_tile(prover, band.rect), &band);
        if (band.action == run.action && band.slot == run.slot && band.opaque == run.opaque) {
            run.rect[3] = band.rect[3];
            continue;
        }
        if (!add_tile_patch(arena, patches, &run))
            return false;
        run = band;
    }
    return add_tile_patch(arena, patches, &run);
}

// With a `prover`, the tiles on the edge of what is shaded are proved again in bands.
static bool make_patches(struct wer_arena *arena, struct wer_pass_prover *prover, const struct tile *tiles,
                         struct wer_tile_proof *proof)
{
    for (int index = 0; index < proof->map.columns * proof->map.rows; index++) {
        const bool ok = prover && is_on_edge(&proof->map, tiles, index)
                            ? add_band_patches(arena, prover, &tiles[index], &proof->patches)
                            : add_tile_patch(arena, &proof->patches, &tiles[index]);
        if (!ok)
            return false;
    }
    join_rows(&proof->patches);
    return true;
}

// Judges each tile, and makes all of the proof but its patches. `prover` is NULL for an overlay.
static struct tile *judge_tiles(struct wer_arena *arena, struct wer_arena *scratch,
                                const struct wer_task *task, struct wer_pass_prover *prover,
                                struct wer_tile_proof *proof)
{
    const struct wer_recipe *recipe = &task->recipe;
    const int whole[4] = { 0, 0, recipe->size[0], recipe->size[1] }, *rect = prover ? prover->rect : whole;
    const bool loose = prover && prover->loose, wide = wer_format_is_float(recipe->format);
    const int *size = loose ? rect + 2 : recipe->size;
    const int count = wer_tile_count(size);
    struct wer_ranges *ranges = wer_ranges_create(arena, size, WER_TILE);
    const struct wer_tile **mapped = WER_NEW(arena, const struct wer_tile *, count);
    struct tile *tiles = WER_NEW(scratch, struct tile, count);
    if (!ranges || !mapped || !tiles)
        return NULL;
    *proof = (struct wer_tile_proof){
        .holds = !loose,
        .map = { .columns = ranges->columns, .rows = ranges->rows, .tiles = mapped, .loose = loose },
        .opaque = true,
        .covers = prover && prover->covers,
        .ranges = wer_format_channels(recipe->format) == 4 ? ranges : NULL
    };
    for (int axis = 0; prover && prover->on_grid && axis < 2; axis++)
        proof->patches.origin[axis] = (int)lround(prover->start[axis]);

    for (int index = 0; index < count; index++) {
        int square[4];
        wer_tile_rect(size, index, square);
        struct tile *tile = &tiles[index];
        struct wer_tile *found = NULL;
        if (wer_intersect(square, rect, tile->rect)) {
            found = WER_NEW(arena, struct wer_tile, 1);
            if (!found)
                return NULL;
            wer_map_tile(&proof->map, index, found);
            if (prover)
                judge_draw(task, wer_prove_tile(prover, tile->rect), tile);
            else
                judge_overlay(task, index, tile);
            proof->opaque &= tile->opaque;
        }
        proof->covers &= !tile->may_discard;
        bool replaced = proof->covers && wer_overwrites(recipe);
        if (wide && (!replaced || tile->beyond_cell))
            proof->ranges = NULL;
        ranges->cells[index] = tile->action == WER_ACTION_SKIP ? background_of(task, index)
                               : replaced                      ? tile->cell
                                                               : any_cell;
        // Even of a loose quad's cell that draws nothing, since a tile over it is shaded whole.
        if (found && prover)
            memcpy(found->reach, prover->reach, sizeof(prover->reach));
        if (found && tile->action != WER_ACTION_SKIP)
            map_tile(task, proof, tile, square, found);
    }
    wer_ranges_seal(ranges);
    return tiles;
}

bool wer_prove_task(struct wer_arena *arena, struct wer_arena *scratch, const struct wer_task *task,
                    bool for_painter, struct wer_tile_proof *proof)
{
    struct wer_pass_prover *prover = NULL;
    if (task->recipe.kind == WER_TASK_DRAW) {
        prover = WER_NEW(scratch, struct wer_pass_prover, 1);
        if (!prover || !wer_prove_quad(scratch, task, prover))
            return false;
        if (prover->loose && !for_painter)
            return true;
    }
    const struct tile *tiles = judge_tiles(arena, scratch, task, prover, proof);
    if (!tiles)
        return false;
    return !proof->holds || make_patches(arena, for_painter ? prover : NULL, tiles, proof);
}

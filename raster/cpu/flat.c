#include "raster/cpu/flat.h"

#include "raster/cpu/mesh.h"

#include <stdlib.h>
#include <string.h>

// An input whose top left lies at `origin` is blended onto `rect`.
static void blend_input(const struct wer_flat_draw *draw, const struct wer_task *input, const int origin[2],
                        const int rect[4])
{
    const struct wer_level from[2] = { wer_level_of(input->target, 0, 0), wer_level_of(input->target, 0, 1) };
    struct wer_stroke stroke = { .count = rect[2] - rect[0],
                                 .more_rows = rect[3] - rect[1] - 1,
                                 .from_stride = from[0].stride / (int)sizeof(uint32_t) };
    for (int pair = 0; pair <= draw->halves; pair++)
        stroke.from[pair] = wer_texel_at(&from[pair], rect[0] - origin[0], rect[1] - origin[1]);
    wer_flat_draw_blend(draw, &stroke, rect[0], rect[1]);
}

static void lay_background(const struct wer_painting *painting, const int rect[4])
{
    const struct wer_task *task = painting->draw.task, *under = task->sources[WER_UNDER];
    if (under)
        wer_copy_texels(task->target, rect, under->target, (const int[]){ 0, 0 });
    else
        wer_fill_rect(task->target, rect, painting->clear);
}

static void shade_mesh(const struct wer_mesh_draw *mesh, const struct wer_flat_draw *draw, float *bank,
                       const int rect[4])
{
    struct wer_attachments onto = { .halves = draw->halves, .blend = draw->blend, .alpha = draw->alpha };
    if (draw->task->recipe.planes == WER_PLANES_DEPTH)
        onto.depth = draw->planes[0];
    else
        memcpy(onto.colour, draw->planes, sizeof(onto.colour));
    wer_draw_mesh(mesh, &onto, bank, rect);
}

// Whether the input's texels can go to the target as they are stored.
static bool can_pass_on(const struct wer_task *task, const struct wer_patch *patch)
{
    if (patch->action == WER_ACTION_SHADE || task->sources[patch->slot]->recipe.format != task->recipe.format)
        return false;
    return patch->action == WER_ACTION_COPY || wer_format_channels(task->recipe.format) == 4;
}

static void paint_patch(const struct wer_painting *painting, float *bank, const struct wer_patch *patch,
                        const int rect[4])
{
    struct wer_flat_draw draw = painting->draw;
    const struct wer_task *task = draw.task;
    if (patch->opaque) {
        draw.blend = WER_BLEND_REPLACE;
        draw.alpha = WER_ALPHA_BLEND;
    }
    if (can_pass_on(task, patch)) {
        const int *origin = task->patches ? task->patches->origin : task->recipe.paste_at;
        if (patch->action == WER_ACTION_COPY)
            wer_copy_texels(task->target, rect, task->sources[patch->slot]->target, origin);
        else
            blend_input(&draw, task->sources[patch->slot], origin, rect);
    } else if (painting->mesh) {
        shade_mesh(painting->mesh, &draw, bank, rect);
    } else if (wer_is_one_shape(draw.shapes)) {
        wer_blocks_shade(&draw, bank, rect);
    } else {
        wer_spans_shade(&draw, bank, rect);
    }
}

// What a task with no patches does.
static struct wer_patch whole_patch(const struct wer_task *task)
{
    const struct wer_recipe *recipe = &task->recipe;
    struct wer_patch patch = { .rect = { 0, 0, recipe->size[0], recipe->size[1] },
                               .action = WER_ACTION_SHADE };
    if (recipe->kind == WER_TASK_OVERLAY)
        patch.action = WER_ACTION_SHOW;
    if (recipe->kind == WER_TASK_RESIZE &&
        memcmp(recipe->size, task->sources[0]->recipe.size, sizeof(recipe->size)) == 0)
        patch.action = WER_ACTION_COPY;
    if (recipe->kind == WER_TASK_PASTE) {
        patch.action = WER_ACTION_COPY;
        for (int axis = 0; axis < 2; axis++) {
            patch.rect[axis] = recipe->paste_at[axis];
            patch.rect[2 + axis] = recipe->paste_at[axis] + task->sources[0]->recipe.size[axis];
        }
    }
    return patch;
}

static void paint_patches(const struct wer_painting *painting, float *bank, const int within[4])
{
    const struct wer_task *task = painting->draw.task;
    const struct wer_patch whole = whole_patch(task);
    const struct wer_patch *patches = task->patches ? task->patches->list.items : &whole;
    const int count = task->patches ? task->patches->list.count : 1;
    for (int i = 0; i < count; i++) {
        int rect[4];
        if (wer_intersect(patches[i].rect, within, rect))
            paint_patch(painting, bank, &patches[i], rect);
    }
}

// Moves `rect` on to the next run of a row's tiles that have that work.
static bool next_run(const uint8_t *row, int width, int work, int rect[4])
{
    for (rect[0] = rect[2]; rect[0] < width && !(row[rect[0] / WER_TILE] & work);)
        rect[0] += WER_TILE;
    for (rect[2] = rect[0]; rect[2] < width && row[rect[2] / WER_TILE] & work;)
        rect[2] = WER_MIN(rect[2] + WER_TILE, width);
    return rect[0] < width;
}

void wer_paint_strip(const struct wer_painting *painting, int strip, float *bank)
{
    const int *size = painting->draw.task->recipe.size;
    if (strip * WER_STRIP < painting->top || strip * WER_STRIP >= painting->bottom)
        return;
    int rect[4] = { 0, strip * WER_STRIP, 0, WER_MIN((strip + 1) * WER_STRIP, size[1]) };
    const uint8_t *row = painting->work + rect[1] / WER_TILE * wer_tiles_along(size[0]);
    while (next_run(row, size[0], WER_WANT_BACKGROUND, rect))
        lay_background(painting, rect);
    for (rect[2] = 0; next_run(row, size[0], WER_WANT_DRAWING, rect);)
        paint_patches(painting, bank, rect);
}

static const struct wer_shapes *find_shapes(struct wer_painter *painter, const struct wer_task *task)
{
    if (task->recipe.kind != WER_TASK_DRAW)
        return wer_shapes_filling(&painter->scratch, task->recipe.size);
    if (task->recipe.planes == WER_PLANES_DEPTH)
        return NULL;
    if (task->coverage)
        return task->coverage->prepared;
    return wer_find_shapes(&painter->compiler, &painter->scratch, task);
}

// False if there is no memory.
static bool prepare_shading(struct wer_painter *painter, struct wer_painting *painting)
{
    struct wer_flat_draw *draw = &painting->draw;
    const struct wer_task *task = draw->task;
    const struct wer_patch whole = whole_patch(task);
    if (task->recipe.kind != WER_TASK_DRAW && can_pass_on(task, &whole))
        return true;
    draw->shapes = find_shapes(painter, task);
    if (painter->scratch.failed)
        return false;
    if (!draw->shapes) {
        painting->mesh = wer_prepare_mesh(painter, task);
        return painting->mesh != NULL;
    }
    if (!wer_compile_for_shapes(painter, task, draw->shapes, &draw->fragment))
        return false;
    if (wer_is_one_shape(draw->shapes))
        return wer_blocks_prepare(&painter->scratch, draw);
    return wer_spans_prepare(&painter->scratch, draw);
}

static bool is_in_place(const struct wer_task *task)
{
    return task->sources[WER_UNDER] && task->sources[WER_UNDER]->target == task->target;
}

// The first tile that the task may change, and the one after the last.
static void find_touched_tiles(const struct wer_task *task, int range[2])
{
    const bool is_bounded = task->wanted && task->map && is_in_place(task);
    range[0] = is_bounded ? task->map->first : 0;
    range[1] = is_bounded ? task->map->end : wer_tile_count(task->recipe.size);
}

// Returns all the kinds of work that there are.
static int find_work(struct wer_painting *painting)
{
    const struct wer_task *task = painting->draw.task;
    const uint64_t *held = wer_storage_of(task->target)->tile_hashes;
    const bool has_background = task->sources[WER_UNDER] ? !is_in_place(task) : !task->recipe.hides_all;
    const int possible = (has_background ? WER_WANT_BACKGROUND : 0) |
                         (task->recipe.kind == WER_TASK_FILL ? 0 : WER_WANT_DRAWING);
    int range[2], any = 0;
    find_touched_tiles(task, range);
    for (int i = range[0]; i < range[1]; i++) {
        int work = task->wanted ? task->wanted[i] & possible : possible;
        if (work && task->wanted && held && held[i] == wer_tile_hash(task, i))
            work = 0;
        painting->work[i] = work;
        painting->busy_tiles += work != 0;
        any |= work;
    }
    const int columns = wer_tiles_along(task->recipe.size[0]);
    painting->top = range[0] / columns * WER_TILE;
    painting->bottom = WER_MIN((range[1] + columns - 1) / columns * WER_TILE, task->recipe.size[1]);
    return any;
}

// A target that comes round again often holds much of what it is next wanted for.
void wer_commit_painting(const struct wer_painting *painting)
{
    const struct wer_task *task = painting->draw.task;
    struct wer_cpu_storage *storage = wer_storage_of(task->target);
    if (!task->wanted) {
        wer_storage_forget_tiles(storage);
        return;
    }
    if (!storage->tile_hashes) {
        const size_t bytes = wer_tile_count(task->recipe.size) * sizeof(*storage->tile_hashes);
        storage->tile_hashes = malloc(bytes);
        if (!storage->tile_hashes) // they only save work
            return;
        memset(storage->tile_hashes, 0xff, bytes);
    }
    int range[2];
    find_touched_tiles(task, range);
    for (int i = range[0]; i < range[1]; i++)
        if (task->wanted[i])
            storage->tile_hashes[i] = wer_tile_hash(task, i);
}

static unsigned find_far_slots(const struct wer_painting *painting)
{
    const struct wer_flat_draw *draw = &painting->draw;
    const struct wer_task *task = draw->task;
    const int *origin = task->patches ? task->patches->origin : task->recipe.paste_at;
    const bool is_sprites_or_mesh = painting->mesh || (draw->shapes && !wer_is_one_shape(draw->shapes));
    unsigned far = 0;
    for (int slot = 0; slot < WER_SLOTS; slot++) {
        if (!task->sources[slot])
            continue;
        // A kernel loads whole vectors, which would run on into the next row from an uneven end.
        const bool lines_up =
            origin[0] == 0 && origin[1] == 0 && task->sources[slot]->recipe.size[0] % WER_RUN == 0;
        if (!lines_up || is_sprites_or_mesh || (draw->shapes && !wer_blocks_read_own_pixels(draw, slot)))
            far |= 1u << slot;
    }
    return far;
}

static bool set_up(struct wer_painter *painter, const struct wer_task *task, struct wer_painting *painting)
{
    const struct wer_recipe *recipe = &task->recipe;
    *painting = (struct wer_painting){
        .draw = { .kernels = painter->compiler.kernels,
                  .task = task,
                  .planes = { wer_level_of(task->target, 0, 0), wer_level_of(task->target, 0, 1) },
                  .halves = wer_format_is_float(wer_storage_of(task->target)->format),
                  .blend = recipe->blend,
                  .alpha = recipe->alpha },
        .work = WER_NEW(&painter->scratch, uint8_t, wer_tile_count(recipe->size)),
    };
    if (!painting->work)
        return false;
    if (recipe->planes == WER_PLANES_DEPTH)
        painting->clear[0] = WER_FARTHEST_TEXEL;
    else if (!task->sources[WER_UNDER])
        wer_pack_clear_colour(&painter->compiler, recipe, painting->clear);

    if (!(find_work(painting) & WER_WANT_DRAWING))
        return true;
    if (!prepare_shading(painter, painting))
        return false;
    const struct wer_fragment *fragment =
        painting->mesh ? &painting->mesh->fragment : &painting->draw.fragment;
    painting->bank_floats = fragment->routine.rates[WER_BY_PIXEL].floats;
    painting->early_slots = fragment->early_slots;
    painting->far_slots = find_far_slots(painting);
    return true;
}

const struct wer_painting *wer_prepare_painting(struct wer_painter *painter, const struct wer_task *task,
                                                struct wer_error *err)
{
    task->target->top_level = 0;
    if (!wer_storage_reserve(task->target, err))
        return NULL;
    struct wer_painting *painting = WER_NEW(&painter->scratch, struct wer_painting, 1);
    if (!painting || !set_up(painter, task, painting)) {
        (void)wer_fail_memory(err);
        return NULL;
    }
    return painting;
}

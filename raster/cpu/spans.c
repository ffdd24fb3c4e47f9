#include "raster/cpu/flat_draw.h"

enum { LEAST_TRIMMED_WIDTH = 48 };

// Spans whose inputs are laid out, and that wait for the batch to fill.
struct batch {
    const struct wer_flat_draw *draw;
    wer_banks banks;
    int pixels, count;
    struct {
        int x, y, length;
    } spans[WER_BATCH];
};

static struct wer_plane plane_of(const struct wer_flat_draw *draw, int shape, int index)
{
    const struct wer_shape *which = &draw->shapes->list.items[shape];
    return wer_shape_plane(draw->shapes, which, index / WER_PLANE_PARTS, which->rect);
}

// Works out the feeds of up to WER_RUN shapes.
static void feed_shapes(const struct wer_flat_draw *draw, const struct wer_routine *routine, float *bank,
                        int first, int count, struct wer_plane *out)
{
    const wer_banks banks = { routine->constants, [WER_BY_ROW] = bank };
    const struct wer_feed *own = routine->rates[WER_BY_ROW].feeds.items,
                          *feeds = routine->rates[WER_BY_PIXEL].feeds.items;
    for (int n = 0; n < count; n++) {
        struct wer_plane plane = { 0 };
        for (int i = 0; i < routine->rates[WER_BY_ROW].feeds.count; i++) {
            int part = own[i].index % WER_PLANE_PARTS;
            if (i == 0 || own[i].index / WER_PLANE_PARTS != own[i - 1].index / WER_PLANE_PARTS)
                plane = plane_of(draw, first + n, own[i].index);
            wer_register_in(banks, own[i].to)[n] = part ? plane.slopes[part - 1] : plane.value;
        }
    }
    wer_routine_run(routine, WER_BY_ROW, banks, 1);
    int feed_count = routine->rates[WER_BY_PIXEL].feeds.count;
    for (int n = 0; n < count; n++)
        for (int i = 0; i < feed_count; i++)
            *out++ = feeds[i].index == WER_NONE
                         ? (struct wer_plane){ .value = wer_register_in(banks, feeds[i].from)[n] }
                         : plane_of(draw, first + n, feeds[i].index);
}

static bool sort_into_strips(struct wer_arena *arena, struct wer_flat_draw *draw)
{
    const struct wer_shape *shapes = draw->shapes->list.items;
    int strips = (draw->task->recipe.size[1] - 1) / WER_STRIP + 1;
    int *starts = draw->strip_starts = WER_NEW(arena, int, strips + 1);
    for (int i = 0; starts && i < draw->shapes->list.count; i++)
        for (int strip = shapes[i].rect[1] / WER_STRIP; strip * WER_STRIP < shapes[i].rect[3]; strip++)
            starts[strip]++;
    for (int strip = 1; starts && strip <= strips; strip++)
        starts[strip] += starts[strip - 1];
    if (!starts || !(draw->strip_shapes = WER_NEW(arena, int, starts[strips])))
        return false;
    for (int i = draw->shapes->list.count - 1; i >= 0; i--)
        for (int strip = shapes[i].rect[1] / WER_STRIP; strip * WER_STRIP < shapes[i].rect[3]; strip++)
            draw->strip_shapes[--starts[strip]] = i;
    return true;
}

static bool is_trimmed(const struct wer_flat_draw *draw, const struct wer_shape *shape)
{
    return draw->fragment.trimmed_samples > 0 && shape->rect[2] - shape->rect[0] >= LEAST_TRIMMED_WIDTH;
}

static bool set_up_sprite(struct wer_arena *arena, const struct wer_flat_draw *draw, int index,
                          const struct wer_plane values[WER_SPRITE_VALUES], struct wer_sprite *sprite)
{
    const struct wer_shape *shape = &draw->shapes->list.items[index];
    const struct wer_sprite_shader *shader = draw->fragment.as_sprites;
    if (!wer_set_up_sprite(shader, arena, values, shape, sprite))
        return false;
    if (!is_trimmed(draw, shape))
        return true;
    // Halves round nothing away.
    const int invisible = draw->halves ? 0 : wer_find_invisible_alpha(shader, values, sprite);
    sprite->clearance = wer_map_clearance(shader->texture, invisible);
    arena->failed |= !sprite->clearance;
    return !arena->failed;
}

// NULL if the sprite kernel cannot draw some shape, or the arena has failed.
static struct wer_sprite *set_up_sprites(struct wer_arena *arena, const struct wer_flat_draw *draw)
{
    const struct wer_routine *routine = &draw->fragment.as_sprites->routine;
    const int count = draw->shapes->list.count, feed_count = routine->rates[WER_BY_PIXEL].feeds.count;
    struct wer_sprite *sprites = WER_NEW(arena, struct wer_sprite, count);
    struct wer_plane *feeds = WER_NEW(arena, struct wer_plane, WER_MIN(count, WER_RUN) * feed_count);
    float *bank = wer_new_bank(arena, routine->rates[WER_BY_ROW].floats);
    if (arena->failed)
        return NULL;
    // No instruction runs by pixel, so each result is one of the feeds.
    int feed_of[WER_SPRITE_VALUES] = { 0 };
    for (int i = 0; i < WER_SPRITE_VALUES; i++)
        while (routine->rates[WER_BY_PIXEL].feeds.items[feed_of[i]].to.offset != routine->results[i].offset)
            feed_of[i]++;

    for (int shape = 0; shape < count; shape++) {
        if (shape % WER_RUN == 0)
            feed_shapes(draw, routine, bank, shape, WER_MIN(count - shape, WER_RUN), feeds);
        struct wer_plane values[WER_SPRITE_VALUES];
        for (int i = 0; i < WER_SPRITE_VALUES; i++)
            values[i] = feeds[shape % WER_RUN * feed_count + feed_of[i]];
        if (!set_up_sprite(arena, draw, shape, values, &sprites[shape]))
            return NULL;
    }
    return sprites;
}

bool wer_spans_prepare(struct wer_arena *arena, struct wer_flat_draw *draw)
{
    if (draw->fragment.as_sprites)
        draw->sprites = set_up_sprites(arena, draw);
    if (draw->sprites)
        return sort_into_strips(arena, draw);

    const struct wer_routine *routine = &draw->fragment.routine;
    int count = draw->shapes->list.count, feed_count = routine->rates[WER_BY_PIXEL].feeds.count;
    float *bank = wer_new_bank(arena, routine->rates[WER_BY_ROW].floats);
    draw->feeds = WER_NEW(arena, struct wer_plane, (size_t)count * feed_count);
    draw->feed_offsets = WER_NEW(arena, int, feed_count);
    if (!bank || !draw->feeds || !draw->feed_offsets)
        return false;
    for (int i = 0; i < feed_count; i++)
        draw->feed_offsets[i] = routine->rates[WER_BY_PIXEL].feeds.items[i].to.offset;
    for (int first = 0; first < count; first += WER_RUN)
        feed_shapes(draw, routine, bank, first, WER_MIN(count - first, WER_RUN),
                    draw->feeds + (size_t)first * feed_count);
    return sort_into_strips(arena, draw);
}

static void flush(struct batch *batch)
{
    const struct wer_flat_draw *draw = batch->draw;
    if (batch->pixels > 0)
        wer_routine_run(&draw->fragment.routine, WER_BY_PIXEL, batch->banks,
                        (batch->pixels - 1) / WER_RUN + 1);
    for (int i = 0, done = 0; i < batch->count; done += batch->spans[i++].length) {
        struct wer_stroke stroke = wer_flat_draw_results(draw, batch->banks, 0, done, batch->spans[i].length);
        wer_flat_draw_blend(draw, &stroke, batch->spans[i].x, batch->spans[i].y);
    }
    batch->pixels = batch->count = 0;
}

static void add_span(struct batch *batch, int shape, int y, const int span[2])
{
    const struct wer_flat_draw *draw = batch->draw;
    const int *origin = draw->shapes->list.items[shape].rect,
              feed_count = draw->fragment.routine.rates[WER_BY_PIXEL].feeds.count;
    for (int x = span[0], length; x < span[1]; x += length) {
        length = WER_MIN(span[1] - x, WER_BATCH - batch->pixels);
        draw->kernels->lay_planes(batch->banks[WER_BY_PIXEL] + batch->pixels, draw->feed_offsets,
                                  draw->feeds + (size_t)shape * feed_count, feed_count,
                                  (float[]){ (float)(x - origin[0]), (float)(y - origin[1]) }, length);
        batch->spans[batch->count++] = (__typeof__(*batch->spans)){ x, y, length };
        if ((batch->pixels += length) == WER_BATCH)
            flush(batch);
    }
}

static void draw_sprite(const struct wer_flat_draw *draw, int shape, int top, int count,
                        const int (*spans)[2])
{
    const int *origin = draw->shapes->list.items[shape].rect;
    const struct wer_sprite_rows rows = {
        .spans = spans,
        .top = top,
        .count = count,
        .origin = { origin[0], origin[1] },
        .planes = { (uint32_t *)draw->planes[0].pixels,
                    draw->halves ? (uint32_t *)draw->planes[1].pixels : NULL },
        .stride = draw->planes[0].stride / (int)sizeof(uint32_t),
        .blend = draw->blend,
        .alpha = draw->alpha,
    };
    draw->kernels->draw_sprite(&draw->sprites[shape], &rows);
}

static void trim_spans(const struct wer_flat_draw *draw, int index, int top, int count, int (*spans)[2])
{
    const struct wer_shape *shape = &draw->shapes->list.items[index];
    const struct wer_fragment *fragment = &draw->fragment;
    if (!is_trimmed(draw, shape))
        return;
    struct wer_trimmer trimmer = { .samples = fragment->trimmed_samples,
                                   .texture = draw->task->sources[0]->target,
                                   .clearance =
                                       draw->sprites ? draw->sprites[index].clearance : fragment->clearance };
    for (int i = 0; i < trimmer.samples; i++) {
        for (int axis = 0; axis < 2; axis++) {
            const int port = fragment->trimmed_ports[i][axis];
            const int origin[2] = { 0, 0 };
            trimmer.coordinates[i][axis] = wer_shape_plane(draw->shapes, shape, port, origin);
            if (!wer_stays_in_texture(shape, trimmer.coordinates[i][axis], origin))
                return;
        }
    }
    wer_trimmer_start(&trimmer, draw->task->recipe.sampling[0].mipmapped);
    wer_trim_spans(&trimmer, top, count, spans);
}

static void shade_shape(struct batch *batch, int index, const int rect[4])
{
    const struct wer_flat_draw *draw = batch->draw;
    const struct wer_shape *shape = &draw->shapes->list.items[index];
    int part[4];
    if (!wer_intersect(shape->rect, rect, part))
        return;
    struct wer_outline outline = wer_shape_outline(shape);
    outline.left = part[0];
    outline.right = part[2];
    const int top = part[1], count = part[3] - part[1];
    int spans[WER_STRIP][2];
    for (int row = 0; row < count; row++)
        wer_outline_span(&outline, top + row, spans[row]);
    trim_spans(draw, index, top, count, spans);
    if (draw->sprites) {
        draw_sprite(draw, index, top, count, spans);
        return;
    }
    for (int row = 0; row < count; row++)
        add_span(batch, index, top + row, spans[row]);
}

void wer_spans_shade(const struct wer_flat_draw *draw, float *bank, const int rect[4])
{
    struct batch batch; // too large to clear
    batch.draw = draw;
    batch.banks[WER_CONSTANT] = draw->fragment.routine.constants;
    batch.banks[WER_BY_PIXEL] = bank;
    batch.pixels = batch.count = 0;
    const int *starts = draw->strip_starts + rect[1] / WER_STRIP;
    for (int i = starts[0]; i < starts[1]; i++)
        shade_shape(&batch, draw->strip_shapes[i], rect);
    flush(&batch);
}

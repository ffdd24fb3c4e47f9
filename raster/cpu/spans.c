#include "raster/cpu/canvas.h"

enum { LEAST_TRIMMED_WIDTH = 24 };

// Spans whose inputs are laid out, and that wait for the batch to fill.
struct batch {
    const struct wer_cpu_canvas *canvas;
    wer_banks banks;
    int pixels, count;
    struct {
        int x, y, length;
    } spans[WER_BATCH];
};

static struct wer_plane plane_of(const struct wer_cpu_canvas *canvas, int shape, int index)
{
    const struct wer_shape *which = &canvas->shapes->list.items[shape];
    return wer_shape_plane(canvas->shapes, which, index / WER_PLANE_PARTS, which->rect);
}

// Works out the feeds of up to WER_RUN shapes.
static void feed_shapes(const struct wer_cpu_canvas *canvas, float *bank, int first, int count)
{
    const struct wer_routine *routine = &canvas->fragment.routine;
    const wer_banks banks = { routine->constants, [WER_BY_ROW] = bank };
    const struct wer_feed *own = routine->rates[WER_BY_ROW].feeds.items,
                          *feeds = routine->rates[WER_BY_PIXEL].feeds.items;
    for (int n = 0; n < count; n++) {
        struct wer_plane plane = { 0 };
        for (int i = 0; i < routine->rates[WER_BY_ROW].feeds.count; i++) {
            int part = own[i].index % WER_PLANE_PARTS;
            if (i == 0 || own[i].index / WER_PLANE_PARTS != own[i - 1].index / WER_PLANE_PARTS)
                plane = plane_of(canvas, first + n, own[i].index);
            wer_register_in(banks, own[i].to)[n] = part ? plane.slopes[part - 1] : plane.value;
        }
    }
    wer_routine_run(routine, WER_BY_ROW, banks, 1);
    int feed_count = routine->rates[WER_BY_PIXEL].feeds.count;
    struct wer_plane *out = canvas->feeds + (size_t)first * feed_count;
    for (int n = 0; n < count; n++)
        for (int i = 0; i < feed_count; i++)
            *out++ = feeds[i].index == WER_NONE
                         ? (struct wer_plane){ .value = wer_register_in(banks, feeds[i].from)[n] }
                         : plane_of(canvas, first + n, feeds[i].index);
}

static bool sort_into_strips(struct wer_arena *arena, struct wer_cpu_canvas *canvas)
{
    const struct wer_shape *shapes = canvas->shapes->list.items;
    int strips = (canvas->step->recipe.size[1] - 1) / WER_STRIP + 1;
    int *starts = canvas->strip_starts = WER_NEW(arena, int, strips + 1);
    for (int i = 0; starts && i < canvas->shapes->list.count; i++)
        for (int strip = shapes[i].rect[1] / WER_STRIP; strip * WER_STRIP < shapes[i].rect[3]; strip++)
            starts[strip]++;
    for (int strip = 1; starts && strip <= strips; strip++)
        starts[strip] += starts[strip - 1];
    if (!starts || !(canvas->strip_shapes = WER_NEW(arena, int, starts[strips])))
        return false;
    for (int i = canvas->shapes->list.count - 1; i >= 0; i--)
        for (int strip = shapes[i].rect[1] / WER_STRIP; strip * WER_STRIP < shapes[i].rect[3]; strip++)
            canvas->strip_shapes[--starts[strip]] = i;
    return true;
}

bool wer_spans_prepare(struct wer_arena *arena, struct wer_cpu_canvas *canvas)
{
    const struct wer_routine *routine = &canvas->fragment.routine;
    int count = canvas->shapes->list.count, feed_count = routine->rates[WER_BY_PIXEL].feeds.count;
    float *bank = wer_new_bank(arena, routine->rates[WER_BY_ROW].floats);
    canvas->feeds = WER_NEW(arena, struct wer_plane, (size_t)count * feed_count);
    canvas->feed_offsets = WER_NEW(arena, int, feed_count);
    if (!bank || !canvas->feeds || !canvas->feed_offsets)
        return false;
    for (int i = 0; i < feed_count; i++)
        canvas->feed_offsets[i] = routine->rates[WER_BY_PIXEL].feeds.items[i].to.offset;
    for (int first = 0; first < count; first += WER_RUN)
        feed_shapes(canvas, bank, first, WER_MIN(count - first, WER_RUN));
    return sort_into_strips(arena, canvas);
}

static void flush(struct batch *batch)
{
    const struct wer_cpu_canvas *canvas = batch->canvas;
    if (batch->pixels > 0)
        wer_routine_run(&canvas->fragment.routine, WER_BY_PIXEL, batch->banks,
                        (batch->pixels - 1) / WER_RUN + 1);
    for (int i = 0, done = 0; i < batch->count; done += batch->spans[i++].length)
        wer_canvas_blend(canvas, wer_canvas_results(canvas, batch->banks, 0, done, batch->spans[i].length),
                         batch->spans[i].x, batch->spans[i].y);
    batch->pixels = batch->count = 0;
}

static void add_span(struct batch *batch, int shape, int y, const int span[2])
{
    const struct wer_cpu_canvas *canvas = batch->canvas;
    const int *origin = canvas->shapes->list.items[shape].rect,
              feed_count = canvas->fragment.routine.rates[WER_BY_PIXEL].feeds.count;
    for (int x = span[0], length; x < span[1]; x += length) {
        length = WER_MIN(span[1] - x, WER_BATCH - batch->pixels);
        canvas->kernels->lay_planes(batch->banks[WER_BY_PIXEL] + batch->pixels, canvas->feed_offsets,
                                    canvas->feeds + (size_t)shape * feed_count, feed_count,
                                    (float[]){ (float)(x - origin[0]), (float)(y - origin[1]) }, length);
        batch->spans[batch->count++] = (__typeof__(*batch->spans)){ x, y, length };
        if ((batch->pixels += length) == WER_BATCH)
            flush(batch);
    }
}

static struct wer_trimmer make_trimmer(const struct wer_cpu_canvas *canvas, const struct wer_shape *shape)
{
    const struct wer_fragment *fragment = &canvas->fragment;
    struct wer_trimmer trimmer = { .samples = shape->rect[2] - shape->rect[0] < LEAST_TRIMMED_WIDTH
                                                  ? 0
                                                  : fragment->trimmed_samples };
    if (trimmer.samples == 0)
        return trimmer;
    trimmer.texture = canvas->step->sources[0]->target;
    for (int i = 0; i < 2 * trimmer.samples; i++)
        trimmer.coordinates[i / 2][i % 2] =
            wer_shape_plane(canvas->shapes, shape, fragment->trimmed_ports[i / 2][i % 2], (int[]){ 0, 0 });
    wer_trimmer_start(&trimmer, canvas->step->recipe.sampling[0].mipmapped);
    return trimmer;
}

void wer_spans_shade(const struct wer_cpu_canvas *canvas, float *bank, const int rect[4])
{
    struct batch batch = { canvas, .banks = { canvas->fragment.routine.constants } };
    batch.banks[WER_BY_PIXEL] = bank;
    const int *starts = canvas->strip_starts + rect[1] / WER_STRIP;
    for (int i = starts[0]; i < starts[1]; i++) {
        const struct wer_shape *shape = &canvas->shapes->list.items[canvas->strip_shapes[i]];
        if (shape->rect[0] >= rect[2] || shape->rect[2] <= rect[0])
            continue;
        struct wer_outline outline = wer_shape_outline(shape);
        const struct wer_trimmer trimmer = make_trimmer(canvas, shape);
        for (int y = WER_MAX(shape->rect[1], rect[1]), span[2]; y < WER_MIN(shape->rect[3], rect[3]); y++) {
            wer_outline_span(&outline, y, span);
            if (trimmer.samples > 0)
                wer_trim_span(&trimmer, y, span);
            add_span(&batch, canvas->strip_shapes[i], y,
                     (int[]){ WER_MAX(span[0], rect[0]), WER_MIN(span[1], rect[2]) });
        }
    }
    flush(&batch);
}

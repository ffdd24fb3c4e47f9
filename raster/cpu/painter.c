#include "raster/cpu/painter.h"

#include "raster/cpu/canvas.h"

#include <stdlib.h>
#include <string.h>

enum { PIXELS_A_HELPER = 1 << 15 }; // fewer take less time than waking it

struct painting {
    struct wer_canvas canvas;
    uint32_t clear[2];
    float *banks[WER_MAX_WORKERS];
};

const struct wer_kernels *wer_best_kernels(void)
{
    return wer_avx512_kernels() ? wer_avx512_kernels() : wer_avx2_kernels();
}

struct wer_painter *wer_painter_create(const struct wer_kernels *kernels)
{
    struct wer_painter *painter = calloc(1, sizeof(*painter));
    if (painter) {
        painter->compiler.kernels = kernels;
        wer_crew_start(&painter->crew);
    }
    return painter;
}

void wer_painter_destroy(struct wer_painter *painter)
{
    if (!painter)
        return;
    wer_crew_dismiss(&painter->crew);
    wer_arena_free(&painter->compiler.arena);
    wer_arena_free(&painter->scratch);
    free(painter);
}

bool wer_painter_takes(const struct wer_step *step)
{
    const struct wer_recipe *recipe = &step->recipe;
    bool takes = recipe->kind != WER_STEP_PASTE && recipe->planes == WER_PLANES_COLOUR &&
                 wer_format_channels(recipe->format) == 4;
    for (int i = 0; takes && i < WER_SOURCES; i++) {
        const struct wer_step *source = step->sources[i];
        takes =
            !source || (source->recipe.planes == WER_PLANES_COLOUR && source->recipe.format <= WER_RGBA16F &&
                        !(source->target && source->target->volume));
    }
    return takes;
}

// An input whose top left lies at `origin` is copied, or blended, onto `rect`.
static void lay(const struct wer_canvas *canvas, const struct wer_step *input, const int origin[2],
                const int rect[4], bool blends)
{
    const struct wer_level from[2] = { wer_level_of(input->target, 0, 0),
                                       wer_level_of(input->target, 0, canvas->halves) };
    for (int y = rect[1]; y < rect[3]; y++) {
        struct wer_stroke stroke = { .count = rect[2] - rect[0] };
        for (int pair = 0; pair <= canvas->halves; pair++) {
            stroke.from[pair] = wer_texel_at(&from[pair], rect[0] - origin[0], y - origin[1]);
            if (!blends)
                memcpy(wer_texel_at(&canvas->planes[pair], rect[0], y), stroke.from[pair],
                       stroke.count * sizeof(uint32_t));
        }
        if (blends)
            wer_canvas_blend(canvas, stroke, rect[0], y);
    }
}

WER_VECTORISED static void fill(uint32_t *row, uint32_t texel, int count)
{
    for (int x = 0; x < count; x++)
        row[x] = texel;
}

static void lay_background(const struct painting *painting, const int rect[4])
{
    const struct wer_canvas *canvas = &painting->canvas;
    const struct wer_step *step = canvas->step, *under = step->sources[WER_UNDER];
    if (under && under->target != step->target)
        lay(canvas, under, (int[]){ 0, 0 }, rect, false);
    for (int y = rect[1]; !under && !step->recipe.hides_all && y < rect[3]; y++)
        for (int pair = 0; pair <= canvas->halves; pair++)
            fill(wer_texel_at(&canvas->planes[pair], rect[0], y), painting->clear[pair], rect[2] - rect[0]);
}

static void paint_patch(const struct wer_canvas *canvas, float *bank, struct wer_patch patch,
                        const int within[4])
{
    const struct wer_step *step = canvas->step, *input = step->sources[patch.slot];
    for (int axis = 0; axis < 2; axis++) {
        patch.rect[axis] = WER_MAX(patch.rect[axis], within[axis]);
        patch.rect[2 + axis] = WER_MIN(patch.rect[2 + axis], within[2 + axis]);
        if (patch.rect[axis] >= patch.rect[2 + axis])
            return;
    }
    if (patch.action != WER_ACTION_SHADE && input->recipe.format == step->recipe.format)
        lay(canvas, input, step->patches ? step->patches->origin : (int[]){ 0, 0 }, patch.rect,
            patch.action == WER_ACTION_SHOW);
    else
        (wer_is_one_shape(canvas->shapes) ? wer_blocks_shade : wer_spans_shade)(canvas, bank, patch.rect);
}

static void paint_rect(const struct painting *painting, float *bank, const int rect[4])
{
    const struct wer_canvas *canvas = &painting->canvas;
    const struct wer_step *step = canvas->step;
    const struct wer_patch whole = { { 0, 0, step->recipe.size[0], step->recipe.size[1] },
                                     step->recipe.kind == WER_STEP_OVERLAY ? WER_ACTION_SHOW
                                                                           : WER_ACTION_SHADE,
                                     0 };
    lay_background(painting, rect);
    for (int i = 0; canvas->shapes && i < (step->patches ? step->patches->list.count : 1); i++)
        paint_patch(canvas, bank, step->patches ? step->patches->list.items[i] : whole, rect);
}

static void paint_strip(void *user, int strip, int worker)
{
    const struct painting *painting = user;
    const struct wer_step *step = painting->canvas.step;
    int rect[4] = { 0, strip * WER_STRIP, step->recipe.size[0],
                    WER_MIN((strip + 1) * WER_STRIP, step->recipe.size[1]) };
    paint_rect(painting, painting->banks[worker], rect);
}

// The kernels round it as they would a shader's colour.
static void pack_clear_colour(struct wer_cpu_compiler *compiler, struct painting *painting)
{
    struct wer_code *code = &compiler->code;
    int colour[4];
    wer_code_start(code, compiler->kernels);
    for (int c = 0; c < 4; c++)
        colour[c] = wer_code_constant(code, painting->canvas.step->recipe.clear[c]);
    for (int pair = 0; pair < 2; pair++)
        memcpy(&painting->clear[pair],
               &code->nodes[wer_pack_colour(code, colour, painting->canvas.halves, pair)].number,
               sizeof(uint32_t));
}

static bool prepare_shading(struct wer_painter *painter, struct wer_canvas *canvas)
{
    const struct wer_step *step = canvas->step;
    struct wer_arena *arena = &painter->scratch;
    canvas->shapes = step->recipe.kind == WER_STEP_DRAW ? wer_find_shapes(&painter->compiler, arena, step)
                                                        : wer_shapes_filling(arena, step->recipe.size);
    return canvas->shapes &&
           wer_compile_fragment(&painter->compiler, arena, step, canvas->shapes, &canvas->fragment) &&
           (wer_is_one_shape(canvas->shapes) ? wer_blocks_prepare : wer_spans_prepare)(arena, canvas);
}

static int count_helpers(const struct wer_painter *painter, const struct wer_canvas *canvas)
{
    const struct wer_step *step = canvas->step, *under = step->sources[WER_UNDER];
    int64_t pixels = under && under->target == step->target ? 0 : step->recipe.size[0] * step->recipe.size[1];
    for (int i = 0; canvas->shapes && i < canvas->shapes->list.count; i++) {
        const int *rect = canvas->shapes->list.items[i].rect;
        pixels += (rect[2] - rect[0] + WER_RUN) * (rect[3] - rect[1]);
    }
    return (int)WER_MIN(pixels / PIXELS_A_HELPER, painter->crew.size - 1);
}

bool wer_paint_step(struct wer_painter *painter, const struct wer_step *step, bool *painted,
                    struct wer_error *err)
{
    struct painting painting = { .canvas = { painter->compiler.kernels, step,
                                             .halves = wer_format_is_float(step->recipe.format) } };
    struct wer_canvas *canvas = &painting.canvas;
    for (int pair = 0; pair <= canvas->halves; pair++)
        canvas->planes[pair] = wer_level_of(step->target, 0, pair);
    canvas->planes[1] = canvas->planes[canvas->halves];
    wer_arena_reset(&painter->scratch);
    pack_clear_colour(&painter->compiler, &painting);
    *painted = step->recipe.kind == WER_STEP_FILL || prepare_shading(painter, canvas);
    int helpers = *painted ? count_helpers(painter, canvas) : 0;
    for (int i = 0; *painted && i <= helpers; i++)
        painting.banks[i] =
            wer_new_bank(&painter->scratch, canvas->fragment.routine.rates[WER_BY_PIXEL].floats);
    if (painter->scratch.failed)
        return wer_fail_memory(err);
    if (*painted)
        wer_crew_run(&painter->crew, paint_strip, &painting, (step->recipe.size[1] - 1) / WER_STRIP + 1,
                     helpers);
    return true;
}

#include "raster/cpu/flat_draw.h"

#include <string.h>

static float *bank_at(const struct wer_flat_draw *draw, enum wer_rate rate, int position)
{
    int first = draw->shapes->list.items->rect[rate == WER_BY_ROW] / WER_RUN;
    return draw->tables[rate] +
           (size_t)(position / WER_RUN - first) * draw->fragment.routine.rates[rate].floats;
}

bool wer_blocks_prepare(struct wer_arena *arena, struct wer_flat_draw *draw)
{
    const struct wer_routine *routine = &draw->fragment.routine;
    const int *rect = draw->shapes->list.items->rect;
    for (int axis = 0; axis < 2; axis++) {
        enum wer_rate rate = WER_BY_COLUMN + axis;
        size_t banks_needed = (rect[2 + axis] - rect[axis]) / WER_RUN + 2;
        if (!(draw->tables[rate] = wer_new_bank(arena, banks_needed * routine->rates[rate].floats)))
            return false;
        for (int start = rect[axis] / WER_RUN * WER_RUN; start < rect[2 + axis]; start += WER_RUN) {
            wer_banks banks = { routine->constants };
            banks[rate] = bank_at(draw, rate, start);
            for (int i = 0; routine->rates[rate].feeds.count > 0 && i < WER_RUN; i++)
                wer_register_in(banks, routine->rates[rate].feeds.items->to)[i] = (float)(start + i);
            wer_routine_run(routine, rate, banks, 1);
        }
    }
    return true;
}

static bool samples_own_pixel(const struct wer_flat_draw *draw, const struct wer_instruction *sample)
{
    if (sample->kernel != draw->kernels->operations[WER_OP_SAMPLE_GRID])
        return false;
    const int *rect = draw->shapes->list.items->rect;
    for (int axis = 0; axis < 2; axis++) {
        for (int at = rect[axis]; at < rect[2 + axis]; at++) {
            const float *bank = bank_at(draw, WER_BY_COLUMN + axis, at);
            int32_t position;
            memcpy(&position, bank + sample->in[axis].offset + at % WER_RUN, sizeof(position));
            if (position != at * 256)
                return false;
        }
    }
    return true;
}

bool wer_blocks_read_own_pixels(const struct wer_flat_draw *draw, int slot)
{
    const struct wer_routine *routine = &draw->fragment.routine;
    const struct wer_cpu_storage *storage = wer_storage_of(draw->task->sources[slot]->target);
    for (int i = 0; i < routine->samples.count; i++) {
        const struct wer_instruction *sample = &routine->samples.items[i];
        const struct wer_sampler *sampler = sample->data;
        const bool reads_slot =
            (uintptr_t)sampler->levels[0].pixels - (uintptr_t)storage->pixels < storage->capacity;
        if (reads_slot && !samples_own_pixel(draw, sample))
            return false;
    }
    return true;
}

static void shade_rows(const struct wer_flat_draw *draw, float *bank, const struct wer_outline *outline,
                       int top, int rows)
{
    int spans[WER_ROWS][2], left = outline->right, right = outline->left;
    int inner_left = outline->left, inner_right = outline->right; // of what every row covers
    for (int row = 0; row < rows; row++) {
        wer_outline_span(outline, top + row, spans[row]);
        inner_left = WER_MAX(inner_left, spans[row][0]);
        inner_right = WER_MIN(inner_right, spans[row][1]);
        if (spans[row][0] < spans[row][1]) {
            left = WER_MIN(left, spans[row][0]);
            right = WER_MAX(right, spans[row][1]);
        }
    }
    for (int x = left / WER_RUN * WER_RUN; left < right && x < right; x += WER_RUN) {
        const wer_banks banks = { draw->fragment.routine.constants, bank_at(draw, WER_BY_COLUMN, x),
                                  bank_at(draw, WER_BY_ROW, top) + top % WER_RUN, bank };
        wer_routine_run(&draw->fragment.routine, WER_BY_PIXEL, banks, rows);
        if (x >= inner_left && x + WER_RUN <= inner_right) {
            struct wer_stroke block = wer_flat_draw_results(draw, banks, 0, 0, WER_RUN);
            block.more_rows = rows - 1;
            block.from_stride = block.kept_stride = WER_RUN;
            wer_flat_draw_blend(draw, &block, x, top);
            continue;
        }
        for (int row = 0; row < rows; row++) {
            int from = WER_MAX(spans[row][0], x), to = WER_MIN(spans[row][1], x + WER_RUN);
            if (from >= to)
                continue;
            struct wer_stroke stroke = wer_flat_draw_results(draw, banks, row, from - x, to - from);
            wer_flat_draw_blend(draw, &stroke, from, top + row);
        }
    }
}

void wer_blocks_shade(const struct wer_flat_draw *draw, float *bank, const int rect[4])
{
    const struct wer_shape *shape = draw->shapes->list.items;
    struct wer_outline outline = wer_shape_outline(shape);
    outline.left = WER_MAX(outline.left, rect[0]);
    outline.right = WER_MIN(outline.right, rect[2]);
    int bottom = WER_MIN(rect[3], shape->rect[3]);
    for (int top = WER_MAX(rect[1], shape->rect[1]); outline.left < outline.right && top < bottom;
         top += WER_ROWS)
        shade_rows(draw, bank, &outline, top, WER_MIN(bottom - top, WER_ROWS));
}

#include "raster/cpu/mips.h"

#include "raster/cpu/sampler.h"

#include <stdalign.h>
#include <string.h>

// The kernels give 32 bits for each texel, however few of them the format has.
static void store_texels(uint8_t *to, const float *texels, int count, int bytes)
{
    if (bytes == sizeof(*texels)) {
        memcpy(to, texels, count * sizeof(*texels));
        return;
    }
    for (int x = 0; x < count; x++)
        for (int c = 0; c < bytes; c++)
            *to++ = ((const uint8_t *)&texels[x])[c];
}

static void reduce(const struct wer_kernels *kernels, const struct wer_sampler *finer,
                   const struct wer_level *to)
{
    alignas(WER_WIDEST * sizeof(float)) float x[WER_RUN], y[WER_RUN], texels[WER_BATCH];
    const wer_banks banks = { [WER_BY_COLUMN] = x, [WER_BY_ROW] = y, [WER_BY_PIXEL] = texels };
    const struct wer_register by_column = { .bank = WER_BY_COLUMN }, by_row = { .bank = WER_BY_ROW };
    const struct wer_instruction across = { .out = by_column, .in = { by_column }, .data = finer };
    const struct wer_instruction down = { .out = by_row, .in = { by_row }, .data = finer };
    const struct wer_instruction sample = { .out.bank = WER_BY_PIXEL,
                                            .in = { by_column, by_row },
                                            .data = finer };
    for (int top = 0; top < to->size[1]; top += WER_ROWS) {
        int rows = WER_MIN(to->size[1] - top, WER_ROWS);
        for (int i = 0; i < WER_RUN; i++)
            y[i] = ((float)(top + i) + 0.5f) / (float)to->size[1];
        kernels->operations[WER_OP_LOCATE_Y](&down, banks, 1);
        for (int left = 0; left < to->size[0]; left += WER_RUN) {
            for (int i = 0; i < WER_RUN; i++)
                x[i] = ((float)(left + i) + 0.5f) / (float)to->size[0];
            kernels->operations[WER_OP_LOCATE_X](&across, banks, 1);
            kernels->operations[WER_OP_SAMPLE_GRID](&sample, banks, rows);
            for (int row = 0; row < rows; row++)
                store_texels(to->pixels + (size_t)(top + row) * to->stride + left * finer->texel_bytes,
                             texels + row * WER_RUN, WER_MIN(to->size[0] - left, WER_RUN),
                             finer->texel_bytes);
        }
    }
}

bool wer_paint_mips(const struct wer_kernels *kernels, struct wer_target *target, struct wer_error *err)
{
    if (!wer_storage_reserve(target, err))
        return false;
    int pairs = wer_format_is_float(target->format) ? 2 : 1;
    for (int pair = 0; pair < pairs; pair++) {
        struct wer_sampler finer = wer_sampler_of(target, (struct wer_sampling){ 0 }, pair);
        for (int level = 1; level <= target->top_level; level++) {
            const struct wer_level coarser = wer_level_of(target, level, pair);
            reduce(kernels, &finer, &coarser);
            finer.levels[0] = coarser;
        }
    }
    return true;
}

#include "raster/proof/ranges.h"

#include <string.h>
#include <xxhash.h>

enum { IMAGE_CELL_SIDE = 16 };

static const struct wer_cell empty = { { 255, 255, 255, 255 }, { 0 } };

static void widen(struct wer_cell *cell, const struct wer_cell *other)
{
    for (int c = 0; c < 4; c++) {
        cell->low[c] = WER_MIN(cell->low[c], other->low[c]);
        cell->high[c] = WER_MAX(cell->high[c], other->high[c]);
    }
}

struct wer_ranges *wer_ranges_create(struct wer_arena *arena, const int size[2], int cell_side)
{
    struct wer_ranges *ranges = WER_NEW(arena, struct wer_ranges, 1);
    if (!ranges)
        return NULL;
    *ranges = (struct wer_ranges){ { size[0], size[1] },
                                   cell_side,
                                   (size[0] - 1) / cell_side + 1,
                                   (size[1] - 1) / cell_side + 1,
                                   .whole = empty };
    ranges->cells = WER_NEW(arena, struct wer_cell, (size_t)ranges->columns * ranges->rows);
    return ranges->cells ? ranges : NULL;
}

void wer_ranges_seal(struct wer_ranges *ranges)
{
    size_t count = (size_t)ranges->columns * ranges->rows;
    for (size_t i = 0; i < count; i++)
        widen(&ranges->whole, &ranges->cells[i]);
    ranges->hash = XXH3_64bits_withSeed(ranges->cells, count * sizeof(*ranges->cells),
                                        XXH3_64bits(ranges, offsetof(struct wer_ranges, cells)));
}

WER_VECTORISED static void widen_row(uint8_t *restrict low, uint8_t *restrict high,
                                     const uint8_t *restrict row, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        low[i] = WER_MIN(low[i], row[i]);
        high[i] = WER_MAX(high[i], row[i]);
    }
}

const struct wer_ranges *wer_ranges_of_image(struct wer_arena *arena, const struct wer_image *image,
                                             const int size[2])
{
    size_t channels = wer_format_channels(image->format), count = size[0] * channels;
    struct wer_ranges *ranges =
        wer_format_is_float(image->format) ? NULL : wer_ranges_create(arena, size, IMAGE_CELL_SIDE);
    uint8_t *low = WER_NEW(arena, uint8_t, 2 * count), *high = low + count;
    if (!ranges || !low)
        return NULL;
    struct wer_cell *cell = ranges->cells;
    for (int top = 0; top < size[1]; top += IMAGE_CELL_SIDE) {
        memset(low, 255, count);
        memset(high, 0, count);
        for (size_t y = top; y < (size_t)WER_MIN(top + IMAGE_CELL_SIDE, size[1]); y++)
            widen_row(low, high, image->pixels + y * image->width * channels, count);
        for (int left = 0; left < size[0]; left += IMAGE_CELL_SIDE, cell++) {
            *cell = empty;
            for (size_t x = left; x < (size_t)WER_MIN(left + IMAGE_CELL_SIDE, size[0]); x++) {
                struct wer_cell column = { { 0, 0, 0, 255 }, { 0, 0, 0, 255 } };
                memcpy(column.low, low + x * channels, channels);
                memcpy(column.high, high + x * channels, channels);
                widen(cell, &column);
            }
        }
    }
    wer_ranges_seal(ranges);
    return ranges;
}

void wer_find_texels(const int size[2], const struct wer_bound uv[2], bool repeat, int first[2], int last[2])
{
    for (int axis = 0; axis < 2; axis++) {
        // A texel has a share only if the sample is less than a whole one from its centre.
        double side = size[axis], low = floor(uv[axis].range.low * side - 0.499),
               high = ceil(uv[axis].range.high * side - 0.501);
        bool wraps = !wer_is_bounded(uv[axis]) || (repeat && (low < 0 || high >= side));
        first[axis] = wraps ? 0 : (int)WER_CLAMP(low, 0, side - 1);
        last[axis] = (int)(wraps ? side - 1 : WER_CLAMP(high, 0, side - 1));
    }
}

struct wer_cell wer_ranges_sample(const struct wer_ranges *ranges, const struct wer_bound uv[2], bool repeat)
{
    int first[2], last[2];
    wer_find_texels(ranges->size, uv, repeat, first, last);
    for (int axis = 0; axis < 2; axis++) {
        first[axis] /= ranges->cell_side;
        last[axis] /= ranges->cell_side;
    }
    if (4 * (last[0] - first[0]) * (last[1] - first[1]) > ranges->columns * ranges->rows)
        return ranges->whole;
    struct wer_cell result = empty;
    for (int row = first[1]; row <= last[1]; row++)
        for (int column = first[0]; column <= last[0]; column++)
            widen(&result, &ranges->cells[row * ranges->columns + column]);
    return result;
}

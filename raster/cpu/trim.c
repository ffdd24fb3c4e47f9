#include "raster/cpu/trim.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CELL = 4, FAR = 254 };
enum { BAND = 4 };          // rows that are trimmed as one
enum { LEAST_STRIDE = 10 }; // pixels. A shorter one costs more than it saves

static int cells_along(int texels)
{
    return (texels - 1) / CELL + 1;
}

// Lowers each cell to one more than the least of the three beside it in another row.
WER_VECTORISED static void follow_row(uint8_t *restrict row, const uint8_t *restrict other, int columns)
{
    for (int x = 1; x < columns - 1; x++) {
        const uint8_t nearest = WER_MIN(WER_MIN(other[x - 1], other[x]), other[x + 1]);
        row[x] = WER_MIN(row[x], (uint8_t)(nearest + 1));
    }
    for (int end = 0; end < 2; end++) {
        const int x = end * (columns - 1);
        const int nearest =
            WER_MIN(WER_MIN(other[(x + columns - 1) % columns], other[x]), other[(x + 1) % columns]);
        row[x] = WER_MIN(row[x], nearest + 1);
    }
}

// One sweep of a distance transform. It goes round the edges, as a texture that repeats does.
static void sweep(uint8_t *map, int columns, int rows, int direction)
{
    for (int n = 0, y = direction > 0 ? 0 : rows - 1; n < rows; n++, y += direction) {
        uint8_t *row = map + (size_t)y * columns;
        if (rows > 1)
            follow_row(row, map + (size_t)((y - direction + rows) % rows) * columns, columns);
        int last = row[direction > 0 ? columns - 1 : 0];
        for (int m = 0, x = direction > 0 ? 0 : columns - 1; m < columns; m++, x += direction) {
            last = WER_MIN(row[x], last + 1);
            row[x] = (uint8_t)last;
        }
    }
}

WER_VECTORISED static void raise_to_row(uint8_t *restrict peaks, const uint8_t *restrict row, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        peaks[i] = WER_MAX(peaks[i], row[i]);
}

// The greatest value of the last channel in each cell. NULL if there is no memory.
static const uint8_t *find_peaks(const struct wer_target *texture)
{
    struct wer_cpu_storage *storage = wer_storage_of(texture);
    if (storage->peaks)
        return storage->peaks;
    const struct wer_level texels = wer_level_of(texture, 0, 0);
    const size_t columns = cells_along(texture->size[0]), bytes = wer_format_channels(texture->format);
    uint8_t *peaks = WER_NEW(&storage->derived, uint8_t, columns * cells_along(texture->size[1]));
    uint8_t *band = WER_NEW(&storage->derived, uint8_t, texels.stride);
    if (!peaks || !band)
        return NULL;
    for (int top = 0; top < texture->size[1]; top += CELL) {
        memset(band, 0, texels.stride);
        for (int y = top; y < WER_MIN(top + CELL, texture->size[1]); y++)
            raise_to_row(band, texels.pixels + (size_t)y * texels.stride, texels.stride);
        uint8_t *cells = peaks + top / CELL * columns;
        for (size_t x = 0; x < (size_t)texture->size[0]; x++)
            cells[x / CELL] = WER_MAX(cells[x / CELL], band[(x + 1) * bytes - 1]);
    }
    storage->peaks = peaks;
    return peaks;
}

const uint8_t *wer_map_clearance(const struct wer_target *texture, int invisible)
{
    // There are few maps, each for the greatest value that counts as clear in it.
    static const int limits[WER_CLEARANCES] = { 0, 3, 7, 15, 31 };
    int which = WER_CLEARANCES - 1;
    while (which > 0 && limits[which] > invisible)
        which--;
    struct wer_cpu_storage *storage = wer_storage_of(texture);
    if (storage->clearances[which])
        return storage->clearances[which];

    const int columns = cells_along(texture->size[0]), rows = cells_along(texture->size[1]);
    const uint8_t *peaks = find_peaks(texture);
    uint8_t *map = WER_NEW(&storage->derived, uint8_t, (size_t)columns * rows);
    if (!peaks || !map)
        return NULL;
    for (size_t i = 0; i < (size_t)columns * rows; i++)
        map[i] = peaks[i] > limits[which] ? 0 : FAR;
    for (int i = 0; i < 4; i++)
        sweep(map, columns, rows, i % 2 ? -1 : 1);
    storage->clearances[which] = map;
    return map;
}

void wer_trimmer_start(struct wer_trimmer *trimmer, bool mipmapped)
{
    float steepest = 1e-6f, steepest_down = 0, squares[2] = { 0 };
    for (int i = 0; i < 2 * trimmer->samples; i++) {
        struct wer_plane *plane = &trimmer->coordinates[i / 2][i % 2];
        float side = (float)trimmer->texture->size[i % 2];
        *plane =
            (struct wer_plane){ plane->value * side, { plane->slopes[0] * side, plane->slopes[1] * side } };
        steepest = fmaxf(steepest, fabsf(plane->slopes[0]));
        steepest_down = fmaxf(steepest_down, fabsf(plane->slopes[1]));
        for (int axis = 0; axis < 2; axis++)
            squares[axis] = fmaxf(squares[axis], 2 * plane->slopes[axis] * plane->slopes[axis]);
    }
    // The coarser of two levels has texels of up to twice a pixel, and a sample reaches one and a half.
    trimmer->margin = fmaxf(mipmapped ? 3 * sqrtf(fmaxf(squares[0], squares[1])) : 0, 1);
    trimmer->margin += steepest_down * (BAND - 1) / 2;
    trimmer->pixels_a_texel = 1 / steepest;
}

// How many columns of a band, from this one in either direction, are surely clear. Its middle may lie beside
// the shape, and so outside the texture; the nearest texel is then no further from any that the shape shows.
static int find_stride(const struct wer_trimmer *trimmer, int x, float y)
{
    const int *size = trimmer->texture->size;
    int least = FAR;
    for (int i = 0; i < trimmer->samples; i++) {
        unsigned cell[2];
        for (int axis = 0; axis < 2; axis++) {
            const struct wer_plane *plane = &trimmer->coordinates[i][axis];
            const float texel = plane->value + plane->slopes[1] * y + plane->slopes[0] * (float)x;
            cell[axis] = (unsigned)(texel > 0 ? WER_MIN(texel, (float)size[axis] - 1) : 0) / CELL;
        }
        least = WER_MIN(least, trimmer->clearance[cell[1] * cells_along(size[0]) + cell[0]]);
    }
    float pixels = ((float)((least - 1) * CELL) - trimmer->margin) * trimmer->pixels_a_texel;
    return pixels > 0 ? (int)WER_MIN(pixels, (float)WER_MAX_SIDE) : 0;
}

static void trim_band(const struct wer_trimmer *trimmer, int top, int count, int (*spans)[2])
{
    int left = WER_MAX_SIDE, right = 0;
    for (int row = 0; row < count; row++) {
        left = WER_MIN(left, spans[row][0]);
        right = WER_MAX(right, spans[row][1]);
    }
    // Both ends move at once, so that neither waits for its own last step.
    const float middle = (float)top + (float)(count - 1) / 2;
    for (int longest = LEAST_STRIDE; longest >= LEAST_STRIDE && left < right;) {
        const int strides[2] = { find_stride(trimmer, left, middle),
                                 find_stride(trimmer, right - 1, middle) };
        left += strides[0];
        right -= strides[1];
        longest = WER_MAX(strides[0], strides[1]);
    }
    for (int row = 0; row < count; row++) {
        spans[row][0] = WER_MAX(spans[row][0], left);
        spans[row][1] = WER_MIN(spans[row][1], right);
    }
}

void wer_trim_spans(const struct wer_trimmer *trimmer, int top, int count, int (*spans)[2])
{
    for (int row = 0; row < count; row += BAND)
        trim_band(trimmer, top + row, WER_MIN(count - row, BAND), spans + row);
}

#include "raster/cpu/sheets.h"

#include <math.h>
#include <stdlib.h>

enum { LEAST_PIXELS_A_QUAD = 3 };
enum { QUAD = 1 << 16 }; // a tap's unit of length

// Whether the second tap is the first, moved by whole quads. Their planes were rounded on different ways.
static bool find_shift(const struct wer_sprite_tap taps[2], int shift[2])
{
    if (taps[0].quads != taps[1].quads)
        return false;
    for (int axis = 0; axis < 2; axis++) {
        const int32_t distance = (int32_t)(taps[1].start[axis] - taps[0].start[axis]);
        shift[axis] = (int)rint((double)distance / QUAD);
        if (llabs(distance - (int64_t)shift[axis] * QUAD) > QUAD / 256 ||
            llabs((int32_t)(taps[1].across[axis] - taps[0].across[axis])) > 1 ||
            llabs((int32_t)(taps[1].down[axis] - taps[0].down[axis])) > 1)
            return false;
    }
    return true;
}

// The quads that the first tap reads, of those that the second has too: left, top, right, bottom.
static void find_frame(const struct wer_sprite_tap *tap, const struct wer_shape *shape, const int shift[2],
                       int frame[4])
{
    const int size[2] = { (int)tap->columns, (int)((tap->last + 1) / tap->columns) };
    for (int axis = 0; axis < 2; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (int i = 0; i < 4; i++) {
            const double x = shape->corners[i][0] - ((float)shape->rect[0] + 0.5f);
            const double y = shape->corners[i][1] - ((float)shape->rect[1] + 0.5f);
            const double at =
                (int32_t)tap->start[axis] + x * (int32_t)tap->across[axis] + y * (int32_t)tap->down[axis];
            low = fmin(low, at / QUAD);
            high = fmax(high, at / QUAD);
        }
        const int first = WER_MAX(-shift[axis], 0), end = size[axis] - WER_MAX(shift[axis], 0);
        frame[axis] = (int)fmin(fmax(low - 0.25, first), size[axis]);
        frame[2 + axis] = (int)fmax(fmin(high + 1.25, end), 0);
    }
}

// `weight` is the second's, in 256ths.
WER_VECTORISED static void mix_bytes(uint8_t *restrict out, const uint8_t *first, const uint8_t *second,
                                     size_t count, uint16_t weight)
{
    for (size_t i = 0; i < count; i++)
        out[i] = (uint16_t)(first[i] * (256 - weight) + second[i] * weight + 128) >> 8;
}

bool wer_mix_frames(struct wer_arena *arena, const struct wer_shape *shape, struct wer_sprite *sprite)
{
    struct wer_sprite_tap *taps = sprite->taps;
    int shift[2], frame[4];
    if (sprite->tap_count != 2 || !find_shift(taps, shift))
        return true;
    find_frame(&taps[0], shape, shift, frame);
    const int columns = frame[2] - frame[0], rows = frame[3] - frame[1];
    const int pixels = (shape->rect[2] - shape->rect[0]) * (shape->rect[3] - shape->rect[1]);
    const float share = taps[1].weight / (taps[0].weight + taps[1].weight);
    if (columns <= 0 || rows <= 0 || pixels < LEAST_PIXELS_A_QUAD * columns * rows ||
        !(share >= 0 && share <= 1))
        return true;

    const size_t quad_bytes = sprite->words * sizeof(uint32_t), stride = taps[0].columns * quad_bytes;
    uint8_t *mixed = wer_arena_alloc(arena, (size_t)columns * rows, quad_bytes);
    if (!mixed)
        return false;
    const uint8_t *first = taps[0].quads + frame[1] * stride + frame[0] * quad_bytes;
    const uint8_t *second =
        taps[0].quads + (frame[1] + shift[1]) * stride + (frame[0] + shift[0]) * quad_bytes;
    for (size_t row = 0; row < (size_t)rows; row++)
        mix_bytes(mixed + row * columns * quad_bytes, first + row * stride, second + row * stride,
                  columns * quad_bytes, (uint16_t)rintf(share * 256));

    taps[0].quads = mixed;
    taps[0].columns = columns;
    taps[0].last = columns * rows - 1;
    taps[0].weight += taps[1].weight;
    for (int axis = 0; axis < 2; axis++)
        taps[0].start[axis] -= (uint32_t)frame[axis] * QUAD;
    sprite->tap_count = 1;
    return true;
}

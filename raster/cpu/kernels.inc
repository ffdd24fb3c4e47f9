// What the kernels share, and the table of them all.

INLINE int row_step(const struct wer_instruction *instruction, int operand)
{
    return instruction->in[operand].bank == WER_BY_PIXEL ? WER_RUN : 0;
}

// A kernel that gives `result`, an expression in the operands a, b, c and d, for each lane.
#define EACH_LANE(name, result)                                                                            \
    KERNEL void run_##name(const struct wer_instruction *instruction, const wer_banks banks, int rows)     \
    {                                                                                                      \
        const struct wer_instruction it = *instruction;                                                    \
        const float *first = wer_register_in(banks, it.in[0]), *second = wer_register_in(banks, it.in[1]), \
                    *third = wer_register_in(banks, it.in[2]), *fourth = wer_register_in(banks, it.in[3]); \
        for (float *out = wer_register_in(banks, it.out); rows > 0; rows--, out += WER_RUN) {              \
            for (int x = 0; x < WER_RUN; x += LANES) {                                                     \
                __attribute__((unused)) floats a = load(first + x), b = load(second + x),                  \
                                               c = load(third + x), d = load(fourth + x);                  \
                store_ints(out + x, (ints)(result));                                                       \
            }                                                                                              \
            first += row_step(&it, 0), second += row_step(&it, 1);                                         \
            third += row_step(&it, 2), fourth += row_step(&it, 3);                                         \
        }                                                                                                  \
    }

#include "raster/cpu/blending.inc"
#include "raster/cpu/filtering.inc"

#include "raster/cpu/grid.inc"
#include "raster/cpu/sampling.inc"
#include "raster/cpu/scan.inc"
#include "raster/cpu/shadow.inc"

#include "raster/cpu/arithmetic.inc"
#include "raster/cpu/sprite.inc"
#include "raster/cpu/taps.inc"

KERNEL void run_SPREAD(const struct wer_instruction *instruction, const wer_banks banks, int rows)
{
    const float *values = wer_register_in(banks, instruction->in[0]);
    float *out = wer_register_in(banks, instruction->out);
    for (int row = 0; row < rows; row++) {
        ints value = (ints)all(values[row]);
        for (int x = 0; x < WER_RUN; x += LANES)
            store_ints(out + row * WER_RUN + x, value);
    }
}

KERNEL void lay_planes(float *bank, const int *offsets, const struct wer_plane *planes, int count,
                       const float at[2], int length)
{
    const float left = at[0], top = at[1];
    for (int i = 0; i < count; i++) {
        const struct wer_plane plane = planes[i];
        float *out = bank + offsets[i];
        if (plane.slopes[0] == 0 && plane.slopes[1] == 0) { // it may be a texel, which no sum must touch
            for (int done = 0; done < length; done += LANES)
                store_ints(out + done, (ints)all(plane.value));
            continue;
        }
        floats start = all(plane.value + plane.slopes[1] * top), x = to_floats(lane_numbers()) + left;
        for (int done = 0; done < length; done += LANES, x += LANES)
            store_ints(out + done, (ints)multiply_add(x, all(plane.slopes[0]), start));
    }
}

#define KERNEL_NAME(name) run_##name,
static const struct wer_kernels kernels = {
    .name = SET_NAME,
    .operations = { WER_OPERATIONS(KERNEL_NAME) },
    .blend = { blend_bytes, blend_halves },
    .lay_planes = lay_planes,
    .draw_sprite = draw_sprite,
    .triangles = { .scan = scan_triangle,
                   .interpolate = interpolate,
                   .split = split_pixels,
                   .resolve = { resolve_bytes, resolve_halves } },
};

// The loops that touch pixels. Each does one operation on a batch of up to WER_ROWS rows of WER_RUN numbers,
// which stays in the first-level cache.
//
// They are written once, in the .inc files, and built for each instruction set. Every set gives the same
// bits. Filtering and blending round as llvmpipe does.
#pragma once

#include "core/engine/frame.h"
#include "raster/cpu/operations.h"
#include "raster/cpu/scan.h"
#include "raster/cpu/sprite.h"
#include "werender/render.h"

enum { WER_RUN = 64, WER_ROWS = 8, WER_BATCH = WER_RUN * WER_ROWS };
enum { WER_WIDEST = 16 };                       // floats in a vector
enum { WER_OVERREAD = 2 * WER_WIDEST * 4 };     // bytes that may be read past the end of a picture
enum { WER_REGISTER = WER_BATCH + WER_WIDEST }; // floats from one register of pixels to the next
enum { WER_LEVELS = 16 };

struct wer_level {
    uint8_t *pixels;
    int size[2], stride;
};

// A picture of halves is read as two of these: red and green, and then blue and alpha.
struct wer_sampler {
    struct wer_level levels[WER_LEVELS];
    uint32_t level_offsets[WER_LEVELS]; // of their pixels, from the first's
    int level_count, texel_bytes;
    bool halves, nearest, repeat;

    // For SAMPLE_QUADS: every level's, which `level_offsets` then count from, and which byte they give.
    const uint8_t *quads;
    int channel;
};

// Each rate has a bank of registers.
struct wer_register {
    enum wer_rate bank;
    int offset;
};

typedef float *wer_banks[WER_RATES];

static inline float *wer_register_in(const wer_banks banks, struct wer_register which)
{
    return banks[which.bank] + which.offset;
}

struct wer_instruction;
typedef void wer_kernel(const struct wer_instruction *instruction, const wer_banks banks, int rows);

struct wer_instruction {
    wer_kernel *kernel;
    struct wer_register out, in[WER_OPERANDS];
    const void *data; // a sampler, or the uniforms
};

// Rows of pixels to blend. Bytes use only the first of each pair.
struct wer_stroke {
    uint32_t *to[2];
    const uint32_t *from[2];
    const uint32_t *kept; // 0 where a pixel is discarded; or NULL
    int count;

    int more_rows;                           // after the first
    int to_stride, from_stride, kept_stride; // in texels
};

struct wer_kernels {
    const char *name; // of the instruction set
    wer_kernel *operations[WER_OP_CONSTANT];
    void (*blend[2])(const struct wer_stroke *stroke, enum wer_blend blend,
                     enum wer_alpha_rule alpha); // by halves

    // Writes `length` values of each plane, from `at` rightwards, at its offset. It may write a vector more.
    void (*lay_planes)(float *bank, const int *offsets, const struct wer_plane *planes, int count,
                       const float at[2], int length);

    void (*draw_sprite)(const struct wer_sprite *sprite, const struct wer_sprite_rows *rows);

    struct wer_scan_kernels triangles;
};

// The widest that this processor has and `cap` allows. Never NULL.
const struct wer_kernels *wer_choose_kernels(enum wer_simd cap);

// NULL if this processor lacks the instructions.
const struct wer_kernels *wer_avx512_kernels(void);
const struct wer_kernels *wer_avx2_kernels(void);
const struct wer_kernels *wer_neon_kernels(void);
const struct wer_kernels *wer_sse2_kernels(void);

const struct wer_kernels *wer_portable_kernels(void);

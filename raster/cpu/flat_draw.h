// One task being drawn in memory, a strip of rows at a time. Strips share nothing that is written.
#pragma once

#include "raster/cpu/fragment.h"

enum { WER_STRIP = 32 }; // rows

struct wer_flat_draw {
    const struct wer_kernels *kernels;
    const struct wer_task *task;
    const struct wer_shapes *shapes; // NULL if nothing is shaded
    struct wer_fragment fragment;
    struct wer_level planes[2]; // of the target; bytes have only the first
    bool halves;
    enum wer_blend blend;
    enum wer_alpha_rule alpha;

    // For one shape: the banks for each WER_RUN columns, and rows.
    float *tables[WER_RATES];

    // For many: the planes of each shape's feeds, the registers that they go to, and each strip's shapes.
    struct wer_plane *feeds;
    int *feed_offsets, *strip_starts, *strip_shapes;
    struct wer_sprite *sprites; // instead of the feeds, if the sprite kernel can draw every shape
};

// Blends texels onto the target, from a pixel on, as the task does.
static inline void wer_flat_draw_blend(const struct wer_flat_draw *draw, struct wer_stroke *stroke, int x,
                                       int y)
{
    for (int pair = 0; pair < 2; pair++)
        stroke->to[pair] = wer_texel_at(&draw->planes[pair], x, y);
    stroke->to_stride = draw->planes[0].stride / (int)sizeof(uint32_t);
    draw->kernels->blend[draw->halves](stroke, draw->blend, draw->alpha);
}

// `count` of the routine's results, from a column of one row of the batch.
static inline struct wer_stroke wer_flat_draw_results(const struct wer_flat_draw *draw, const wer_banks banks,
                                                      int row, int column, int count)
{
    const float *results[WER_KEPT + 1] = { 0 };
    for (int i = 0; i < WER_KEPT + draw->fragment.discards; i++)
        results[i] = wer_register_in(banks, draw->fragment.routine.results[i]) + row * WER_RUN + column;
    return (struct wer_stroke){ .from = { (const uint32_t *)results[0], (const uint32_t *)results[1] },
                                .kept = (const uint32_t *)results[WER_KEPT],
                                .count = count };
}

// A layer or an effect is one shape, and is shaded in blocks. `rect` lies within a strip.
bool wer_blocks_prepare(struct wer_arena *arena, struct wer_flat_draw *draw);
void wer_blocks_shade(const struct wer_flat_draw *draw, float *bank, const int rect[4]);

// Whether each pixel that is shaded reads only the same pixel of a slot's picture.
bool wer_blocks_read_own_pixels(const struct wer_flat_draw *draw, int slot);

// Sprites and triangles are many, and are shaded as spans, packed end to end.
bool wer_spans_prepare(struct wer_arena *arena, struct wer_flat_draw *draw);
void wer_spans_shade(const struct wer_flat_draw *draw, float *bank, const int rect[4]);

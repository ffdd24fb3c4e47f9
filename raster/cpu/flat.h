// Paints a task whose picture has one sample for each pixel, a strip of rows at a time.
#pragma once

#include "raster/cpu/flat_draw.h"

// A task that is ready to be painted.
struct wer_painting {
    struct wer_flat_draw draw;
    const struct wer_mesh_draw *mesh; // instead of the draw's shapes, where those will not do
    uint32_t clear[2];
    uint8_t *work; // for each tile: what is wanted, and is not there already
    int busy_tiles;
    int top, bottom; // rows between which they lie
    int bank_floats;
    unsigned far_slots;   // a bit for each of which a strip may read other rows than its own
    unsigned early_slots; // and for each whose picture has been read already
};

// The task's sources must have their storage and levels, but only its early slots need be painted. The
// painting is in the painter's scratch arena. NULL is a failure.
const struct wer_painting *wer_prepare_painting(struct wer_painter *painter, const struct wer_task *task,
                                                struct wer_error *err);

// Notes what the task's target will hold. Every strip must then be painted.
void wer_commit_painting(const struct wer_painting *painting);

// The strip need not be within the picture.
void wer_paint_strip(const struct wer_painting *painting, int strip, float *bank);

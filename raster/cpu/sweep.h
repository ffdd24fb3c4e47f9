// Paints several tasks in one sweep down their pictures: each strip goes through all of them while it is in
// the cache, and threads meet only at the end. A task can join a sweep if neither it nor the others read
// another strip of a picture that is still being painted.
#pragma once

#include "raster/cpu/flat.h"

enum { WER_LONGEST_SWEEP = 64 };

// Zeroed, it is empty.
struct wer_sweep {
    const struct wer_painting *paintings[WER_LONGEST_SWEEP];
    int count;
};

// Prepares a task that is not multisampled, and adds it. What it must wait for is painted first.
bool wer_sweep_add(struct wer_painter *painter, struct wer_sweep *sweep, const struct wer_task *task,
                   struct wer_error *err);

// Paints what has been added, and leaves the sweep and the painter's scratch arena empty.
bool wer_sweep_finish(struct wer_painter *painter, struct wer_sweep *sweep, struct wer_error *err);

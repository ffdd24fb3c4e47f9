// Brings a sprite's mean alpha to its recipe's `mean` (0..1): particles overlap by the hundred, which
// magnifies any error.
#pragma once

#include "core/format/value.h"
#include "core/stock/canvas.h"

// For a recipe with `fit_size`, the zoom that gives the mean over all frames; otherwise 1. Paints on the
// canvas.
float wer_fit_zoom(struct wer_canvas canvas, struct wer_fields recipe);

// Limits a painted frame's alpha to 0..`peak`. Without `fit_size`, first scales it to the mean, which may
// change over time.
void wer_fit_alpha(const struct wer_canvas *canvas, struct wer_fields recipe);

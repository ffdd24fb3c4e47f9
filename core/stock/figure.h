// Paints a sprite's figures: the recipe's own, and those in its "plus". Their alphas add up.
//
// A figure is `count` copies of a shape (core/stock/shape.h), times `gain`. Each has half sizes `radius`, and
// is turned clockwise by `angle` degrees and moved from `at` by `orbit` towards its own bottom. The copies
// share `fan` degrees, evenly but for `jitter`. At random, each is up to `vary` smaller and `dim` fainter, is
// turned by up to `spin` degrees, and is moved within the half sizes `scatter`. Random choices follow `seed`,
// and are made anew after every `hold` frames. Over time, sizes follow `grow` and the scatter follows
// `burst`; `tumble` turns a copy over once a loop, while rocking it by that many degrees.
#pragma once

#include "core/format/value.h"
#include "core/stock/canvas.h"

// Replaces what the canvas holds.
void wer_figures_paint(const struct wer_canvas *canvas, struct wer_fields recipe);

// The procedural patterns that texture recipes are made of. All noises tile.
#pragma once

#include "core/format/value.h"

// Fills a field with the pattern that `recipe` names:
//   white     uniform noise in 0..1
//   fractal   gradient noise about 0, with `cells` across, `octaves`, and `gain` from one to the next
//   cells     distance to the nearest of `cells` by `cells` scattered points, in cells
//   borders   how much further the second nearest of those points is
//   radial    distance from the centre, where `reach` times the half width is 1
//   across    0..1 from left to right
// It is then mapped through `stops`, and scaled to a `mean` and a `deviation`, where those are given.
void wer_pattern_paint(struct wer_fields recipe, const int size[2], uint64_t seed, float *field);

// Colour ramps, from left to right. A recipe gives stops (stops.h) of one of these:
//   kelvin   the colour of a body that glows at that temperature, where 6500 is white
//   hue      in turns from red, with a `saturation` from 0 to 1
// Either is scaled so that its strongest channel is `value`, from 0 to 1.
#pragma once

#include "core/format/value.h"

// Fills a field with one channel, in bytes: 0 red, 1 green, 2 blue, or 3 alpha, which is opaque.
void wer_ramp_paint(struct wer_fields recipe, const int size[2], int channel, float *field);

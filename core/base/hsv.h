// Colours as hue, saturation and value.
#pragma once

#include <cglm/struct.h>

// All components from 0 to 1. The hue wraps, and the others are clamped.
vec3s wer_rgb_to_hsv(vec3s rgb);
vec3s wer_hsv_to_rgb(vec3s hsv);

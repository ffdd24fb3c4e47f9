// The small functions that particle formulas are written in.
#pragma once

#include <cglm/struct.h>

#define WER_TURN 6.2831853f

static inline float wer_saturate(float x)
{
    return x > 0 ? (x < 1 ? x : 1) : 0; // and 0 for NaN
}

static inline float wer_mix(float from, float to, float t)
{
    return from + (to - from) * t;
}

// From 0 at `low` to 1 at `high`. If they are equal, it is a step.
static inline float wer_ramp(float x, float low, float high)
{
    return wer_saturate((x - low) / (high == low ? 1e-20f : high - low));
}

static inline float wer_ease(float t)
{
    return t * t * (3 - 2 * t);
}

static inline float wer_fraction(float x)
{
    return x - floorf(x);
}

// a + b * factor
static inline vec3s wer_add_scaled(vec3s a, vec3s b, float factor)
{
    return glms_vec3_add(a, glms_vec3_scale(b, factor));
}

// The part of `v` at right angles to a unit vector.
static inline vec3s wer_across(vec3s v, vec3s unit)
{
    return wer_add_scaled(v, unit, -glms_vec3_dot(v, unit));
}

// Gives each component the sign of the matching one of `signs`, where that is not 0.
static inline vec3s wer_force_signs(vec3s v, vec3s signs)
{
    for (int axis = 0; axis < 3; axis++)
        v.raw[axis] = signs.raw[axis] != 0 ? copysignf(v.raw[axis], signs.raw[axis]) : v.raw[axis];
    return v;
}

// Simplex noise, from about -1 to 1, with features about 1 apart.
float wer_noise(float x, float y, float z);

// Octaves of it, each twice as fine and half as strong, scaled back to the same range.
float wer_fractal_noise(float x, float y, float octaves);

// All components from 0 to 1. The hue wraps, and the others are clamped.
vec3s wer_rgb_to_hsv(vec3s rgb);
vec3s wer_hsv_to_rgb(vec3s hsv);

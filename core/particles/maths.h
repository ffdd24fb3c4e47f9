// The small functions that particle formulas are written in.
#pragma once

#include "core/base/noise.h"
#include "core/base/scalar.h"

#include <cglm/struct.h>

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

// Within 1e-6 of the sine of an angle within a turn, and made of plain arithmetic, so that a loop over
// particles is vectorised and gives the same bits everywhere.
static inline float wer_sine(float angle)
{
    const float rounder = 0x1.8p23f; // adding it leaves no fraction
    float turns = angle * (1 / WER_TURN);
    turns -= (turns + rounder) - rounder;
    // Within a quarter turn of 0, where Taylor's series converges fast.
    float x = WER_TURN * copysignf(0.25f - fabsf(0.25f - fabsf(turns)), turns), square = x * x;
    float series = 1.0f / 362880 - square * (1.0f / 39916800);
    series = 1.0f / 5040 - square * series;
    series = 1.0f / 120 - square * series;
    series = 1.0f / 6 - square * series;
    return x - x * square * series;
}

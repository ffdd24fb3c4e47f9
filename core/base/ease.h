// DOTween's easing curves, by their ordinals.
#pragma once

enum { WER_EASE_LINEAR = 1, WER_EASE_OUT_QUAD = 6, WER_EASES = 37 };

#define WER_EASE_AMPLITUDE 1.70158

struct wer_easing {
    int ordinal;      // from 0 to below WER_EASES
    double amplitude; // Back's overshoot, Elastic's amplitude, or the number of Flash's sweeps
    double period; // Elastic's, as a fraction of the duration; or the weight of Flash's sweeps. 0 by default
};

// By ordinal, and followed by NULL.
extern const char *const wer_ease_names[WER_EASES + 1];

static inline int wer_ease_is_elastic(int ordinal)
{
    return ordinal >= 23 && ordinal <= 25;
}

// `t` is from 0 to 1. Back and Elastic leave that range.
double wer_ease_at(const struct wer_easing *easing, double t);

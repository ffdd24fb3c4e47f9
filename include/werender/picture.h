// The pixels and rates that pass between a renderer, a writer and a comparison.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// 8-bit R, G, B, A with straight alpha; top row first; no padding between rows.
struct wer_picture {
    const uint8_t *pixels;
    int width, height;
    bool repeated; // known to equal the picture before it, so that work on it can be reused
};

struct wer_ratio {
    int num, den;
};

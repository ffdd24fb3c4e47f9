// What the kernel for plain sprites works on.
//
// Such a sprite's colour is a mix of up to four bilinear taps (two frames of a sheet, each at two mip
// levels), scaled and offset. Its texture is repacked so that one word holds all four texels of a tap, for
// one channel.
#pragma once

#include "core/engine/frame.h"

#include <stdbool.h>
#include <stdint.h>

enum { WER_SPRITE_TAPS = 4 };

struct wer_sprite_tap {
    const uint8_t *quads;   // see wer_quads_of()
    uint32_t columns, last; // quads in a row; the index of the very last

    // In 65,536ths of a quad, for each axis: at the sprite's origin, and from one pixel to the next. They
    // wrap.
    uint32_t start[2], across[2], down[2];
    float weight;
};

struct wer_sprite {
    struct wer_sprite_tap taps[WER_SPRITE_TAPS];
    int tap_count;
    int words;   // in a quad: 1, 2 or 4
    int from[4]; // for each channel, the word that it is made from
    float scale[4], bias[4];
    bool only_alpha; // has a scale
    uint32_t tint;   // and then the other three, as bytes

    const uint8_t *clearance; // by which its rows are trimmed, if they are
};

// Rows of a sprite, and where they are drawn.
struct wer_sprite_rows {
    const int (*spans)[2]; // left and right, in pixels of the target. They may be empty or reversed
    int top, count;
    int origin[2];       // the sprite's
    uint32_t *planes[2]; // of the target; bytes have no second
    int stride;          // in texels
    enum wer_blend blend;
    enum wer_alpha_rule alpha;
};

// A filtered byte is multiplied by this.
#define WER_SPRITE_GAIN (-128.0f * 256)

// Measuring pictures against each other, on their 8-bit R, G and B.
#pragma once

#include "werender/picture.h"

struct wer_difference {
    double mad;            // mean absolute difference
    int max;               // largest difference of any channel
    double worst_tile_mad; // on a 32x32 grid from the top left, partial tiles included
    int worst_tile_x, worst_tile_y;
};

// The pictures must have one size.
struct wer_difference wer_compare(const struct wer_picture *a, const struct wer_picture *b);

// Mean, over pixels not on the border, of (4Y - up - down - left - right)^2, with BT.709 luma Y.
double wer_sharpness(const struct wer_picture *picture);

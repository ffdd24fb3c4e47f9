// RGB to 8-bit 4:2:0, by BT.709 in limited range. Chroma is the mean of each 2x2 block, so it is sited at
// the block's centre.
#pragma once

#include "werender/picture.h"

// An odd last column or row has chroma of its own.
void wer_convert_to_yuv(const struct wer_picture *picture, uint8_t *const planes[3], const int strides[3]);

// Finds the samples of which a shader uses only one channel, as it does of noise or of a mask. Read from
// quads, such a sample takes one load for each pixel instead of two, and half the arithmetic.
#pragma once

#include "raster/cpu/sampler.h"

// `results` are all the values that are needed. No more can be added to the code afterwards.
void wer_sample_lone_channels(struct wer_samplers *samplers, const int *results, int count);

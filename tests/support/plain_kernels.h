// What the painter's kernels must give, in plain C, one pixel at a time. It shares no code with them.
//
// A word is a float's bits, or a texel.
#pragma once

#include "raster/cpu/kernels.h"

float float_of_word(uint32_t word);
uint32_t word_of_float(float number);
float float_of_half(uint32_t half);
uint32_t two_halves(float low, float high, bool nearest);

// `data` is the instruction's. False for an approximation, which has no one right answer.
bool plain_operation(enum wer_op op, const uint32_t in[WER_OPERANDS], const void *data, uint32_t *out);

uint32_t plain_blend_bytes(uint32_t from, uint32_t to, enum wer_blend blend, enum wer_alpha_rule rule);
void plain_blend_halves(const uint32_t from[2], uint32_t to[2], enum wer_blend blend,
                        enum wer_alpha_rule rule);

// Adds one tap of a convolution to the sums of a pixel's channels.
void plain_tap(const struct wer_sampler *sampler, uint32_t across, uint32_t down, float weight,
               int16_t sums[4]);

// A pixel of a sprite, as bytes in the first of `texel`, or as halves in both.
void plain_sprite(const struct wer_sprite *sprite, int x, int y, bool halves, uint32_t texel[2]);

// A shader for one draw, as straight-line code on single numbers.
//
// It is simplified as it is built: uniforms are constants, equal values are made once, and each value knows
// its rate, so that what is the same along a row or a column is not worked out for each pixel.
#pragma once

#include "raster/cpu/kernels.h"

enum { WER_MAX_NODES = 8192 };

// A value is the index of its node. Operands come before what reads them, and unused ones are WER_ZERO.
enum { WER_ZERO, WER_ONE };

struct wer_code_node {
    const void *data; // as for an instruction
    enum wer_op op;
    int in[WER_OPERANDS]; // an input has none, and keeps its slopes across and down here
    union {
        float number; // of a constant
        int index;    // of an input: the caller's name for it
    };
    enum wer_rate rate;
    int place; // in the table
};

struct wer_code {
    const struct wer_kernels *kernels;
    bool refused; // it is too long, or needs something that the kernels cannot do
    int count;
    struct wer_code_node nodes[WER_MAX_NODES];
    uint16_t table[2 * WER_MAX_NODES]; // by hash: a node, plus 1
    uint16_t moved[2][WER_MAX_NODES];  // by axis: the node's value one pixel on, plus 1
};

void wer_code_start(struct wer_code *code, const struct wer_kernels *kernels);

// Returns WER_ZERO.
int wer_code_refuse(struct wer_code *code);

int wer_code_constant(struct wer_code *code, float number);
int wer_code_input(struct wer_code *code, enum wer_rate rate, int index, int across, int down);

int wer_code_apply(struct wer_code *code, struct wer_code_node node);
#define WER_DO(code, operation, ...) \
    wer_code_apply(code, (struct wer_code_node){ .op = WER_OP_##operation, .in = { __VA_ARGS__ } })

static inline bool wer_code_is_constant(const struct wer_code *code, int value)
{
    return code->nodes[value].op == WER_OP_CONSTANT;
}

// How much a value grows from a pixel to the next along an axis.
int wer_code_slope(struct wer_code *code, int value, int axis);

// A shader for one draw, as SSA code on scalars: straight-line, but for loops that could not be unrolled.
//
// It is simplified as it is built: uniforms are constants, equal values are made once, and each value knows
// its rate, so that what is the same along a row or a column is not worked out for each pixel.
#pragma once

#include "raster/cpu/kernels.h"

enum { WER_MAX_NODES = 1 << 17 };

// A value is the index of its node. Operands come before what reads them, and unused ones are WER_ZERO.
enum { WER_ZERO, WER_ONE };

struct wer_code_node {
    const void *data; // as for an instruction
    enum wer_op op;
    int in[WER_OPERANDS]; // an input has none, and keeps its slopes across and down here
    union {
        float number; // of a constant
        int index;    // of an input: the caller's name for it; of a constant: its bits
    };
    enum wer_rate rate;
    bool singular;     // the uniforms make it infinite or NaN, so it is not 0 when multiplied by 0
    int neighbours[2]; // by axis: its value one pixel on, plus 1; or 0 if that has not been needed
};

struct wer_code {
    const struct wer_kernels *kernels;
    bool refused; // it would be longer than WER_MAX_NODES
    int count, table_size;
    struct wer_code_node nodes[WER_MAX_NODES];
    int table[2 * WER_MAX_NODES]; // by hash: a node, plus 1. Only `table_size` entries are in use
    int stack[WER_MAX_NODES];     // for walking the nodes, which may be too multisampled for recursion
};

void wer_code_start(struct wer_code *code, const struct wer_kernels *kernels);

// Returns WER_ZERO.
int wer_code_refuse(struct wer_code *code);

int wer_code_constant(struct wer_code *code, float number);
int wer_code_integer(struct wer_code *code, int32_t bits);
int wer_code_input(struct wer_code *code, enum wer_rate rate, int index, int across, int down);

int wer_code_apply(struct wer_code *code, struct wer_code_node node);

// The same for a node with no data, which is quicker: nothing goes through memory. Operands may be left out.
int wer_code_do(struct wer_code *code, enum wer_op op, int a, int b, int c, int d);
#define WER_DO(code, operation, ...) WER_DO_PADDED(code, WER_OP_##operation, __VA_ARGS__, 0, 0, 0, 0)
#define WER_DO_PADDED(code, op, a, b, c, d, ...) wer_code_do(code, op, a, b, c, d)

// The entry of a table at `index`, which is a float and is clamped. The table must outlive the routine.
int wer_code_look_up(struct wer_code *code, const float *table, int count, int index);

static inline bool wer_code_is_constant(const struct wer_code *code, int value)
{
    return code->nodes[value].op == WER_OP_CONSTANT;
}

// How much a value grows from a pixel to the next along an axis.
int wer_code_slope(struct wer_code *code, int value, int axis);

// A loop's nodes are its VARIABLEs, a LOOP, its body and a REPEAT. It runs at least once, and for all lanes
// until none goes on, so the body must use masks to keep the results of a lane that has finished.
//
// A VARIABLE has these in place of operands. The last is the VARIABLE that says whether its lane goes on.
enum { WER_VARIABLE_INITIAL, WER_VARIABLE_NEXT, WER_VARIABLE_RUNNING };
// A LOOP's `index` is how many VARIABLEs it has, and a REPEAT's is the most iterations.

// Replaces `count` initial values with variables, and returns the LOOP.
int wer_code_open_loop(struct wer_code *code, int *carried, int count);

// Takes each variable's next value, and replaces it with its last. The masks are of the lanes that entered
// the loop, and of those among them that go round again.
void wer_code_close_loop(struct wer_code *code, int loop, int *carried, int entered, int continuing,
                         int most_iterations);

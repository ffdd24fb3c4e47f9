#include "raster/cpu/code.h"

#include <math.h>
#include <string.h>

void wer_code_start(struct wer_code *code, const struct wer_kernels *kernels)
{
    code->kernels = kernels;
    code->refused = false;
    while (code->count > 0)
        code->table[code->nodes[--code->count].place] = 0;
    wer_code_constant(code, 0);
    wer_code_constant(code, 1);
}

int wer_code_refuse(struct wer_code *code)
{
    code->refused = true;
    return WER_ZERO;
}

// Field by field, so that a constant's zeros cost nothing. `index` stands for the bits of `number` too.
static inline bool is_same(const struct wer_code_node *a, const struct wer_code_node *b)
{
    bool same = a->op == b->op && a->index == b->index && a->rate == b->rate && a->data == b->data;
    for (int i = 0; i < WER_OPERANDS; i++)
        same &= a->in[i] == b->in[i];
    return same;
}

static inline int intern(struct wer_code *code, struct wer_code_node node)
{
    uint64_t hash = (uintptr_t)node.data + node.op;
    for (int i = 0; i < WER_OPERANDS; i++)
        hash = hash * WER_MAX_NODES + hash + node.in[i];
    size_t at = ((hash + (uint32_t)node.index) * 0x9e3779b97f4a7c15 >> 32) * WER_COUNT(code->table) >> 32;
    for (; code->table[at]; at = (at + 1) % WER_COUNT(code->table))
        if (is_same(&code->nodes[code->table[at] - 1], &node))
            return code->table[at] - 1;
    if (code->count == WER_MAX_NODES)
        return wer_code_refuse(code);
    node.place = (int)at;
    code->nodes[code->count] = node;
    code->moved[0][code->count] = code->moved[1][code->count] = 0;
    code->table[at] = ++code->count;
    return code->count - 1;
}

int wer_code_constant(struct wer_code *code, float number)
{
    return intern(code, (struct wer_code_node){ .op = WER_OP_CONSTANT, .number = number });
}

int wer_code_input(struct wer_code *code, enum wer_rate rate, int index, int across, int down)
{
    return intern(code, (struct wer_code_node){
                            .op = WER_OP_INPUT, .in = { across, down }, .index = index, .rate = rate });
}

// The kernel itself does it, so a constant comes out as it would for a pixel.
static int fold(struct wer_code *code, const struct wer_code_node *node)
{
    float bank[WER_OPERANDS][WER_RUN];
    struct wer_instruction instruction = { .data = node->data };
    for (int i = 0; i < WER_OPERANDS; i++) {
        instruction.in[i].offset = i * WER_RUN;
        for (int lane = 0; lane < WER_RUN; lane++)
            bank[i][lane] = code->nodes[node->in[i]].number;
    }
    code->kernels->operations[node->op](&instruction, (wer_banks){ bank[0] }, 1);
    return wer_code_constant(code, bank[0][0]);
}

static bool is_number(const struct wer_code_node *node, float number)
{
    return node->op == WER_OP_CONSTANT && node->number == number;
}

static bool is_scaled_byte(const struct wer_code_node *node)
{
    return node->op >= WER_OP_BYTE0 && node->op <= WER_OP_BYTE3 && node->in[2] == WER_ZERO;
}

// What `value` is `unit` times, where that is plain and constant; or WER_NONE.
static int multiple_of(const struct wer_code *code, int value, int unit)
{
    const struct wer_code_node *node = &code->nodes[value];
    if (value == unit)
        return WER_ONE;
    return node->op == WER_OP_MULTIPLY && node->in[0] == unit && wer_code_is_constant(code, node->in[1])
               ? node->in[1]
               : WER_NONE;
}

// Each of these takes its operands in one order, and gives a simpler value or WER_NONE.

static int simplify_sum(struct wer_code *code, const struct wer_code_node *node, int first, int second)
{
    struct wer_code_node a = code->nodes[first];
    if (is_number(&code->nodes[second], 0))
        return first;
    if (a.rate != node->rate || !(a.op == WER_OP_MULTIPLY || is_scaled_byte(&a)))
        return WER_NONE;
    a.op = a.op == WER_OP_MULTIPLY ? WER_OP_MULTIPLY_ADD : a.op;
    a.in[2] = second;
    return wer_code_apply(code, a);
}

static int simplify_product(struct wer_code *code, int first, int second)
{
    struct wer_code_node a = code->nodes[first];
    if (is_number(&code->nodes[second], 0))
        return WER_ZERO;
    if (second == WER_ONE)
        return first;
    if (is_scaled_byte(&a) && wer_code_is_constant(code, second)) {
        a.in[1] = WER_DO(code, MULTIPLY, a.in[1], second);
        return wer_code_apply(code, a);
    }
    // A direction that is divided by its length and then scaled by it again no longer mixes the axes.
    int factor = a.op == WER_OP_DIVIDE && code->nodes[a.in[1]].op == WER_OP_SQRT
                     ? multiple_of(code, second, a.in[1])
                     : WER_NONE;
    return factor == WER_NONE ? WER_NONE : WER_DO(code, MULTIPLY, a.in[0], factor);
}

static int simplify_extreme(struct wer_code *code, enum wer_op op, int first, int second)
{
    int factor = code->nodes[first].op == WER_OP_SQRT ? multiple_of(code, second, first) : WER_NONE;
    if (factor == WER_NONE)
        return first == second ? first : WER_NONE;
    return WER_DO(code, MULTIPLY, first,
                  wer_code_apply(code, (struct wer_code_node){ .op = op, .in = { factor, WER_ONE } }));
}

static int simplify_symmetric(struct wer_code *code, const struct wer_code_node *node, int first, int second)
{
    return node->op == WER_OP_ADD        ? simplify_sum(code, node, first, second)
           : node->op == WER_OP_MULTIPLY ? simplify_product(code, first, second)
                                         : simplify_extreme(code, node->op, first, second);
}

static int simplify(struct wer_code *code, const struct wer_code_node *node)
{
    const int *in = node->in;
    int simpler;
    switch (node->op) {
    case WER_OP_ADD:
    case WER_OP_MULTIPLY:
    case WER_OP_MIN:
    case WER_OP_MAX:
        simpler = simplify_symmetric(code, node, in[0], in[1]);
        return simpler == WER_NONE ? simplify_symmetric(code, node, in[1], in[0]) : simpler;
    case WER_OP_SUBTRACT:
        return in[0] == in[1] ? WER_ZERO
               : wer_code_is_constant(code, in[1])
                   ? WER_DO(code, ADD, in[0], wer_code_constant(code, -code->nodes[in[1]].number))
                   : WER_NONE;
    case WER_OP_DIVIDE:
        return in[1] == WER_ONE ? in[0] : WER_NONE;
    case WER_OP_SELECT:
        return in[1] == in[2]                      ? in[1]
               : wer_code_is_constant(code, in[0]) ? in[code->nodes[in[0]].number != 0 ? 1 : 2]
                                                   : WER_NONE;
    default:
        return WER_NONE;
    }
}

int wer_code_apply(struct wer_code *code, struct wer_code_node node)
{
    node.rate = WER_CONSTANT;
    for (int i = 0; i < WER_OPERANDS; i++)
        node.rate |= code->nodes[node.in[i]].rate;
    if (node.rate == WER_CONSTANT)
        return fold(code, &node);
    int simpler = simplify(code, &node);
    if (node.op == WER_OP_MULTIPLY && wer_code_is_constant(code, node.in[0]))
        node = (struct wer_code_node){ .op = node.op, .in = { node.in[1], node.in[0] }, .rate = node.rate };
    return simpler == WER_NONE ? intern(code, node) : simpler;
}

static int move(struct wer_code *code, int value, int axis)
{
    struct wer_code_node node = code->nodes[value];
    if (node.op == WER_OP_CONSTANT)
        return value;
    if (node.op == WER_OP_INPUT)
        return WER_DO(code, ADD, value, node.in[axis]);
    if (!code->moved[axis][value]) {
        for (int i = 0; i < WER_OPERANDS; i++)
            node.in[i] = move(code, node.in[i], axis);
        code->moved[axis][value] = wer_code_apply(code, node) + 1;
    }
    return code->moved[axis][value] - 1;
}

// Coordinates are mostly a few sums and products of the inputs, whose slopes then come out constant.
static int slope_within(struct wer_code *code, int value, int axis, int depth)
{
    const struct wer_code_node node = code->nodes[value];
    if (node.op == WER_OP_CONSTANT || node.op == WER_OP_INPUT)
        return node.in[axis];
    if (depth == 0 || (node.op > WER_OP_DIVIDE && node.op != WER_OP_FRACT))
        return WER_DO(code, SUBTRACT, move(code, value, axis), value);
    int slopes[3];
    for (int i = 0; i < 3; i++)
        slopes[i] = slope_within(code, node.in[i], axis, depth - 1);
    if (node.op == WER_OP_SUBTRACT)
        return WER_DO(code, SUBTRACT, slopes[0], slopes[1]);
    if (node.op == WER_OP_ADD || node.op == WER_OP_FRACT)
        return WER_DO(code, ADD, slopes[0], slopes[1]);
    if (node.op == WER_OP_DIVIDE)
        return WER_DO(code, DIVIDE,
                      WER_DO(code, SUBTRACT, slopes[0], WER_DO(code, MULTIPLY, value, slopes[1])),
                      node.in[1]);
    int product = WER_DO(code, ADD, WER_DO(code, MULTIPLY, slopes[0], node.in[1]),
                         WER_DO(code, MULTIPLY, slopes[1], node.in[0]));
    return WER_DO(code, ADD, product, slopes[2]);
}

int wer_code_slope(struct wer_code *code, int value, int axis)
{
    return slope_within(code, value, axis, 8);
}

#include "raster/cpu/code.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum { FIRST_TABLE_SIZE = 1024 };

// A derivative compares a value with what it would be one pixel on. So a loop has three lanes' worth of
// variables: the pixel's own, and its neighbours' across and down. Those that nothing reads are never run.
enum { FAMILIES = 3 };

static void resize_table(struct wer_code *code, int size);

void wer_code_start(struct wer_code *code, const struct wer_kernels *kernels)
{
    code->kernels = kernels;
    code->refused = false;
    code->count = 0;
    resize_table(code, FIRST_TABLE_SIZE);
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

// The entry of the table that holds such a node, or else the empty one where it belongs.
static inline int *find_entry(struct wer_code *code, const struct wer_code_node *node)
{
    uint64_t hash = (uintptr_t)node->data + node->op;
    for (int i = 0; i < WER_OPERANDS; i++)
        hash = hash * 8193 + node->in[i];
    size_t at = ((hash + (uint32_t)node->index) * 0x9e3779b97f4a7c15 >> 32) * code->table_size >> 32;
    while (code->table[at] && !is_same(&code->nodes[code->table[at] - 1], node))
        at = (at + 1) & (code->table_size - 1);
    return &code->table[at];
}

static void resize_table(struct wer_code *code, int size)
{
    code->table_size = size;
    memset(code->table, 0, size * sizeof(*code->table));
    for (int i = 0; i < code->count; i++)
        *find_entry(code, &code->nodes[i]) = i + 1;
}

static inline int append(struct wer_code *code, const struct wer_code_node *node)
{
    if (code->count == WER_MAX_NODES)
        return wer_code_refuse(code);
    // Field by field, since a wide load of what has just been stored is slow.
    code->nodes[code->count] =
        (struct wer_code_node){ .data = node->data,
                                .op = node->op,
                                .in = { node->in[0], node->in[1], node->in[2], node->in[3] },
                                .index = node->index,
                                .rate = node->rate,
                                .singular = node->singular };
    return code->count++;
}

static inline int intern(struct wer_code *code, const struct wer_code_node *node)
{
    while (2 * code->count > code->table_size)
        resize_table(code, 2 * code->table_size);
    int *entry = find_entry(code, node);
    if (*entry)
        return *entry - 1;
    const int value = append(code, node);
    if (!code->refused)
        *entry = value + 1;
    return value;
}

int wer_code_constant(struct wer_code *code, float number)
{
    int32_t bits;
    memcpy(&bits, &number, sizeof(bits));
    return wer_code_integer(code, bits);
}

int wer_code_integer(struct wer_code *code, int32_t bits)
{
    if (bits == 0 && code->count > WER_ZERO) // most are
        return WER_ZERO;
    return intern(code, &(struct wer_code_node){ .op = WER_OP_CONSTANT, .index = bits });
}

int wer_code_input(struct wer_code *code, enum wer_rate rate, int index, int across, int down)
{
    return intern(code, &(struct wer_code_node){
                            .op = WER_OP_INPUT, .in = { across, down }, .index = index, .rate = rate });
}

// The kernel itself does it, so a constant comes out as it would for a pixel.
static int fold(struct wer_code *code, const struct wer_code_node *node)
{
    // These two are most of a matrix product, and the same in any set of kernels.
    const float a = code->nodes[node->in[0]].number, b = code->nodes[node->in[1]].number;
    if (node->op == WER_OP_ADD || node->op == WER_OP_MULTIPLY)
        return wer_code_constant(code, node->op == WER_OP_ADD ? a + b : a * b);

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

static bool is_operation(const struct wer_code *code, int value, enum wer_op op, int a, int b)
{
    const struct wer_code_node *node = &code->nodes[value];
    return node->op == op && node->in[0] == a && node->in[1] == b;
}

// Of one value. Shaders multiply the two to raise a wave to a power, and that
// power is mostly 1.
static bool is_magnitude_and_sign(const struct wer_code *code, int magnitude, int sign)
{
    const int x = code->nodes[magnitude].in[0];
    const struct wer_code_node *difference = &code->nodes[sign];
    const bool is_sign = difference->op == WER_OP_SUBTRACT &&
                         is_operation(code, difference->in[0], WER_OP_LESS, WER_ZERO, x) &&
                         is_operation(code, difference->in[1], WER_OP_LESS, x, WER_ZERO);
    return code->nodes[magnitude].op == WER_OP_ABS && is_sign;
}

static int simplify_product(struct wer_code *code, int first, int second)
{
    struct wer_code_node a = code->nodes[first];
    if (is_number(&code->nodes[second], 0) && !a.singular)
        return WER_ZERO;
    if (second == WER_ONE)
        return first;
    if (is_magnitude_and_sign(code, first, second))
        return a.in[0];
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
    if (node->op == WER_OP_ADD)
        return simplify_sum(code, node, first, second);
    if (node->op == WER_OP_MULTIPLY)
        return simplify_product(code, first, second);
    return simplify_extreme(code, node->op, first, second);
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
        if (in[0] == in[1] && !code->nodes[in[0]].singular)
            return WER_ZERO;
        if (wer_code_is_constant(code, in[1]))
            return WER_DO(code, ADD, in[0], wer_code_constant(code, -code->nodes[in[1]].number));
        return WER_NONE;
    case WER_OP_ABS:
        return code->nodes[in[0]].op == WER_OP_ABS ? in[0] : WER_NONE;
    case WER_OP_DIVIDE:
        return in[1] == WER_ONE ? in[0] : WER_NONE;
    case WER_OP_SELECT:
        if (wer_code_is_constant(code, in[0]))
            return code->nodes[in[0]].number != 0 ? in[1] : in[2];
        return in[1] == in[2] ? in[1] : WER_NONE;
    default:
        return WER_NONE;
    }
}

// As in Direct3D's compiler, any other value is taken to be finite.
static bool is_singular(const struct wer_code *code, const struct wer_code_node *node)
{
    if (node->op == WER_OP_DIVIDE && is_number(&code->nodes[node->in[1]], 0))
        return true;
    for (int i = 0; i < WER_OPERANDS; i++) {
        const struct wer_code_node *operand = &code->nodes[node->in[i]];
        const bool is_arithmetic = node->op <= WER_OP_DIVIDE;
        if (operand->singular ||
            (is_arithmetic && operand->op == WER_OP_CONSTANT && !isfinite(operand->number)))
            return true;
    }
    return false;
}

static int apply(struct wer_code *code, struct wer_code_node *node)
{
    node->rate = WER_CONSTANT;
    for (int i = 0; i < WER_OPERANDS; i++)
        node->rate |= code->nodes[node->in[i]].rate;
    if (node->rate == WER_CONSTANT && node->op != WER_OP_SELECT)
        return fold(code, node);
    const int simpler = simplify(code, node);
    if (simpler != WER_NONE)
        return simpler;
    if (node->op == WER_OP_MULTIPLY && wer_code_is_constant(code, node->in[0])) {
        const int constant = node->in[0];
        node->in[0] = node->in[1];
        node->in[1] = constant;
    }
    node->singular = is_singular(code, node);
    return intern(code, node);
}

int wer_code_apply(struct wer_code *code, struct wer_code_node node)
{
    return apply(code, &node);
}

int wer_code_do(struct wer_code *code, enum wer_op op, int a, int b, int c, int d)
{
    return apply(code, &(struct wer_code_node){ .op = op, .in = { a, b, c, d } });
}

int wer_code_look_up(struct wer_code *code, const float *table, int count, int index)
{
    const int last = wer_code_constant(code, (float)count - 1);
    return wer_code_apply(
        code, (struct wer_code_node){ .op = WER_OP_LOOK_UP, .data = table, .in = { index, last } });
}

// The first operand whose neighbour is not yet known, or WER_NONE.
static int find_unmoved_operand(const struct wer_code *code, const struct wer_code_node *node, int axis)
{
    for (int i = 0; node->op < WER_OP_CONSTANT && i < WER_OPERANDS; i++)
        if (!code->nodes[node->in[i]].neighbours[axis])
            return node->in[i];
    return WER_NONE;
}

static int make_neighbour(struct wer_code *code, int value, int axis)
{
    struct wer_code_node node = code->nodes[value];
    if (node.op == WER_OP_CONSTANT)
        return value;
    if (node.op == WER_OP_INPUT)
        return WER_DO(code, ADD, value, node.in[axis]);
    assert(node.op < WER_OP_CONSTANT); // a variable is made with its neighbours
    for (int i = 0; i < WER_OPERANDS; i++)
        node.in[i] = code->nodes[node.in[i]].neighbours[axis] - 1;
    return wer_code_apply(code, node);
}

// What a value is one pixel on: the same expression, of inputs that have moved by their slopes.
static int neighbour_of(struct wer_code *code, int value, int axis)
{
    int depth = 0;
    if (!code->nodes[value].neighbours[axis])
        code->stack[depth++] = value;
    while (depth > 0) {
        const int top = code->stack[depth - 1], operand = find_unmoved_operand(code, &code->nodes[top], axis);
        if (operand != WER_NONE) {
            code->stack[depth++] = operand;
            continue;
        }
        code->nodes[top].neighbours[axis] = make_neighbour(code, top, axis) + 1;
        depth--;
    }
    return code->nodes[value].neighbours[axis] - 1;
}

// Coordinates are mostly a few sums and products of the inputs, whose slopes then come out constant.
static int slope_within(struct wer_code *code, int value, int axis, int depth)
{
    const struct wer_code_node node = code->nodes[value];
    if (node.op == WER_OP_CONSTANT || node.op == WER_OP_INPUT)
        return node.in[axis];
    if (depth == 0 || (node.op > WER_OP_DIVIDE && node.op != WER_OP_FRACT))
        return WER_DO(code, SUBTRACT, neighbour_of(code, value, axis), value);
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

static int in_family(struct wer_code *code, int value, int family)
{
    return family == 0 ? value : neighbour_of(code, value, family - 1);
}

// Each family has the carried variables, and then one that says whether it is running.
int wer_code_open_loop(struct wer_code *code, int *carried, int count)
{
    // Initial values come before the first variable, so that the variables lie together.
    for (int family = 1; family < FAMILIES; family++)
        for (int i = 0; i < count; i++)
            in_family(code, carried[i], family);

    const int first = code->count, size = count + 1;
    if (code->refused || first + FAMILIES * size >= WER_MAX_NODES)
        return wer_code_refuse(code);
    for (int family = 0; family < FAMILIES; family++) {
        for (int i = 0; i < size; i++) {
            struct wer_code_node node = { .op = WER_OP_VARIABLE, .rate = WER_BY_PIXEL };
            node.in[WER_VARIABLE_INITIAL] = i < count ? in_family(code, carried[i], family) : WER_ZERO;
            node.in[WER_VARIABLE_RUNNING] = first + family * size + count;
            const int variable = append(code, &node);
            // A neighbour is its own neighbour, which is near enough for a derivative of a derivative.
            for (int axis = 0; axis < 2; axis++)
                code->nodes[variable].neighbours[axis] = variable + (family == 0 ? (axis + 1) * size : 0) + 1;
        }
    }
    for (int i = 0; i < count; i++)
        carried[i] = first + i;
    return append(code, &(struct wer_code_node){ .op = WER_OP_LOOP, .index = FAMILIES * size });
}

// A copy made in a loop's body is not the same value as one made after it.
enum copy_place { IN_BODY, AFTER_LOOP };

static int copy(struct wer_code *code, int variable, enum copy_place place)
{
    return wer_code_apply(code,
                          (struct wer_code_node){ .op = WER_OP_COPY, .in = { variable }, .index = place });
}

void wer_code_close_loop(struct wer_code *code, int loop, int *carried, int entered, int continuing,
                         int most_iterations)
{
    if (code->refused)
        return;
    const int size = code->nodes[loop].index / FAMILIES, first = loop - FAMILIES * size;
    for (int family = 0; family < FAMILIES; family++) {
        // A neighbour runs to its end even if only the pixel entered. Otherwise how far it got would depend
        // on the other lanes of the batch.
        const int wanted = WER_DO(code, MAX, entered, in_family(code, entered, family));
        const int running = WER_DO(code, MIN, wanted, in_family(code, continuing, family));
        for (int i = 0; i < size; i++) {
            int next = i < size - 1 ? in_family(code, carried[i], family) : running;
            if (code->nodes[next].op == WER_OP_VARIABLE) // which may be given its own next value first
                next = copy(code, next, IN_BODY);
            code->nodes[first + family * size + i].in[WER_VARIABLE_NEXT] = next;
        }
    }
    append(code, &(struct wer_code_node){ .op = WER_OP_REPEAT, .index = most_iterations });
    for (int i = 0; i < size - 1; i++)
        carried[i] = copy(code, first + i, AFTER_LOOP);
}

#include "raster/cpu/routine.h"

#include <limits.h>

enum { FOR_EVER = INT_MAX };

struct placing {
    int last_reader;                 // 0 if nothing needs it
    struct wer_register own, spread; // the second has the bank of constants until it is made
};

struct builder {
    struct wer_arena *arena;
    const struct wer_code *code;
    struct wer_routine *routine;
    bool by_shape;
    struct placing *placings;
    WER_LIST(int) spare[WER_RATES];
};

float *wer_new_bank(struct wer_arena *arena, size_t floats)
{
    const uintptr_t alignment = WER_WIDEST * sizeof(float);
    float *memory = WER_NEW(arena, float, floats + 2 * WER_WIDEST);
    return memory ? (float *)(((uintptr_t)memory + alignment - 1) & -alignment) : NULL;
}

static struct wer_register new_register(struct builder *b, enum wer_rate rate)
{
    struct wer_register made = { rate, b->routine->rates[rate].floats };
    b->routine->rates[rate].floats += rate == WER_BY_PIXEL ? WER_BATCH + WER_WIDEST : WER_RUN;
    return made;
}

static struct wer_register any_register(struct builder *b, enum wer_rate rate)
{
    return b->spare[rate].count > 0
               ? (struct wer_register){ rate, b->spare[rate].items[--b->spare[rate].count] }
               : new_register(b, rate);
}

static bool is_computed(const struct wer_code_node *node)
{
    return node->op < WER_OP_CONSTANT;
}

static void find_readers(struct builder *b)
{
    for (int i = b->code->count - 1; i >= 0; i--) {
        const struct wer_code_node *node = &b->code->nodes[i];
        for (int n = 0; b->placings[i].last_reader && is_computed(node) && n < WER_OPERANDS; n++) {
            int *last = &b->placings[node->in[n]].last_reader;
            *last = b->code->nodes[node->in[n]].rate == node->rate ? WER_MAX(*last, i) : FOR_EVER;
        }
    }
}

// A value of a row, in a register of pixels. That lasts only for the instruction that is about to be added.
static struct wer_register spread(struct builder *b, int value)
{
    struct placing *placing = &b->placings[value];
    if (!b->by_shape) {
        struct wer_instruction instruction = { b->code->kernels->operations[WER_OP_SPREAD],
                                               any_register(b, WER_BY_PIXEL), .in = { placing->own } };
        (void)WER_APPEND(b->arena, &b->routine->rates[WER_BY_PIXEL].instructions, instruction);
        return instruction.out;
    }
    if (placing->spread.bank != WER_BY_PIXEL) {
        placing->spread = new_register(b, WER_BY_PIXEL);
        (void)WER_APPEND(b->arena, &b->routine->rates[WER_BY_PIXEL].feeds,
                         (struct wer_feed){ WER_NONE, placing->spread, placing->own });
    }
    return placing->spread;
}

static void add_instruction(struct builder *b, int index)
{
    const struct wer_code_node *nodes = b->code->nodes, *node = &nodes[index];
    bool on_grid = node->op == WER_OP_SAMPLE && nodes[node->in[0]].rate == WER_BY_COLUMN &&
                   nodes[node->in[1]].rate == WER_BY_ROW && nodes[node->in[2]].rate == WER_CONSTANT;
    struct wer_instruction instruction = {
        b->code->kernels->operations[on_grid ? WER_OP_SAMPLE_ROWS : node->op], .data = node->data
    };
    bool spreads[WER_OPERANDS];
    for (int n = 0; n < WER_OPERANDS; n++) {
        spreads[n] = node->rate == WER_BY_PIXEL && nodes[node->in[n]].rate == WER_BY_ROW && !on_grid;
        instruction.in[n] = spreads[n] ? spread(b, node->in[n]) : b->placings[node->in[n]].own;
    }
    for (int n = 0; n < WER_OPERANDS; n++) {
        int *last = &b->placings[node->in[n]].last_reader;
        if (*last == index || (spreads[n] && !b->by_shape))
            (void)WER_APPEND(b->arena, &b->spare[node->rate], instruction.in[n].offset);
        *last = *last == index ? 0 : *last;
    }
    instruction.out = b->placings[index].own = any_register(b, node->rate);
    (void)WER_APPEND(b->arena, &b->routine->rates[node->rate].instructions, instruction);
}

static bool fill_constants(struct builder *b)
{
    float *bank = b->routine->constants = wer_new_bank(b->arena, b->routine->rates[WER_CONSTANT].floats);
    for (int i = 0; bank && i < b->code->count; i++)
        for (int lane = 0; b->placings[i].last_reader && wer_code_is_constant(b->code, i) && lane < WER_RUN;
             lane++)
            bank[b->placings[i].own.offset + lane] = b->code->nodes[i].number;
    return bank != NULL;
}

bool wer_routine_build(struct wer_arena *arena, const struct wer_code *code, const int *results, int count,
                       bool by_shape, struct wer_routine *routine)
{
    *routine = (struct wer_routine){ .results = WER_NEW(arena, struct wer_register, count) };
    struct builder b = { arena, code, routine, by_shape,
                         .placings = WER_NEW(arena, struct placing, code->count) };
    if (!b.placings || !routine->results)
        return false;
    b.placings[WER_ZERO].last_reader = FOR_EVER;
    for (int i = 0; i < count; i++)
        b.placings[results[i]].last_reader = FOR_EVER;
    find_readers(&b);

    for (int i = 0; i < code->count; i++) {
        const struct wer_code_node *node = &code->nodes[i];
        if (!b.placings[i].last_reader)
            continue;
        if (is_computed(node))
            add_instruction(&b, i);
        else
            b.placings[i].own = new_register(&b, node->rate);
        if (node->op == WER_OP_INPUT)
            (void)WER_APPEND(arena, &routine->rates[node->rate].feeds,
                             (struct wer_feed){ node->index, .to = b.placings[i].own });
    }
    for (int i = 0; i < count; i++)
        routine->results[i] = code->nodes[results[i]].rate & WER_BY_COLUMN ? b.placings[results[i]].own
                                                                           : spread(&b, results[i]);
    return fill_constants(&b) && !arena->failed;
}

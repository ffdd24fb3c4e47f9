// Dead-code elimination, and linear-scan allocation of registers in each rate's bank.
#include "raster/cpu/routine.h"

#include <assert.h>
#include <limits.h>

enum { FOR_EVER = INT_MAX };

// What a loop's instruction has for its data.
struct loop {
    wer_instructions body;                  // which ends by giving the variables their next values
    WER_LIST(struct wer_register) runnings; // it goes round again if any lane of these is set
    int most_iterations;
};

struct placing {
    bool live;
    int last_reader;                 // the node after which its register is free
    struct wer_register own, spread; // the second has the bank of constants until it is made

    // Of a LOOP.
    int repeat, outer; // its REPEAT, and the LOOP that it is in or WER_NONE
    struct loop *loop;
};

struct builder {
    struct wer_arena *arena;
    const struct wer_code *code;
    int count; // of its nodes that matter
    struct wer_routine *routine;
    bool by_shape;
    struct placing *placings;
    WER_LIST(int) spare[WER_RATES];
    int loop; // the innermost LOOP that is open, or WER_NONE
};

float *wer_new_bank(struct wer_arena *arena, size_t floats)
{
    const uintptr_t alignment = WER_WIDEST * sizeof(float);
    float *memory = WER_NEW(arena, float, floats + 2 * WER_WIDEST);
    return memory ? (float *)(((uintptr_t)memory + alignment - 1) & -alignment) : NULL;
}

static bool any_lane_runs(const struct loop *loop, const wer_banks banks, int rows)
{
    for (int i = 0; i < loop->runnings.count; i++) {
        const float *mask = wer_register_in(banks, loop->runnings.items[i]);
        for (int row = 0; row < rows; row++) {
            int any = 0;
            for (int x = 0; x < WER_RUN; x++)
                any |= mask[row * WER_RUN + x] != 0;
            if (any)
                return true;
        }
    }
    return false;
}

static void run_loop(const struct wer_instruction *instruction, const wer_banks banks, int rows)
{
    const struct loop *loop = instruction->data;
    for (int iteration = 0; iteration < loop->most_iterations; iteration++) {
        for (const struct wer_instruction *it = loop->body.items; it < WER_END(&loop->body); it++)
            it->kernel(it, banks, rows);
        if (!any_lane_runs(loop, banks, rows))
            return;
    }
}

static bool is_computed(const struct wer_code_node *node)
{
    return node->op < WER_OP_CONSTANT;
}

static void mark_live_values(struct builder *b)
{
    // Operands come first, so one pass backwards is enough, until a variable needs what comes after it.
    for (int i = b->count - 1; i >= 0;) {
        const struct wer_code_node *node = &b->code->nodes[i];
        const bool has_operands = is_computed(node) || node->op == WER_OP_VARIABLE;
        int next = i - 1;
        for (int n = 0; b->placings[i].live && has_operands && n < WER_OPERANDS; n++) {
            if (!b->placings[node->in[n]].live)
                next = WER_MAX(next, node->in[n]);
            b->placings[node->in[n]].live = true;
        }
        i = next;
    }
}

// Notes that a value is read by the node at `reader`, which runs at `rate`.
static void note_reader(struct builder *b, int value, int reader, enum wer_rate rate)
{
    // What a loop reads from outside it, it reads again in its next iteration.
    for (int loop = b->loop; loop > value; loop = b->placings[loop].outer)
        reader = b->placings[loop].repeat;
    int *last = &b->placings[value].last_reader;
    *last = b->code->nodes[value].rate == rate ? WER_MAX(*last, reader) : FOR_EVER;
}

static int first_variable_of(const struct builder *b, int loop)
{
    return loop - b->code->nodes[loop].index;
}

static void match_loops(struct builder *b)
{
    for (int i = 0; i < b->count; i++) {
        if (b->code->nodes[i].op == WER_OP_LOOP) {
            b->placings[i].outer = b->loop;
            b->loop = i;
        } else if (b->code->nodes[i].op == WER_OP_REPEAT) {
            b->placings[b->loop].repeat = i;
            b->loop = b->placings[b->loop].outer;
        }
    }
    assert(b->loop == WER_NONE);
}

static void note_updates(struct builder *b, int repeat)
{
    for (int variable = first_variable_of(b, b->loop); variable < b->loop; variable++) {
        if (!b->placings[variable].live)
            continue;
        note_reader(b, variable, repeat, WER_BY_PIXEL);
        note_reader(b, b->code->nodes[variable].in[WER_VARIABLE_NEXT], repeat, WER_BY_PIXEL);
    }
}

static void find_last_readers(struct builder *b)
{
    for (int i = 0; i < b->count; i++) {
        const struct wer_code_node *node = &b->code->nodes[i];
        if (node->op == WER_OP_LOOP) {
            b->loop = i;
        } else if (node->op == WER_OP_REPEAT) {
            note_updates(b, i);
            b->loop = b->placings[b->loop].outer;
        } else if (b->placings[i].live && node->op == WER_OP_VARIABLE) {
            note_reader(b, node->in[WER_VARIABLE_INITIAL], i, node->rate);
        } else if (b->placings[i].live && is_computed(node)) {
            for (int n = 0; n < WER_OPERANDS; n++)
                note_reader(b, node->in[n], i, node->rate);
        }
    }
}

static struct wer_register new_register(struct builder *b, enum wer_rate rate)
{
    struct wer_register made = { .bank = rate, .offset = b->routine->rates[rate].floats };
    b->routine->rates[rate].floats += rate == WER_BY_PIXEL ? WER_REGISTER : WER_RUN;
    return made;
}

static struct wer_register any_register(struct builder *b, enum wer_rate rate)
{
    if (b->spare[rate].count == 0)
        return new_register(b, rate);
    return (struct wer_register){ .bank = rate, .offset = b->spare[rate].items[--b->spare[rate].count] };
}

static void free_register(struct builder *b, struct wer_register which)
{
    (void)WER_APPEND(b->arena, &b->spare[which.bank], which.offset);
}

static void free_if_last_read(struct builder *b, int value, int reader)
{
    struct placing *placing = &b->placings[value];
    if (placing->last_reader != reader)
        return;
    free_register(b, placing->own);
    placing->last_reader = 0;
}

// Only what changes by pixel can change from one iteration to the next.
static void emit(struct builder *b, enum wer_rate rate, struct wer_instruction instruction)
{
    const bool in_loop = rate == WER_BY_PIXEL && b->loop != WER_NONE;
    wer_instructions *list =
        in_loop ? &b->placings[b->loop].loop->body : &b->routine->rates[rate].instructions;
    (void)WER_APPEND(b->arena, list, instruction);
}

// A value of a row, in a register of pixels. Unless rows are shapes, the caller frees it after one use.
static struct wer_register spread(struct builder *b, int value)
{
    struct placing *placing = &b->placings[value];
    if (!b->by_shape) {
        const struct wer_instruction instruction = { .kernel = b->code->kernels->operations[WER_OP_SPREAD],
                                                     .out = any_register(b, WER_BY_PIXEL),
                                                     .in = { placing->own } };
        emit(b, WER_BY_PIXEL, instruction);
        return instruction.out;
    }
    if (placing->spread.bank != WER_BY_PIXEL) {
        placing->spread = new_register(b, WER_BY_PIXEL);
        (void)WER_APPEND(b->arena, &b->routine->rates[WER_BY_PIXEL].feeds,
                         (struct wer_feed){ .index = WER_NONE, .to = placing->spread, .from = placing->own });
    }
    return placing->spread;
}

// Its sums stay where they are, unless something else needs them.
static void add_tap(struct builder *b, int index)
{
    const struct wer_code_node *node = &b->code->nodes[index];
    struct wer_instruction instruction = { .kernel = b->code->kernels->operations[WER_OP_TAP],
                                           .data = node->data };
    for (int n = 0; n < WER_OPERANDS; n++)
        instruction.in[n] = b->placings[node->in[n]].own;
    if (b->placings[node->in[2]].last_reader == index) {
        instruction.out = instruction.in[2];
    } else {
        instruction.out = new_register(b, WER_BY_PIXEL);
        new_register(b, WER_BY_PIXEL);
    }
    b->placings[index].own = instruction.out;
    emit(b, WER_BY_PIXEL, instruction);
    (void)WER_APPEND(b->arena, &b->routine->samples, instruction);
}

static void add_instruction(struct builder *b, int index)
{
    const struct wer_code_node *nodes = b->code->nodes, *node = &nodes[index];
    const bool on_grid = node->op == WER_OP_SAMPLE_GRID;
    struct wer_instruction instruction = { .kernel = b->code->kernels->operations[node->op],
                                           .data = node->data };
    bool spreads[WER_OPERANDS];
    for (int n = 0; n < WER_OPERANDS; n++) {
        spreads[n] = node->rate == WER_BY_PIXEL && nodes[node->in[n]].rate == WER_BY_ROW && !on_grid;
        instruction.in[n] = spreads[n] ? spread(b, node->in[n]) : b->placings[node->in[n]].own;
    }
    for (int n = 0; n < WER_OPERANDS; n++) {
        if (spreads[n] && !b->by_shape)
            free_register(b, instruction.in[n]);
        free_if_last_read(b, node->in[n], index);
    }
    if (node->op == WER_OP_SHORT0 || node->op == WER_OP_SHORT1)
        instruction.in[0].offset += node->index * WER_REGISTER;
    instruction.out = b->placings[index].own = any_register(b, node->rate);
    emit(b, node->rate, instruction);
    if (wer_op_reads_picture(node->op))
        (void)WER_APPEND(b->arena, &b->routine->samples, instruction);
}

static void assign_variable(struct builder *b, int variable, int value)
{
    const bool spreads = b->code->nodes[value].rate == WER_BY_ROW;
    const struct wer_register from = spreads ? spread(b, value) : b->placings[value].own;
    emit(b, WER_BY_PIXEL,
         (struct wer_instruction){ .kernel = b->code->kernels->operations[WER_OP_COPY],
                                   .out = b->placings[variable].own,
                                   .in = { from } });
    if (spreads && !b->by_shape)
        free_register(b, from);
}

static void close_loop(struct builder *b, int repeat)
{
    struct loop *loop = b->placings[b->loop].loop;
    loop->most_iterations = b->code->nodes[repeat].index;
    for (int variable = first_variable_of(b, b->loop); variable < b->loop; variable++) {
        const int *in = b->code->nodes[variable].in;
        if (!b->placings[variable].live)
            continue;
        assign_variable(b, variable, in[WER_VARIABLE_NEXT]);
        if (in[WER_VARIABLE_RUNNING] == variable)
            (void)WER_APPEND(b->arena, &loop->runnings, b->placings[variable].own);
    }
    b->loop = b->placings[b->loop].outer;
    // Even if no variable is live, the body may hold a value that later code shares.
    emit(b, WER_BY_PIXEL, (struct wer_instruction){ .kernel = run_loop, .data = loop });
    for (int value = 0; value < repeat; value++)
        free_if_last_read(b, value, repeat);
}

static void place_node(struct builder *b, int index)
{
    const struct wer_code_node *node = &b->code->nodes[index];
    struct placing *placing = &b->placings[index];
    if (node->op == WER_OP_LOOP) {
        placing->loop = WER_NEW(b->arena, struct loop, 1);
        b->loop = index;
    } else if (node->op == WER_OP_REPEAT) {
        close_loop(b, index);
    } else if (!placing->live) {
        return;
    } else if (node->op == WER_OP_TAP) {
        add_tap(b, index);
    } else if (is_computed(node)) {
        add_instruction(b, index);
    } else if (node->op == WER_OP_VARIABLE) {
        placing->own = any_register(b, WER_BY_PIXEL);
        assign_variable(b, index, node->in[WER_VARIABLE_INITIAL]);
        free_if_last_read(b, node->in[WER_VARIABLE_INITIAL], index);
    } else {
        placing->own = new_register(b, node->rate);
        if (node->op == WER_OP_INPUT)
            (void)WER_APPEND(b->arena, &b->routine->rates[node->rate].feeds,
                             (struct wer_feed){ .index = node->index, .to = placing->own });
    }
}

static bool fill_constants(struct builder *b)
{
    float *bank = wer_new_bank(b->arena, b->routine->rates[WER_CONSTANT].floats);
    if (!bank)
        return false;
    for (int i = 0; i < b->count; i++) {
        if (!b->placings[i].live || !wer_code_is_constant(b->code, i))
            continue;
        for (int lane = 0; lane < WER_RUN; lane++)
            bank[b->placings[i].own.offset + lane] = b->code->nodes[i].number;
    }
    b->routine->constants = bank;
    return true;
}

static struct wer_register place_result(struct builder *b, int value)
{
    const struct wer_register own = b->placings[value].own;
    if (own.bank == WER_BY_PIXEL)
        return own;
    if (own.bank != WER_BY_COLUMN)
        return spread(b, value);
    const struct wer_instruction copy = { .kernel = b->code->kernels->operations[WER_OP_COPY],
                                          .out = any_register(b, WER_BY_PIXEL),
                                          .in = { own } };
    emit(b, WER_BY_PIXEL, copy);
    return copy.out;
}

static void keep_for_ever(struct builder *b, int value)
{
    b->placings[value].live = true;
    b->placings[value].last_reader = FOR_EVER;
}

bool wer_routine_build(struct wer_arena *arena, const struct wer_code *code, const int *results, int count,
                       bool by_shape, struct wer_routine *routine)
{
    *routine = (struct wer_routine){ .results = WER_NEW(arena, struct wer_register, count) };
    struct builder b = { .arena = arena,
                         .code = code,
                         .count = code->refused ? WER_ONE + 1 : code->count,
                         .routine = routine,
                         .by_shape = by_shape,
                         .placings = WER_NEW(arena, struct placing, code->count),
                         .loop = WER_NONE };
    if (!b.placings || !routine->results)
        return false;
    keep_for_ever(&b, WER_ZERO);
    for (int i = 0; i < count; i++) {
        assert(results[i] < b.count);
        keep_for_ever(&b, results[i]);
    }
    mark_live_values(&b);
    match_loops(&b);
    find_last_readers(&b);

    for (int i = 0; i < b.count && !arena->failed; i++)
        place_node(&b, i);
    if (arena->failed)
        return false;
    for (int i = 0; i < count; i++) {
        routine->results[i] = place_result(&b, results[i]);
    }
    return fill_constants(&b) && !arena->failed;
}

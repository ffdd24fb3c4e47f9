#include "raster/cpu/unroll.h"

#include "raster/cpu/formulas.h"
#include "raster/cpu/values.h"

#include <string.h>

enum { HEADER_WORDS = 5, MOST_INSTRUCTIONS = 50000, MOST_COMPONENTS = 1 << 16 };

#define DO(...) WER_DO(u->code, __VA_ARGS__)

static SpvOp op_of(const uint32_t *at)
{
    return *at & SpvOpCodeMask;
}

static const uint32_t *type_named(const struct wer_unroller *u, uint32_t id)
{
    return u->module->ids[id].declaration;
}

static const uint32_t *pointee_of(const struct wer_unroller *u, uint32_t pointer)
{
    return type_named(u, u->module->ids[pointer].type->declaration[3]);
}

static int count_components(const struct wer_unroller *u, const uint32_t *type)
{
    int64_t count =
        op_of(type) == SpvOpTypeBool || op_of(type) == SpvOpTypeInt || op_of(type) == SpvOpTypeFloat;
    if (op_of(type) == SpvOpTypeVector || op_of(type) == SpvOpTypeMatrix)
        count = (int64_t)u->ids[type[2]].count * type[3];
    if (op_of(type) == SpvOpTypeArray)
        count = u->ids[type[2]].count *
                (int64_t)fminf(u->module->ids[type[3]].value[0].range.high, MOST_COMPONENTS);
    for (const uint32_t *member = type + 2;
         op_of(type) == SpvOpTypeStruct && member < wer_next_instruction(type); member++)
        count += u->ids[*member].count;
    return (int)WER_MIN(count, MOST_COMPONENTS);
}

static bool has_value(const uint32_t *at)
{
    bool has_result, has_type;
    SpvHasResultAndType(op_of(at), &has_result, &has_type);
    return has_type && op_of(at) != SpvOpFunction;
}

static bool make_room(struct wer_arena *arena, struct wer_unroller *u, const uint32_t *at)
{
    struct wer_held *id = &u->ids[at[2]];
    bool is_own =
        op_of(at) == SpvOpVariable && (at[3] == SpvStorageClassFunction || at[3] == SpvStorageClassPrivate);
    id->count = u->ids[is_own ? pointee_of(u, at[2])[1] : at[1]].count;
    id->slot = u->module->ids[at[2]].slot;
    id->variable = at[2];
    u->too_large |= id->count == MOST_COMPONENTS;
    return u->too_large || (id->values = WER_NEW(arena, int, (op_of(at) == SpvOpPhi ? 2 : 1) * id->count));
}

struct wer_unroller *wer_unroller_create(struct wer_arena *arena, const uint32_t *words, size_t count)
{
    struct wer_unroller *u = WER_NEW(arena, struct wer_unroller, 1);
    if (!u || !(u->module = wer_machine_create(arena, words, count)) ||
        !(u->ids = WER_NEW(arena, struct wer_held, u->module->id_count)))
        return NULL;
    u->start = words + HEADER_WORDS;
    for (const uint32_t *at = u->start; at < u->module->end; at = wer_next_instruction(at)) {
        if (op_of(at) >= SpvOpTypeVoid && op_of(at) <= SpvOpTypeFunction)
            u->ids[at[1]].count = count_components(u, at);
        else if (op_of(at) == SpvOpLabel)
            u->ids[at[1]].label = at;
        else if (has_value(at) && !make_room(arena, u, at))
            return NULL;
    }
    return u;
}

static SpvStorageClass storage_of(const struct wer_unroller *u, const struct wer_held *pointer)
{
    return u->module->ids[pointer->variable].storage;
}

// In the uniform block, every element of an array and column of a matrix starts a row of four floats.
static int stride_of(const struct wer_unroller *u, const uint32_t *type, SpvStorageClass storage)
{
    if (storage != SpvStorageClassUniform || op_of(type) == SpvOpTypeVector)
        return u->ids[type[2]].count;
    return op_of(type) == SpvOpTypeMatrix ? 4 : u->module->ids[type[1]].stride;
}

static void follow_chain(struct wer_unroller *u, const uint32_t *at)
{
    struct wer_held *result = &u->ids[at[2]], *base = &u->ids[at[3]];
    SpvStorageClass storage = storage_of(u, base);
    result->variable = base->variable;
    result->offset = base->offset;
    result->shift = base->shift;
    const uint32_t *type = pointee_of(u, at[3]);
    for (const uint32_t *step = at + 4; step < wer_next_instruction(at); step++) {
        int index = u->ids[*step].values[0];
        if (op_of(type) != SpvOpTypeStruct) {
            result->shift =
                DO(ADD, DO(MULTIPLY, index, wer_code_constant(u->code, (float)stride_of(u, type, storage))),
                   result->shift);
            type = type_named(u, type[2]);
            continue;
        }
        int member = (int)u->code->nodes[index].number;
        for (int i = 0; storage != SpvStorageClassUniform && i < member; i++)
            result->offset += u->ids[type[2 + i]].count;
        if (storage == SpvStorageClassUniform && member < u->module->member_offsets.count)
            result->offset += u->module->member_offsets.items[member];
        type = type_named(u, type[2 + member]);
    }
}

static int read_uniform(struct wer_unroller *u, int shift, int offset)
{
    float at = u->code->nodes[shift].number + (float)offset;
    if (wer_code_is_constant(u->code, shift) && at >= 0 && at < (float)u->io->uniform_count)
        return wer_code_constant(u->code, u->io->uniforms[(int)at]);
    return wer_code_apply(
        u->code,
        (struct wer_code_node){ .op = WER_OP_LOOK_UP,
                                .data = u->io->uniforms,
                                .in = { DO(ADD, shift, wer_code_constant(u->code, (float)offset)),
                                        wer_code_constant(u->code, (float)u->io->uniform_count - 1) } });
}

// Returns where the values end.
static int *load_uniforms(struct wer_unroller *u, const uint32_t *type, int shift, int offset, int *out)
{
    if (op_of(type) != SpvOpTypeVector && op_of(type) != SpvOpTypeMatrix && op_of(type) != SpvOpTypeArray) {
        *out = op_of(type) == SpvOpTypeFloat ? read_uniform(u, shift, offset) : wer_code_refuse(u->code);
        return out + 1;
    }
    for (int i = 0; i < u->ids[type[1]].count / u->ids[type[2]].count; i++)
        out = load_uniforms(u, type_named(u, type[2]), shift,
                            offset + i * stride_of(u, type, SpvStorageClassUniform), out);
    return out;
}

// The `count` values that a pointer leads to, outside the uniforms; or NULL, having refused.
static int *reach(struct wer_unroller *u, const struct wer_held *pointer, int count)
{
    SpvStorageClass storage = storage_of(u, pointer);
    const struct wer_held *variable = &u->ids[pointer->variable];
    bool is_port = storage == SpvStorageClassInput || storage == SpvStorageClassOutput;
    int port = u->module->ids[pointer->variable].offset;
    float first = (float)pointer->offset + u->code->nodes[pointer->shift].number +
                  (float)(!is_port   ? 0
                          : port < 0 ? WER_POSITION_PORT
                                     : port);
    if (wer_code_is_constant(u->code, pointer->shift) && first >= 0 &&
        first <= (float)((is_port ? WER_PORTS : variable->count) - count))
        return (!is_port                          ? variable->values
                : storage == SpvStorageClassInput ? u->io->inputs
                                                  : u->io->outputs) +
               (int)first;
    wer_code_refuse(u->code);
    return NULL;
}

static void load(struct wer_unroller *u, const uint32_t *at)
{
    struct wer_held *result = &u->ids[at[2]], *pointer = &u->ids[at[3]];
    const int *values;
    result->slot = pointer->slot;
    if (storage_of(u, pointer) == SpvStorageClassUniform)
        load_uniforms(u, type_named(u, at[1]), pointer->shift, pointer->offset, result->values);
    else if (result->count > 0 && (values = reach(u, pointer, result->count)))
        memcpy(result->values, values, result->count * sizeof(*values));
}

// Pixels that are not `present` keep what they had.
static void assign(struct wer_unroller *u, int present, const struct wer_held *value, int *to)
{
    for (int i = 0; to && i < value->count; i++)
        to[i] = DO(SELECT, present, value->values[i], to[i]);
}

static void declare(struct wer_unroller *u, const uint32_t *at)
{
    struct wer_held *variable = &u->ids[at[2]];
    memset(variable->values, 0, variable->count * sizeof(*variable->values));
    if (at + 4 < wer_next_instruction(at) && variable->count > 0)
        assign(u, WER_ONE, &u->ids[at[4]], variable->values);
}

// Sends the pixels for which `truth` holds from one block to another.
static void send(struct wer_unroller *u, const struct wer_held *from, uint32_t label, int truth)
{
    struct wer_held *to = &u->ids[label];
    int going = wer_code_and(u->code, from->present, truth);
    if (going == WER_ZERO)
        return;
    for (const uint32_t *at = wer_next_instruction(to->label);
         op_of(at) == SpvOpPhi || op_of(at) == SpvOpLine || op_of(at) == SpvOpNoLine;
         at = wer_next_instruction(at))
        for (const uint32_t *pair = at + 3; op_of(at) == SpvOpPhi && pair < wer_next_instruction(at);
             pair += 2)
            if (&u->ids[pair[1]] == from)
                assign(u, to->arrivals == WER_ZERO ? WER_ONE : going, &u->ids[pair[0]],
                       u->ids[at[2]].values + u->ids[at[2]].count);
    to->arrivals = wer_code_or(u->code, to->arrivals, going);
    if (to->label > from->label)
        return;
    if (!u->module->ids[label].loop_merge || going != to->present)
        wer_code_refuse(u->code);
    u->again = to->label;
}

static void take_switch(struct wer_unroller *u, const struct wer_held *block, const uint32_t *at)
{
    int others = WER_ONE;
    for (const uint32_t *pair = at + 3; pair < wer_next_instruction(at); pair += 2) {
        int matches = DO(EQUAL, u->ids[at[1]].values[0], wer_code_constant(u->code, (float)(int32_t)pair[0]));
        send(u, block, pair[1], matches);
        others = wer_code_and(u->code, others, wer_code_not(u->code, matches));
    }
    send(u, block, at[2], others);
}

static void execute(struct wer_unroller *u, const struct wer_held *block, const uint32_t *at)
{
    switch (op_of(at)) {
    case SpvOpBranch:
        send(u, block, at[1], WER_ONE);
        break;
    case SpvOpBranchConditional:
        send(u, block, at[2], u->ids[at[1]].values[0]);
        send(u, block, at[3], wer_code_not(u->code, u->ids[at[1]].values[0]));
        break;
    case SpvOpSwitch:
        take_switch(u, block, at);
        break;
    case SpvOpKill:
        u->io->kept = wer_code_and(u->code, u->io->kept, wer_code_not(u->code, block->present));
        break;
    case SpvOpPhi:
        memcpy(u->ids[at[2]].values, u->ids[at[2]].values + u->ids[at[2]].count,
               u->ids[at[2]].count * sizeof(int));
        break;
    case SpvOpVariable:
        declare(u, at);
        break;
    case SpvOpAccessChain:
        follow_chain(u, at);
        break;
    case SpvOpLoad:
        load(u, at);
        break;
    case SpvOpStore:
        assign(u, block->present, &u->ids[at[2]], reach(u, &u->ids[at[1]], u->ids[at[2]].count));
        break;
    case SpvOpCopyMemory:
        wer_code_refuse(u->code);
        break;
    default:
        if (has_value(at))
            wer_unroll_value(u, at);
    }
}

void wer_unroll(struct wer_unroller *u, struct wer_code *code, struct wer_stage_io *io)
{
    u->code = code;
    u->io = io;
    io->kept = WER_ONE;
    code->refused |= u->too_large;
    for (int i = 0; i < u->module->blocks.count; i++)
        u->ids[u->module->blocks.items[i]].arrivals = i == 0 ? WER_ONE : WER_ZERO;

    struct wer_held declarations = { .present = WER_ONE }, *block = &declarations;
    int budget = MOST_INSTRUCTIONS;
    for (const uint32_t *at = u->start; at < u->module->end && !code->refused;
         at = u->again ? u->again : wer_next_instruction(at)) {
        u->again = NULL;
        if (op_of(at) == SpvOpLabel) {
            block = &u->ids[at[1]];
            block->present = block->arrivals;
            block->arrivals = WER_ZERO;
        } else if (block->present != WER_ZERO) {
            execute(u, block, at);
        }
        code->refused |= --budget == 0;
    }
}

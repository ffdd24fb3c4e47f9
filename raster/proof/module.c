#include "raster/proof/module.h"

#include <string.h>

enum { HEADER_WORDS = 5, BOUND_WORD = 3 };

// The header defines this inline, and so one file must ask for a copy to call.
extern inline void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType);

static bool read_decoration(struct wer_arena *arena, struct wer_machine *m, const uint32_t *at, SpvOp op)
{
    struct wer_id *id = &m->ids[at[1]];
    if (op == SpvOpName) {
        id->slot = wer_texture_slot((const char *)(at + 2), "");
    } else if (op == SpvOpMemberDecorate &&
               at[3] == SpvDecorationOffset) { // they come in order, and there is one block
        return WER_APPEND(arena, &m->member_offsets, (int)at[4] / 4);
    } else if (op == SpvOpDecorate && at[2] == SpvDecorationArrayStride) {
        id->stride = (int)at[3] / 4;
    } else if (op == SpvOpDecorate && at[2] == SpvDecorationLocation && at[3] < WER_LOCATIONS) {
        id->offset = 4 * (int)at[3];
    } else if (op == SpvOpDecorate && at[2] == SpvDecorationBuiltIn && at[3] == SpvBuiltInPosition) {
        id->offset = 4 * WER_POSITION_LOCATION;
    }
    return true;
}

static void read_type(struct wer_machine *m, const uint32_t *at, SpvOp op)
{
    struct wer_id *type = &m->ids[at[1]];
    type->declaration = at;
    int64_t count = op == SpvOpTypeBool || op == SpvOpTypeInt || op == SpvOpTypeFloat;
    if (op == SpvOpTypeVector || op == SpvOpTypeMatrix)
        count = (int64_t)m->ids[at[2]].count * at[3];
    else if (op == SpvOpTypeArray && m->ids[at[3]].count == 1 && wer_is_bounded(m->ids[at[3]].value[0]))
        count = m->ids[at[2]].count * (int64_t)m->ids[at[3]].value[0].range.low;
    type->count = count <= WER_MAX_COMPONENTS ? (int)count : 0;
}

static void read_constant(struct wer_machine *m, const uint32_t *at, SpvOp op)
{
    struct wer_id *id = &m->ids[at[2]];
    float number;
    if (op == SpvOpConstant && id->count == 1) {
        memcpy(&number, at + 3, sizeof(number));
        bool is_float = (*id->type->declaration & SpvOpCodeMask) == SpvOpTypeFloat;
        // A large integer is not exact as a float, nor the same whether or not it has a sign.
        id->value[0] = is_float           ? WER_EXACTLY(number)
                       : at[3] < 1u << 24 ? WER_EXACTLY((float)at[3])
                                          : WER_ANYTHING;
    }
    for (int i = 0;
         i < id->count && (op == SpvOpConstantTrue || op == SpvOpConstantFalse || op == SpvOpConstantNull);
         i++)
        id->value[i] = WER_EXACTLY(op == SpvOpConstantTrue ? 1 : 0);
    struct wer_bound *out = id->value;
    for (const uint32_t *part = at + 3;
         op == SpvOpConstantComposite && id->count > 0 && part < wer_next_instruction(at); part++)
        out = mempcpy(out, m->ids[*part].value, m->ids[*part].count * sizeof(*out));
}

static bool read_result(struct wer_arena *arena, struct wer_machine *m, const uint32_t *at, SpvOp op)
{
    struct wer_id *id = &m->ids[at[2]];
    id->type = &m->ids[at[1]];
    bool is_local = op == SpvOpVariable && at[3] == SpvStorageClassFunction;
    id->local = is_local ? id : op == SpvOpAccessChain ? m->ids[at[3]].local : NULL;
    id->count = (is_local ? &m->ids[id->type->declaration[3]] : id->type)->count;
    if (!(id->value = WER_NEW(arena, struct wer_bound, id->count)))
        return false;
    for (int i = 0; i < id->count; i++)
        id->value[i] = WER_ANYTHING;
    read_constant(m, at, op);
    if (op == SpvOpVariable) {
        id->storage = at[3];
        id->offset = id->storage == SpvStorageClassUniform || is_local ? 0 : id->offset;
    }
    return true;
}

static bool read_instruction(struct wer_arena *arena, struct wer_machine *m, const uint32_t *at)
{
    SpvOp op = *at & SpvOpCodeMask;
    bool has_result, has_type;
    SpvHasResultAndType(op, &has_result, &has_type);
    if (op == SpvOpName || op == SpvOpDecorate || op == SpvOpMemberDecorate)
        return read_decoration(arena, m, at, op);
    if (op >= SpvOpTypeVoid && op <= SpvOpTypeFunction)
        read_type(m, at, op);
    if (op == SpvOpLoopMerge && m->blocks.count > 0)
        m->ids[m->blocks.items[m->blocks.count - 1]].loop_merge = at[1];
    if (op == SpvOpLabel) {
        m->body = m->body ? m->body : at;
        return WER_APPEND(arena, &m->blocks, at[1]);
    }
    return !has_type || read_result(arena, m, at, op);
}

struct wer_machine *wer_machine_create(struct wer_arena *arena, const uint32_t *words, size_t count)
{
    struct wer_machine *m = WER_NEW(arena, struct wer_machine, 1);
    if (!m || !(m->ids = WER_NEW(arena, struct wer_id, words[BOUND_WORD])))
        return NULL;
    m->end = words + count;
    m->id_count = words[BOUND_WORD];
    for (uint32_t id = 0; id < words[BOUND_WORD]; id++)
        m->ids[id].slot = m->ids[id].offset = -1;
    for (const uint32_t *at = words + HEADER_WORDS; at < m->end; at = wer_next_instruction(at))
        if (!read_instruction(arena, m, at))
            return NULL;
    return m;
}

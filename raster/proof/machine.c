#include "core/base/scalar.h"
#include "raster/proof/module.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <string.h>

struct run {
    struct wer_machine *machine;
    struct wer_id *ids, *block;
    struct wer_machine_io *io;
    bool stored[WER_LOCATIONS + 1][4];
    uint32_t next_merge;   // where the branch that comes next joins up
    uint32_t parted_until; // the block where all pixels are together again, or 0 if they are now
    bool failed;
};

// A scalar operand serves every component.
static struct wer_bound component(const struct wer_id *id, int index)
{
    return id->count == 1 ? id->value[0] : index < id->count ? id->value[index] : WER_ANYTHING;
}

static SpvOp kind_of(const struct wer_id *type)
{
    return *type->declaration & SpvOpCodeMask;
}

// The type of an array's, a matrix's or a vector's parts.
static const struct wer_id *part_of(const struct run *run, const struct wer_id *type)
{
    return &run->ids[type->declaration[2]];
}

static void follow_chain(struct run *run, const uint32_t *at, struct wer_id *result)
{
    const struct wer_id *base = &run->ids[at[3]], *type = &run->ids[base->type->declaration[3]];
    result->storage = base->storage;
    result->offset = base->offset;
    for (const uint32_t *step = at + 4; result->offset >= 0 && step < wer_next_instruction(at); step++) {
        struct wer_range index = component(&run->ids[*step], 0).range;
        bool known = index.low == index.high && index.low >= 0 && index.low < 4096,
             in_block = base->storage == SpvStorageClassUniform;
        if (known && kind_of(type) == SpvOpTypeStruct && in_block &&
            (int)index.low < run->machine->member_offsets.count) {
            result->offset += run->machine->member_offsets.items[(int)index.low];
            type = &run->ids[type->declaration[2 + (int)index.low]];
        } else if (known &&
                   (kind_of(type) == SpvOpTypeVector || (kind_of(type) == SpvOpTypeArray && in_block) ||
                    (base->local && type->count > 0))) {
            result->offset +=
                (int)index.low * (base->local ? part_of(run, type)->count : WER_MAX(type->stride, 1));
            type = part_of(run, type);
        } else {
            result->offset = -1;
        }
    }
}

static void load(const struct run *run, const struct wer_id *pointer, struct wer_id *result)
{
    result->slot = pointer->slot;
    if (pointer->local) {
        for (int i = 0; i < result->count; i++)
            result->value[i] = pointer->offset < 0 || pointer->offset + i >= pointer->local->count
                                   ? WER_ANYTHING
                                   : pointer->local->value[pointer->offset + i];
        return;
    }
    bool is_contiguous = kind_of(result->type) != SpvOpTypeArray && kind_of(result->type) != SpvOpTypeMatrix;
    for (int i = 0, at = pointer->offset; i < result->count; i++, at++) {
        bool known = pointer->offset >= 0 && is_contiguous;
        result->value[i] = known && pointer->storage == SpvStorageClassUniform && at < run->io->uniform_count
                               ? run->io->uniforms[at]
                           : known && pointer->storage == SpvStorageClassInput && at < 4 * WER_LOCATIONS
                               ? run->io->inputs[at / 4][at % 4]
                               : WER_ANYTHING;
    }
}

static void forget(struct wer_id *local)
{
    for (int i = 0; local && i < local->count; i++)
        local->value[i] = WER_ANYTHING;
}

static void store_local(const struct run *run, const struct wer_id *pointer, const struct wer_id *value)
{
    if (pointer->offset < 0 || pointer->offset + value->count > pointer->local->count) {
        forget(pointer->local);
        return;
    }
    struct wer_bound *out = pointer->local->value + pointer->offset;
    for (int i = 0; i < value->count; i++)
        out[i] = run->parted_until ? wer_bound_either(out[i], value->value[i]) : value->value[i];
}

// What a loop writes may be read on its next time round.
static void forget_loop_stores(const struct run *run, const uint32_t *at, uint32_t merge)
{
    for (; at < run->machine->end && !((*at & SpvOpCodeMask) == SpvOpLabel && at[1] == merge);
         at = wer_next_instruction(at))
        if ((*at & SpvOpCodeMask) == SpvOpStore)
            forget(run->ids[at[1]].local);
}

static void store(struct run *run, const struct wer_id *pointer, const struct wer_id *value)
{
    if (pointer->local)
        store_local(run, pointer, value);
    if (pointer->storage != SpvStorageClassOutput)
        return;
    run->failed |= pointer->offset < 0 || pointer->offset % 4 + value->count > 4;
    for (int i = 0, at = pointer->offset; !run->failed && i < value->count; i++, at++) {
        struct wer_bound *out = &run->io->outputs[at / 4][at % 4];
        *out = run->stored[at / 4][at % 4] ? wer_bound_either(*out, value->value[i]) : value->value[i];
        run->stored[at / 4][at % 4] = true;
    }
}

// Where the part that literal indices name starts, or -1.
static int find_part(const struct run *run, const struct wer_id *whole, const uint32_t *indices,
                     const uint32_t *end)
{
    int start = 0;
    for (const struct wer_id *type = whole->type; whole->count > 0 && indices < end; indices++) {
        type = part_of(run, type);
        start += (int)*indices * type->count;
    }
    return whole->count > 0 ? start : -1;
}

static void rearrange(const struct run *run, const uint32_t *at, SpvOp op, struct wer_id *result)
{
    const uint32_t *end = wer_next_instruction(at);
    const struct wer_id *first = &run->ids[at[3]];
    struct wer_bound *out = result->value;
    if (op == SpvOpCompositeConstruct) {
        for (const uint32_t *part = at + 3; part < end; part++)
            out = mempcpy(out, run->ids[*part].value, run->ids[*part].count * sizeof(*out));
    } else if (op == SpvOpCompositeExtract) {
        for (int i = 0, start = find_part(run, first, at + 4, end); i < result->count; i++)
            out[i] = start < 0 ? WER_ANYTHING : component(first, start + i);
    } else if (op == SpvOpCompositeInsert) {
        for (int i = 0, start = find_part(run, result, at + 5, end); i < result->count; i++)
            out[i] = i >= start && i < start + first->count ? first->value[i - start]
                                                            : component(&run->ids[at[4]], i);
    } else {
        for (int i = 0; i < result->count; i++) // an index may be 0xffffffff, for undefined
            out[i] = at[5 + i] < (uint32_t)first->count
                         ? first->value[at[5 + i]]
                         : component(&run->ids[at[4]], (int)WER_MIN(at[5 + i] - first->count, 99u));
    }
}

static struct wer_bound dot(const struct wer_id *a, int first, int stride, const struct wer_id *b, int count)
{
    struct wer_bound total = WER_EXACTLY(0);
    for (int i = 0; i < count; i++)
        total = wer_bound_add(total, wer_bound_multiply(component(a, first + i * stride), component(b, i)));
    return total;
}

static struct wer_bound length_of(const struct wer_id *a, const struct wer_id *b)
{
    struct wer_bound total = WER_EXACTLY(0);
    for (int i = 0; i < a->count; i++) {
        struct wer_bound part[3] = { a->value[i], b ? component(b, i) : WER_EXACTLY(0) };
        part[0] = wer_bound_instruction(SpvOpFSub, part);
        part[0] = wer_bound_function(GLSLstd450FAbs, part);
        total = wer_bound_add(total, wer_bound_multiply(part[0], part[0]));
    }
    return wer_bound_function(GLSLstd450Sqrt, (struct wer_bound[3]){ total });
}

static float period_of(bool is_function, unsigned code, struct wer_bound divisor)
{
    if (!is_function)
        return (code == SpvOpFMod || code == SpvOpFRem) && divisor.range.low == divisor.range.high
                   ? divisor.range.low
                   : 0;
    return code == GLSLstd450Sin || code == GLSLstd450Cos ? WER_TURN : code == GLSLstd450Fract ? 1 : 0;
}

static void each_component(const struct run *run, const uint32_t *at, bool is_function, struct wer_id *result)
{
    const uint32_t *operands = at + (is_function ? 5 : 3);
    unsigned code = is_function ? at[4] : *at & SpvOpCodeMask;
    int count = WER_MIN((int)(wer_next_instruction(at) - operands), 3);
    for (int i = 0; i < result->count; i++) {
        struct wer_bound values[3] = { WER_ANYTHING, WER_ANYTHING, WER_ANYTHING };
        for (int n = 0; n < count && operands[n] < run->machine->id_count; n++)
            values[n] = component(&run->ids[operands[n]], i);
        if (run->io->cycle && period_of(is_function, code, values[1]) > 0)
            run->io->cycle(run->io->user, values[0], period_of(is_function, code, values[1]));
        result->value[i] = (is_function ? wer_bound_function : wer_bound_instruction)(code, values);
    }
}

static void call(const struct run *run, const uint32_t *at, struct wer_id *result)
{
    const struct wer_id *first = &run->ids[at[5]];
    if (at[4] == GLSLstd450Length || at[4] == GLSLstd450Distance) {
        result->value[0] = length_of(first, at[4] == GLSLstd450Distance ? &run->ids[at[6]] : NULL);
    } else if (at[4] == GLSLstd450Normalize) {
        struct wer_bound length = length_of(first, NULL);
        for (int i = 0; i < result->count; i++) {
            struct wer_bound part =
                wer_bound_instruction(SpvOpFDiv, (struct wer_bound[3]){ component(first, i), length });
            result->value[i] = wer_is_bounded(part)
                                   ? wer_between(fmaxf(part.range.low, -1), fminf(part.range.high, 1))
                                   : part;
        }
    } else {
        each_component(run, at, true, result);
    }
}

static void join(const struct run *run, const uint32_t *at, struct wer_id *result)
{
    bool any = false;
    for (const uint32_t *pair = at + 3; pair < wer_next_instruction(at); pair += 2) {
        const struct wer_id *from = &run->ids[pair[1]];
        uint32_t here = (uint32_t)(run->block - run->ids);
        bool comes_round = !from->passed || from == run->block;
        if (!comes_round &&
            !(from->reached && (from->goes_anywhere || from->goes_to[0] == here || from->goes_to[1] == here)))
            continue;
        for (int i = 0; i < result->count; i++) {
            struct wer_bound value = comes_round ? WER_ANYTHING : component(&run->ids[pair[0]], i);
            result->value[i] = any ? wer_bound_either(result->value[i], value) : value;
        }
        any = true;
    }
}

static void compute(struct run *run, const uint32_t *at, SpvOp op, struct wer_id *result)
{
    const struct wer_id *a = &run->ids[at[3]];
    if (op == SpvOpPhi) {
        join(run, at, result);
    } else if (op == SpvOpExtInst) {
        call(run, at, result);
    } else if (op >= SpvOpVectorShuffle && op <= SpvOpCompositeInsert) {
        rearrange(run, at, op, result);
    } else if (op == SpvOpImageSampleImplicitLod || op == SpvOpImageSampleExplicitLod) {
        const struct wer_id *uv = &run->ids[at[4]];
        run->io->sample(run->io->user, uv->count == 2 ? a->slot : -1, uv->value, result->value);
    } else if (op == SpvOpDot || op == SpvOpMatrixTimesVector || op == SpvOpVectorTimesMatrix) {
        const struct wer_id *b = &run->ids[at[4]];
        for (int i = 0; i < result->count; i++)
            result->value[i] = op == SpvOpVectorTimesMatrix ? dot(b, i * a->count, 1, a, a->count)
                                                            : dot(a, i, result->count, b, b->count);
    } else {
        each_component(run, at, false, result);
    }
}

static void go_to(struct run *run, int branch, uint32_t label)
{
    // Blocks are run once, in order, which is enough if the only way back is to the top of a loop.
    run->failed |= run->ids[label].passed && !run->ids[label].loop_merge;
    run->ids[label].reached = true;
    run->block->goes_to[branch] = label;
}

static void execute(struct run *run, const uint32_t *at, SpvOp op)
{
    bool has_result, has_type;
    SpvHasResultAndType(op, &has_result, &has_type);
    bool parts = op == SpvOpSwitch ||
                 (op == SpvOpBranchConditional && !wer_is_exactly(component(&run->ids[at[1]], 0), 0) &&
                  !wer_is_exactly(component(&run->ids[at[1]], 0), 1));
    run->parted_until = parts && !run->parted_until ? run->next_merge : run->parted_until;
    if (op == SpvOpSelectionMerge) {
        run->next_merge = at[1];
    } else if (op == SpvOpVariable) {
        forget(run->ids[at[2]].local);
    } else if (op == SpvOpBranch) {
        go_to(run, 0, at[1]);
    } else if (op == SpvOpBranchConditional) {
        for (int branch = 0; branch < 2; branch++)
            if (!wer_is_exactly(component(&run->ids[at[1]], 0), branch ? 1 : 0))
                go_to(run, branch, at[2 + branch]);
    } else if (op == SpvOpSwitch) {
        run->block->goes_anywhere = true;
        for (const uint32_t *label = at + 2; label < wer_next_instruction(at); label += 2)
            go_to(run, 0, *label);
    } else if (op == SpvOpKill || op == SpvOpFunctionCall) {
        run->failed = true;
    } else if (op == SpvOpStore) {
        store(run, &run->ids[at[1]], &run->ids[at[2]]);
    } else if (op == SpvOpLoad) {
        load(run, &run->ids[at[3]], &run->ids[at[2]]);
    } else if (op == SpvOpAccessChain) {
        follow_chain(run, at, &run->ids[at[2]]);
    } else if (op == SpvOpSampledImage) {
        run->ids[at[2]].slot = run->ids[at[3]].slot;
    } else if (has_type && op != SpvOpUndef && run->ids[at[2]].count > 0) {
        compute(run, at, op, &run->ids[at[2]]);
    }
}

static void enter_block(struct run *run, const uint32_t *label)
{
    run->block = &run->ids[label[1]];
    run->block->passed = true;
    run->parted_until = run->parted_until == label[1] ? 0 : run->parted_until;
    if (run->block->loop_merge && run->block->reached) {
        forget_loop_stores(run, label, run->block->loop_merge);
        run->parted_until = run->parted_until ? run->parted_until : run->block->loop_merge;
    }
}

bool wer_machine_run(struct wer_machine *machine, struct wer_machine_io *io)
{
    struct run run = {
        .machine = machine, .ids = machine->ids, .block = &machine->ids[machine->body[1]], .io = io
    };
    for (int i = 0; i < machine->blocks.count; i++) {
        struct wer_id *block = &machine->ids[machine->blocks.items[i]];
        *block = (struct wer_id){ .reached = i == 0, .loop_merge = block->loop_merge };
    }
    for (int i = 0; i < 4 * (WER_LOCATIONS + 1); i++)
        io->outputs[i / 4][i % 4] = WER_ANYTHING;
    for (const uint32_t *at = machine->body; at < machine->end && !run.failed;
         at = wer_next_instruction(at)) {
        SpvOp op = *at & SpvOpCodeMask;
        if (op == SpvOpLabel) {
            enter_block(&run, at);
        } else if (run.block->reached) {
            execute(&run, at, op);
        }
    }
    return !run.failed;
}

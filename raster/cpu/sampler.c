#include "raster/cpu/sampler.h"

#include "raster/cpu/repack.h"

#define DO(...) WER_DO(code, __VA_ARGS__)
#define NUMBER(number) wer_code_constant(code, (float)(number))

struct wer_sampler wer_sampler_of(const struct wer_target *target, struct wer_sampling sampling, int pair)
{
    enum wer_format format = wer_storage_of(target)->format;
    struct wer_sampler sampler = { .level_count = sampling.mipmapped ? target->top_level + 1 : 1,
                                   .texel_bytes = wer_format_channels(format),
                                   .halves = wer_format_is_float(format),
                                   .nearest = sampling.nearest,
                                   .repeat = sampling.repeat };
    for (int level = 0; level < sampler.level_count; level++) {
        sampler.levels[level] = wer_level_of(target, level, pair);
        sampler.level_offsets[level] = sampler.levels[level].pixels - sampler.levels[0].pixels;
    }
    return sampler;
}

bool wer_samplers_init(struct wer_samplers *samplers, struct wer_arena *arena, struct wer_code *code,
                       const struct wer_task *task)
{
    int used = WER_SLOTS;
    while (used > 0 && !task->sources[used - 1])
        used--;
    *samplers = (struct wer_samplers){ .code = code,
                                       .arena = arena,
                                       .task = task,
                                       .slots = wer_arena_alloc(arena, used, sizeof(*samplers->slots)) };
    if (!samplers->slots)
        return false;
    for (int slot = 0; slot < used; slot++) {
        if (!task->sources[slot])
            continue;
        const struct wer_target *target = task->sources[slot]->target;
        struct wer_sampling sampling = { 0 };
        if (task->recipe.kind == WER_TASK_DRAW && target->planes == WER_PLANES_COLOUR)
            sampling = task->recipe.sampling[slot];
        for (int pair = 0; pair < 2; pair++)
            samplers->slots[slot][pair] = wer_sampler_of(target, sampling, pair);
    }
    return true;
}

const struct wer_target *wer_target_of_sampler(const struct wer_samplers *samplers,
                                               const struct wer_sampler *sampler)
{
    const size_t slot = ((const char *)sampler - (const char *)samplers->slots) / sizeof(*samplers->slots);
    return samplers->task->sources[slot]->target;
}

static int find_detail(struct wer_code *code, const int uv[2], const int size[2])
{
    int squares[2] = { WER_ZERO, WER_ZERO };
    for (int axis = 0; axis < 2; axis++) {
        for (int i = 0; i < 2; i++) {
            int texels = DO(MULTIPLY, wer_code_slope(code, uv[i], axis), NUMBER(size[i]));
            squares[axis] = DO(ADD, DO(MULTIPLY, texels, texels), squares[axis]);
        }
    }
    return DO(MULTIPLY, DO(ROUGH_LOG2, DO(MAX, squares[0], squares[1])), NUMBER(0.5));
}

static int unpack_channel(struct wer_code *code, int packed, bool halves, int channel)
{
    struct wer_code_node node = { .op = WER_OP_BYTE0 + channel, .in = { packed, NUMBER(1.0f / 255) } };
    if (halves)
        node = (struct wer_code_node){ .op = WER_OP_HALF0 + channel % 2, .in = { packed } };
    return wer_code_apply(code, node);
}

// Equal samples are made once only if their sampler is the same one. NULL if there is no memory.
static const struct wer_sampler *sampler_of_level(struct wer_samplers *samplers,
                                                  const struct wer_target *target,
                                                  struct wer_level_sampler wanted)
{
    for (int i = 0; i < samplers->levels.count; i++) {
        const struct wer_level_sampler *known = samplers->levels.items[i];
        if (known->whole == wanted.whole && known->level == wanted.level &&
            known->transposed == wanted.transposed)
            return &known->sampler;
    }
    struct wer_level_sampler *made = WER_NEW(samplers->arena, struct wer_level_sampler, 1);
    if (!made || !WER_APPEND(samplers->arena, &samplers->levels, made))
        return NULL;
    *made = wanted;
    made->sampler = *wanted.whole;
    made->sampler.level_count = 1;
    made->sampler.levels[0] =
        wanted.transposed ? wer_transposed_level(target, wanted.level) : wanted.whole->levels[wanted.level];
    samplers->arena->failed |= !made->sampler.levels[0].pixels;
    return samplers->arena->failed ? NULL : &made->sampler;
}

static int sample_grid_level(struct wer_samplers *samplers, const struct wer_target *target, const int at[2],
                             struct wer_level_sampler level)
{
    struct wer_code *code = samplers->code;
    const struct wer_sampler *sampler = sampler_of_level(samplers, target, level);
    if (!sampler)
        return WER_ZERO;
    struct wer_code_node sample = { .op = WER_OP_SAMPLE_GRID, .data = sampler };
    for (int axis = 0; axis < 2; axis++)
        sample.in[axis] = wer_code_apply(code, (struct wer_code_node){ .op = WER_OP_LOCATE_X + axis,
                                                                       .in = { at[axis ^ level.transposed] },
                                                                       .data = sampler });
    return wer_code_apply(code, sample);
}

// The level of detail is chosen as the kernels choose it.
static int sample_grid(struct wer_samplers *samplers, const struct wer_target *target, const int at[2],
                       int detail, struct wer_level_sampler level)
{
    const float asked = samplers->code->nodes[detail].number;
    float found = asked > 0 ? WER_MIN(asked, (float)level.whole->level_count - 1) : 0;
    if (level.whole->nearest)
        found = rintf(found);
    const int fixed = (int)(found * 256);
    level.level = fixed / 256;
    const int finer = sample_grid_level(samplers, target, at, level);
    if (fixed % 256 == 0)
        return finer;
    level.level++;
    const int coarser = sample_grid_level(samplers, target, at, level);
    return wer_code_apply(samplers->code, (struct wer_code_node){ .op = WER_OP_MIX_LEVELS,
                                                                  .in = { finer, coarser, detail },
                                                                  .data = level.whole });
}

static int sample_texel(struct wer_samplers *samplers, const struct wer_target *target,
                        const struct wer_sampler *sampler, const int at[2], int detail)
{
    struct wer_code *code = samplers->code;
    const enum wer_rate u = code->nodes[at[0]].rate, v = code->nodes[at[1]].rate;
    const bool upright = u == WER_BY_COLUMN && v == WER_BY_ROW;
    const bool transposed = u == WER_BY_ROW && v == WER_BY_COLUMN && wer_is_worth_repacking(target);
    if ((upright || transposed) && wer_code_is_constant(code, detail))
        return sample_grid(samplers, target, at, detail,
                           (struct wer_level_sampler){ .whole = sampler, .transposed = transposed });
    return wer_code_apply(
        code, (struct wer_code_node){ .op = WER_OP_SAMPLE, .in = { at[0], at[1], detail }, .data = sampler });
}

static void read_flat(struct wer_samplers *samplers, const struct wer_lookup *lookup, int texel[4])
{
    struct wer_code *code = samplers->code;
    const struct wer_target *target = samplers->task->sources[lookup->slot]->target;
    const struct wer_sampler *pairs = samplers->slots[lookup->slot];
    int detail = lookup->detail;
    if (pairs->level_count == 1)
        detail = WER_ZERO;
    else if (detail == WER_NONE)
        detail = DO(ADD, find_detail(code, lookup->at, target->size), lookup->bias);

    int texels[2] = { sample_texel(samplers, target, &pairs[0], lookup->at, detail) };
    texels[1] = pairs->halves ? sample_texel(samplers, target, &pairs[1], lookup->at, detail) : texels[0];
    for (int c = 0; c < 4; c++) {
        if (c >= wer_format_channels(target->format))
            texel[c] = c == 3 ? WER_ONE : WER_ZERO;
        else if (target->ranges && wer_is_channel_even(target, c))
            texel[c] = NUMBER(target->ranges->whole.low[c] * (1.0f / 255));
        else
            texel[c] = unpack_channel(code, texels[c / 2], pairs->halves, c);
    }
}

// In texels from the first one's centre: from 0 to side - 1, or up to `side` if the picture repeats.
static int locate(struct wer_code *code, const struct wer_sampler *sampler, int coordinate, int side)
{
    if (!sampler->nearest)
        coordinate = DO(SUBTRACT, coordinate, NUMBER(0.5 / side));
    if (sampler->repeat)
        coordinate = DO(FRACT, coordinate);
    int texels = DO(CLAMP, DO(MULTIPLY, coordinate, NUMBER(side)), WER_ZERO, NUMBER(side - !sampler->repeat));
    return sampler->nearest ? DO(FLOOR, texels) : texels;
}

// Mixes two slices, each of which is a part of one tall picture.
static void read_volume(struct wer_samplers *samplers, const struct wer_lookup *lookup, int texel[4])
{
    struct wer_code *code = samplers->code;
    const struct wer_target *target = samplers->task->sources[lookup->slot]->target;
    const struct wer_sampler *sampler = samplers->slots[lookup->slot];
    int row = DO(ADD, locate(code, sampler, lookup->at[1], target->size[1]), NUMBER(0.5));
    int depth = locate(code, sampler, lookup->at[2], target->slices);
    int first = DO(FLOOR, depth), next = DO(ADD, first, WER_ONE);
    const int slices[2] = { first, DO(SELECT, DO(LESS, next, NUMBER(target->slices)), next, WER_ZERO) };

    int texels[2][4];
    for (int i = 0; i < 2; i++) {
        int stored_row = DO(ADD, DO(MULTIPLY, slices[i], NUMBER(target->size[1] + 1)), row);
        int v = DO(DIVIDE, stored_row, NUMBER(sampler->levels[0].size[1]));
        read_flat(samplers, &(struct wer_lookup){ .slot = lookup->slot, .at = { lookup->at[0], v } },
                  texels[i]);
    }
    int weight = DO(SUBTRACT, depth, first);
    for (int c = 0; c < 4; c++)
        texel[c] = DO(ADD, DO(MULTIPLY, DO(SUBTRACT, texels[1][c], texels[0][c]), weight), texels[0][c]);
}

static void read_shadow(struct wer_samplers *samplers, const struct wer_lookup *lookup, int texel[4])
{
    const struct wer_code_node compare = { .op = WER_OP_COMPARE,
                                           .in = { lookup->at[0], lookup->at[1], lookup->at[2] },
                                           .data = samplers->slots[lookup->slot] };
    texel[0] = wer_code_apply(samplers->code, compare);
}

void wer_samplers_look_up(void *user, const struct wer_lookup *lookup, int texel[4])
{
    struct wer_samplers *samplers = user;
    const struct wer_task *source = lookup->slot < 0 ? NULL : samplers->task->sources[lookup->slot];

    // A slot with nothing of the right kind holds zeros, and casts no shadow.
    for (int c = 0; c < 4; c++)
        texel[c] = lookup->kind == WER_TEXTURE_SHADOW ? WER_ONE : WER_ZERO;
    if (!source || wer_texture_kind_of(source->target) != lookup->kind)
        return;
    samplers->read_slots |= 1u << lookup->slot;
    const struct wer_code_node *nodes = samplers->code->nodes;
    if ((nodes[lookup->at[0]].rate | nodes[lookup->at[1]].rate) != WER_BY_PIXEL)
        samplers->early_slots |= 1u << lookup->slot;
    if (lookup->kind == WER_TEXTURE_SHADOW)
        read_shadow(samplers, lookup, texel);
    else if (lookup->kind == WER_TEXTURE_VOLUME)
        read_volume(samplers, lookup, texel);
    else
        read_flat(samplers, lookup, texel);
}

#include "raster/cpu/sprites.h"

#include "raster/cpu/linear.h"
#include "raster/cpu/sheets.h"

#include <math.h>

// Larger quads miss the cache more than the texture does, and are not worth their memory.
enum { MOST_QUAD_BYTES = 18 << 20 };

struct match {
    struct wer_code *code;
    const struct wer_sampler *sampler;
    int samples[WER_SPRITE_SAMPLES], sample_count;
    int channels[4]; // of the texture, that each of the colour's is made from; or WER_NONE
    int values[WER_SPRITE_VALUES];
};

static bool is_by_shape(const struct wer_code *code, int value)
{
    return !(code->nodes[value].rate & WER_BY_COLUMN);
}

static bool is_plane(const struct wer_code *code, int value)
{
    return is_by_shape(code, value) || code->nodes[value].op == WER_OP_INPUT;
}

// Its index among the match's samples; or WER_NONE.
static int match_sample(struct match *m, int value)
{
    for (int i = 0; i < m->sample_count; i++)
        if (m->samples[i] == value)
            return i;
    const struct wer_code_node *node = &m->code->nodes[value];
    if (node->op != WER_OP_SAMPLE || node->data != m->sampler || m->sample_count == WER_SPRITE_SAMPLES)
        return WER_NONE;
    if (!is_plane(m->code, node->in[0]) || !is_plane(m->code, node->in[1]) ||
        !is_by_shape(m->code, node->in[2]))
        return WER_NONE;
    const int index = m->sample_count++;
    m->samples[index] = value;
    m->values[WER_SPRITE_U + index] = node->in[0];
    m->values[WER_SPRITE_V + index] = node->in[1];
    m->values[WER_SPRITE_DETAIL + index] = node->in[2];
    return index;
}

static bool match_channel(struct match *m, int channel, int value)
{
    struct wer_code *code = m->code;
    struct wer_sum sum;
    if (!wer_expand_sum(code, value, WER_BY_ROW, &sum))
        return false;
    int *bias = &m->values[WER_SPRITE_BIAS + channel];
    m->channels[channel] = WER_NONE;
    for (int i = 0; i < sum.count; i++) {
        const struct wer_term term = sum.terms[i];
        if (term.channel == WER_NONE) {
            if (!is_by_shape(code, term.value))
                return false;
            *bias = WER_DO(code, ADD, WER_DO(code, MULTIPLY, term.value, term.factor), *bias);
            continue;
        }
        const int sample = match_sample(m, term.value);
        if (sample == WER_NONE || (m->channels[channel] != WER_NONE && m->channels[channel] != term.channel))
            return false;
        m->channels[channel] = term.channel;
        m->values[WER_SPRITE_FACTOR + 4 * sample + channel] = term.factor;
    }
    return true;
}

const struct wer_sprite_shader *wer_match_sprite(struct wer_code *code, struct wer_arena *arena,
                                                 const struct wer_task *task,
                                                 const struct wer_sampler *sampler, const int colour[4])
{
    const struct wer_target *texture = task->sources[0] ? task->sources[0]->target : NULL;
    // Only a texture that never changes has ranges.
    if (!texture || !texture->ranges || sampler->nearest)
        return NULL;
    struct match m = { .code = code, .sampler = sampler };
    for (int c = 0; c < 4; c++)
        if (!match_channel(&m, c, colour[c]))
            return NULL;
    if (m.sample_count == 0 || code->refused)
        return NULL;

    struct wer_sprite_shader *shader = WER_NEW(arena, struct wer_sprite_shader, 1);
    if (!shader)
        return NULL;
    *shader = (struct wer_sprite_shader){ .texture = texture,
                                          .layout.repeat = sampler->repeat,
                                          .level_count = sampler->level_count,
                                          .sample_count = m.sample_count };
    for (int c = 0; c < 4; c++)
        if (m.channels[c] != WER_NONE)
            shader->layout.channels |= 1u << m.channels[c];
    for (int c = 0; c < 4; c++)
        if (m.channels[c] != WER_NONE)
            shader->from[c] = __builtin_popcount(shader->layout.channels & ((1u << m.channels[c]) - 1));
    return wer_routine_build(arena, code, m.values, WER_SPRITE_VALUES, true, &shader->routine) ? shader
                                                                                               : NULL;
}

// Splits the factors into a scale for each channel and a weight for each sample. False if they are no such
// product.
static bool factorise(const struct wer_plane values[WER_SPRITE_VALUES], struct wer_sprite *sprite,
                      float weights[WER_SPRITE_SAMPLES])
{
    const struct wer_plane *first = values + WER_SPRITE_FACTOR, *second = first + 4;
    float strongest = 0;
    weights[1] = 0;
    for (int c = 0; c < 4; c++) {
        sprite->scale[c] = first[c].value + second[c].value;
        sprite->bias[c] = values[WER_SPRITE_BIAS + c].value;
        if (fabsf(sprite->scale[c]) > strongest) {
            strongest = fabsf(sprite->scale[c]);
            weights[1] = second[c].value / sprite->scale[c];
        }
    }
    weights[0] = 1 - weights[1];
    for (int c = 0; c < 4; c++) {
        // A factor is for a byte, so this is a fortieth of a level.
        bool is_product = fabsf(sprite->scale[c] * weights[1] - second[c].value) < 1e-4f / 255;
        if (!is_product || !isfinite(sprite->bias[c]))
            return false;
    }
    sprite->only_alpha = sprite->scale[0] == 0 && sprite->scale[1] == 0 && sprite->scale[2] == 0;
    sprite->tint = 0;
    for (int c = 0; c < 3; c++)
        sprite->tint |= (uint32_t)rintf(WER_CLAMP(sprite->bias[c], 0, 1) * 255) << 8 * c;
    return true;
}

static uint32_t to_fixed(double texels)
{
    const double limit = 0x1p40;
    return (uint32_t)(int64_t)rint(WER_CLAMP(texels, -limit, limit) * 65536);
}

static bool add_tap(const struct wer_sprite_shader *shader, struct wer_arena *arena,
                    const struct wer_plane uv[2], int level, float weight, struct wer_sprite *sprite)
{
    if (weight == 0)
        return true;
    if (wer_quad_bytes(shader->texture, level, shader->layout) > MOST_QUAD_BYTES)
        return false;
    struct wer_sprite_tap *tap = &sprite->taps[sprite->tap_count++];
    tap->quads = wer_quads_of(shader->texture, level, shader->layout);
    if (!tap->quads) {
        arena->failed = true;
        return false;
    }
    tap->weight = weight / WER_SPRITE_GAIN;
    tap->columns = wer_level_side(shader->texture, level, 0) + 1;
    tap->last = tap->columns * (wer_level_side(shader->texture, level, 1) + 1) - 1;
    for (int axis = 0; axis < 2; axis++) {
        // The kernel cuts positions down to 128ths across and 256ths down, and this rounds them.
        const double side = wer_level_side(shader->texture, level, axis), rounding = axis ? 0x1p-9 : 0x1p-8;
        tap->start[axis] = to_fixed(uv[axis].value * side + 0.5 + rounding);
        tap->across[axis] = to_fixed(uv[axis].slopes[0] * side);
        tap->down[axis] = to_fixed(uv[axis].slopes[1] * side);
    }
    return true;
}

bool wer_set_up_sprite(const struct wer_sprite_shader *shader, struct wer_arena *arena,
                       const struct wer_plane values[WER_SPRITE_VALUES], const struct wer_shape *shape,
                       struct wer_sprite *sprite)
{
    float weights[WER_SPRITE_SAMPLES];
    if (!factorise(values, sprite, weights))
        return false;
    sprite->tap_count = 0;
    sprite->words = wer_quad_words(shader->layout);
    for (int c = 0; c < 4; c++)
        sprite->from[c] = shader->from[c];

    for (int i = 0; i < shader->sample_count; i++) {
        const struct wer_plane uv[2] = { values[WER_SPRITE_U + i], values[WER_SPRITE_V + i] };
        if (!wer_stays_in_texture(shape, uv[0], shape->rect) ||
            !wer_stays_in_texture(shape, uv[1], shape->rect))
            return false;
        const float asked = values[WER_SPRITE_DETAIL + i].value;
        const float detail = asked > 0 ? WER_MIN(asked, (float)shader->level_count - 1) : 0;
        const int level = (int)detail;
        const float coarser = floorf((detail - (float)level) * 256) / 256;
        if (!add_tap(shader, arena, uv, level, weights[i] * (1 - coarser), sprite) ||
            !add_tap(shader, arena, uv, level + 1, weights[i] * coarser, sprite))
            return false;
    }
    return wer_mix_frames(arena, shape, sprite);
}

int wer_find_invisible_alpha(const struct wer_sprite_shader *shader,
                             const struct wer_plane values[WER_SPRITE_VALUES],
                             const struct wer_sprite *sprite)
{
    // Smaller levels are the author's, and may be brighter.
    for (int i = 0; shader->level_count > 1 && i < shader->sample_count; i++)
        if (!(values[WER_SPRITE_DETAIL + i].value <= 0))
            return 0;
    float gain = 0;
    for (int i = 0; i < sprite->tap_count; i++)
        gain += fabsf(sprite->taps[i].weight * WER_SPRITE_GAIN * sprite->scale[3]) * 255;
    const float invisible = 0.499f / gain;
    return invisible > 0 ? (int)WER_MIN(invisible, 255) : 0;
}

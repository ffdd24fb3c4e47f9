#include "tests/support/plain_kernels.h"

#include <math.h>
#include <string.h>

float float_of_word(uint32_t word)
{
    float number;
    memcpy(&number, &word, sizeof(number));
    return number;
}

uint32_t word_of_float(float number)
{
    uint32_t word;
    memcpy(&word, &number, sizeof(word));
    return word;
}

float float_of_half(uint32_t half)
{
    int exponent = half >> 10 & 31, mantissa = half & 1023;
    float size = ldexpf((float)(mantissa + 1024), exponent - 25);
    if (exponent == 0)
        size = ldexpf((float)mantissa, -24);
    if (exponent == 31)
        size = mantissa ? NAN : INFINITY;
    return half & 0x8000 ? -size : size;
}

static uint32_t half_of_float(float x, bool nearest)
{
    uint32_t sign = signbit(x) ? 0x8000 : 0;
    if (!isfinite(x))
        return isnan(x) ? 0x7e00 : sign | 0x7c00;
    int exponent = WER_MAX(x == 0 ? -14 : ilogbf(x), -14);
    double steps = ldexp(fabsf(x), 10 - exponent);
    int half = (exponent + 14) * 1024 + (int)(nearest ? rint(steps) : trunc(steps));
    return sign | WER_MIN(half, nearest ? 0x7c00 : 0x7bff);
}

uint32_t two_halves(float low, float high, bool nearest)
{
    return half_of_float(low, nearest) | half_of_float(high, nearest) << 16;
}

static float clamp(float x, float low, float high)
{
    x = x > low ? x : low;
    return x < high ? x : high;
}

static uint32_t byte_of_float(float x)
{
    return (uint32_t)rintf(clamp(x, 0, 1) * 255);
}

static uint32_t saturate(double x, double low, double high)
{
    return isnan(x) ? 0 : (uint32_t)(int64_t)WER_CLAMP(x, low, high);
}

static int byte_in(uint32_t texel, int which)
{
    return texel >> 8 * which & 255;
}

// The two texels that a coordinate lies between, and the second's weight in 256ths.
struct between {
    int texels[2], weight;
};

// In 256ths of a texel, from the first one's centre.
static uint32_t locate(const struct wer_sampler *sampler, float coordinate, int side)
{
    float size = (float)side;
    if (sampler->repeat)
        coordinate -= floorf(coordinate);
    float at = coordinate * (size * 256) - 128;
    if (sampler->nearest)
        at = clamp(floorf(coordinate * size + 0x1p-12f), 0, size - 1) * 256;
    else if (sampler->repeat)
        at = clamp(at, -128, size * 256 - 128);
    else
        at = clamp(at, 0, size * 256 - 256);
    return ((int)rintf(at) + side * 256) % (side * 256);
}

static struct between between_at(uint32_t position, int side)
{
    const int texel = (int)position / 256;
    return (struct between){ .texels = { texel, (texel + 1) % side }, .weight = (int)position % 256 };
}

static struct between find_between(const struct wer_sampler *sampler, float coordinate, int side)
{
    return between_at(locate(sampler, coordinate, side), side);
}

static uint32_t texel_at(const struct wer_sampler *sampler, const struct wer_level *level, int x, int y)
{
    uint32_t texel = 0;
    memcpy(&texel, level->pixels + y * level->stride + x * sampler->texel_bytes, sampler->texel_bytes);
    return texel;
}

static float channel_of(const struct wer_sampler *sampler, uint32_t texel, int channel)
{
    return sampler->halves ? float_of_half(texel >> 16 * channel) : (float)byte_in(texel, channel);
}

static float mix_channel(const struct wer_sampler *sampler, float a, float b, int weight)
{
    if (weight == 0)
        return a;
    float mixed = (b - a) * ((float)weight / 256) + a;
    return sampler->halves ? mixed : floorf(mixed + 0.5f);
}

static float filter(const struct wer_sampler *sampler, const struct wer_level *level, struct between x,
                    struct between y, int channel)
{
    float rows[2];
    for (int i = 0; i < 2; i++) {
        float left = channel_of(sampler, texel_at(sampler, level, x.texels[0], y.texels[i]), channel);
        float right = channel_of(sampler, texel_at(sampler, level, x.texels[1], y.texels[i]), channel);
        rows[i] = mix_channel(sampler, left, right, x.weight);
    }
    return mix_channel(sampler, rows[0], rows[1], y.weight);
}

static float sample_level(const struct wer_sampler *sampler, int index, float u, float v, int channel)
{
    const struct wer_level *level = &sampler->levels[index];
    return filter(sampler, level, find_between(sampler, u, level->size[0]),
                  find_between(sampler, v, level->size[1]), channel);
}

static int channel_count(const struct wer_sampler *sampler)
{
    return sampler->halves ? 2 : sampler->texel_bytes;
}

static uint32_t in_texel(const struct wer_sampler *sampler, float value, int channel)
{
    return sampler->halves ? half_of_float(value, true) << 16 * channel : (uint32_t)value << 8 * channel;
}

// In 256ths of a level.
static int locate_level(const struct wer_sampler *sampler, float detail)
{
    detail = clamp(detail, 0, (float)sampler->level_count - 1);
    return (int)((sampler->nearest ? rintf(detail) : detail) * 256);
}

static uint32_t sample(const struct wer_sampler *sampler, float u, float v, float detail)
{
    const int fixed = locate_level(sampler, detail);
    uint32_t texel = 0;
    for (int channel = 0; channel < channel_count(sampler); channel++) {
        const float finer = sample_level(sampler, fixed / 256, u, v, channel);
        const float coarser = sample_level(sampler, (fixed + 255) / 256, u, v, channel);
        texel |= in_texel(sampler, mix_channel(sampler, finer, coarser, fixed % 256), channel);
    }
    return texel;
}

static uint32_t sample_grid(const struct wer_sampler *sampler, uint32_t x, uint32_t y)
{
    const struct wer_level *level = &sampler->levels[0];
    uint32_t texel = 0;
    for (int channel = 0; channel < channel_count(sampler); channel++) {
        const float value =
            filter(sampler, level, between_at(x, level->size[0]), between_at(y, level->size[1]), channel);
        texel |= in_texel(sampler, value, channel);
    }
    return texel;
}

static uint32_t mix_levels(const struct wer_sampler *sampler, uint32_t finer, uint32_t coarser, float detail)
{
    const int weight = locate_level(sampler, detail) % 256;
    uint32_t texel = 0;
    for (int channel = 0; channel < channel_count(sampler); channel++) {
        const float value = mix_channel(sampler, channel_of(sampler, finer, channel),
                                        channel_of(sampler, coarser, channel), weight);
        texel |= in_texel(sampler, value, channel);
    }
    return texel;
}

void plain_tap(const struct wer_sampler *sampler, uint32_t across, uint32_t down, float weight,
               int16_t sums[4])
{
    const struct wer_level *level = &sampler->levels[0];
    struct between x = between_at(across, level->size[0]);
    struct between y = between_at(down, level->size[1]);
    int whole = (int)rintf(weight * INT16_MAX), right = (x.weight + 1) / 2;
    int shares[2];
    shares[1] = (int)floor(whole * y.weight / 256.0 + 0.5);
    shares[0] = whole - shares[1];
    for (int channel = 0; channel < sampler->texel_bytes; channel++) {
        for (int row = 0; row < 2; row++) {
            int mixed =
                byte_in(texel_at(sampler, level, x.texels[0], y.texels[row]), channel) * (128 - right) +
                byte_in(texel_at(sampler, level, x.texels[1], y.texels[row]), channel) * right;
            sums[channel] = (int16_t)(sums[channel] + (int)floor(-mixed * shares[row] / 32768.0 + 0.5));
        }
    }
}

void plain_sprite(const struct wer_sprite *sprite, int x, int y, bool halves, uint32_t texel[2])
{
    float sums[4] = { 0 }, colour[4];
    for (const struct wer_sprite_tap *tap = sprite->taps; tap < sprite->taps + sprite->tap_count; tap++) {
        uint32_t across = tap->start[0] + x * tap->across[0] + y * tap->down[0];
        uint32_t down = tap->start[1] + x * tap->across[1] + y * tap->down[1];
        uint32_t index = down / 65536 * tap->columns + across / 65536;
        int right = (int)(across % 65536 / 512), below = (int)(down % 65536 / 256);
        for (int word = 0; word < sprite->words; word++) {
            const uint8_t *quad = tap->quads + 4 * ((index <= tap->last ? index : 0) * sprite->words + word);
            int upper = quad[0] * (128 - right) + quad[1] * right,
                lower = quad[2] * (128 - right) + quad[3] * right;
            sums[word] += (float)-(upper * (256 - below) + lower * below) * tap->weight;
        }
    }
    for (int c = 0; c < 4; c++)
        colour[c] = sums[sprite->from[c]] * sprite->scale[c] + sprite->bias[c];
    texel[0] = halves ? two_halves(colour[0], colour[1], false) : 0;
    texel[1] = halves ? two_halves(colour[2], colour[3], false) : 0;
    for (int c = 0; !halves && c < 4; c++)
        texel[0] |= byte_of_float(colour[c]) << 8 * c;
}

static float compare(const struct wer_sampler *sampler, float u, float v, float depth)
{
    const struct wer_level *level = &sampler->levels[0];
    struct between x = find_between(sampler, u, level->size[0]);
    struct between y = find_between(sampler, v, level->size[1]);
    int lit = 0;
    for (int row = 0; row < 2; row++)
        for (int column = 0; column < 2; column++)
            if (depth <= float_of_word(texel_at(sampler, level, x.texels[column], y.texels[row])))
                lit += (column ? x.weight : 256 - x.weight) * (row ? y.weight : 256 - y.weight);
    return (float)lit / 65536;
}

static bool gives(uint32_t *out, float number)
{
    *out = word_of_float(number);
    return true;
}

static bool gives_word(uint32_t *out, uint32_t word)
{
    *out = word;
    return true;
}

bool plain_operation(enum wer_op op, const uint32_t in[WER_OPERANDS], const void *data, uint32_t *out)
{
    float a = float_of_word(in[0]), b = float_of_word(in[1]), c = float_of_word(in[2]),
          d = float_of_word(in[3]);
    const struct wer_sampler *sampler = data;
    // clang-format off
    switch (op) {
    case WER_OP_ADD:          return gives(out, a + b);
    case WER_OP_SUBTRACT:     return gives(out, a - b);
    case WER_OP_MULTIPLY:     return gives(out, a * b);
    case WER_OP_MULTIPLY_ADD: return gives(out, a * b + c);
    case WER_OP_DIVIDE:       return gives(out, a / b);
    case WER_OP_MIN:          return gives(out, a < b || isnan(b) ? a : b);
    case WER_OP_MAX:          return gives(out, a > b || isnan(b) ? a : b);
    case WER_OP_CLAMP:        return gives(out, clamp(a, b, c));
    case WER_OP_ABS:          return gives(out, fabsf(a));
    case WER_OP_FLOOR:        return gives(out, floorf(a));
    case WER_OP_ROUND:        return gives(out, rintf(a));
    case WER_OP_FRACT:        return gives(out, a - floorf(a) == 1 ? nextafterf(1, 0) : a - floorf(a));
    case WER_OP_SQRT:         return gives(out, sqrtf(a));
    case WER_OP_ROUGH_LOG2:   return gives(out, (isnan(a) ? 0 : (float)(int32_t)in[0]) / 0x1p23f - 127);
    case WER_OP_LESS:         return gives(out, a < b);
    case WER_OP_AT_MOST:      return gives(out, a <= b);
    case WER_OP_EQUAL:        return gives(out, a == b);
    case WER_OP_SELECT:       return gives_word(out, a != 0 ? in[1] : in[2]);
    case WER_OP_BYTE0:
    case WER_OP_BYTE1:
    case WER_OP_BYTE2:
    case WER_OP_BYTE3:        return gives(out, (float)byte_in(in[0], op - WER_OP_BYTE0) * b + c);
    case WER_OP_SHORT0:       return gives(out, (float)(int16_t)in[0] * b + c);
    case WER_OP_SHORT1:       return gives(out, (float)(int16_t)(in[0] >> 16) * b + c);
    case WER_OP_HALF0:        return gives(out, float_of_half(in[0]));
    case WER_OP_HALF1:        return gives(out, float_of_half(in[0] >> 16));
    case WER_OP_PACK_BYTES:   return gives_word(out, byte_of_float(a) | byte_of_float(b) << 8 |
                                                     byte_of_float(c) << 16 | byte_of_float(d) << 24);
    case WER_OP_PACK_HALVES:  return gives_word(out, two_halves(a, b, false));
    case WER_OP_SET_ALPHA:    return gives_word(out, (in[0] & 0xffffff) | byte_of_float(b) << 24);
    case WER_OP_LOOK_UP:      return gives(out, ((const float *)data)[(int)rintf(clamp(a, 0, b))]);
    case WER_OP_INT_ADD:      return gives_word(out, in[0] + in[1]);
    case WER_OP_INT_SUBTRACT: return gives_word(out, in[0] - in[1]);
    case WER_OP_INT_MULTIPLY: return gives_word(out, in[0] * in[1]);
    case WER_OP_UINT_DIVIDE:  return gives_word(out, in[1] ? in[0] / in[1] : UINT32_MAX);
    case WER_OP_INT_LESS:     return gives(out, (int32_t)in[0] < (int32_t)in[1]);
    case WER_OP_INT_EQUAL:    return gives(out, in[0] == in[1]);
    case WER_OP_BIT_AND:      return gives_word(out, in[0] & in[1]);
    case WER_OP_BIT_OR:       return gives_word(out, in[0] | in[1]);
    case WER_OP_BIT_XOR:      return gives_word(out, in[0] ^ in[1]);
    case WER_OP_SHIFT_LEFT:   return gives_word(out, in[0] << in[1] % 32);
    case WER_OP_SHIFT_RIGHT:  return gives_word(out, in[0] >> in[1] % 32);
    case WER_OP_SHIFT_RIGHT_SIGNED: return gives_word(out, (int32_t)in[0] >> in[1] % 32);
    case WER_OP_INT_TO_FLOAT: return gives(out, (float)(int32_t)in[0]);
    case WER_OP_UINT_TO_FLOAT: return gives(out, (float)in[0]);
    case WER_OP_FLOAT_TO_INT: return gives_word(out, saturate(a, INT32_MIN, INT32_MAX));
    case WER_OP_FLOAT_TO_UINT: return gives_word(out, saturate(a, 0, UINT32_MAX));
    case WER_OP_COPY:
    case WER_OP_SPREAD:       return gives_word(out, in[0]);
    case WER_OP_SAMPLE:       return gives_word(out, sample(sampler, a, b, c));
    case WER_OP_SAMPLE_QUADS: return gives_word(out, sample(sampler, a, b, c) & 255u << 8 * sampler->channel);
    case WER_OP_LOCATE_X:     return gives_word(out, locate(sampler, a, sampler->levels[0].size[0]));
    case WER_OP_LOCATE_Y:     return gives_word(out, locate(sampler, a, sampler->levels[0].size[1]));
    case WER_OP_SAMPLE_GRID:  return gives_word(out, sample_grid(sampler, in[0], in[1]));
    case WER_OP_MIX_LEVELS:   return gives_word(out, mix_levels(sampler, in[0], in[1], c));
    case WER_OP_COMPARE:      return gives(out, compare(data, a, b, c));
    default:                  return false;
    }
    // clang-format on
}

// The blend that a rule applies to alpha, where it applies one.
static enum wer_blend blend_of_alpha(enum wer_blend blend, enum wer_alpha_rule rule)
{
    return rule == WER_ALPHA_OVER && blend != WER_BLEND_REPLACE ? WER_BLEND_PREMULTIPLIED : blend;
}

static int blend_byte(int from, int to, int alpha, enum wer_blend blend)
{
    if (blend == WER_BLEND_REPLACE)
        return from;
    int source = blend == WER_BLEND_PREMULTIPLIED ? from : (from * alpha + 127) / 255;
    int target = blend == WER_BLEND_ADDITIVE ? to : (to * (255 - alpha) + 127) / 255;
    return WER_MIN(source + target, 255);
}

uint32_t plain_blend_bytes(uint32_t from, uint32_t to, enum wer_blend blend, enum wer_alpha_rule rule)
{
    int source = byte_in(from, 3), target = byte_in(to, 3);
    int alpha = blend_byte(source, target, source, blend_of_alpha(blend, rule));
    if (rule == WER_ALPHA_KEEP)
        alpha = target;
    if (rule == WER_ALPHA_MAX)
        alpha = WER_MAX(source, target);
    uint32_t result = (uint32_t)alpha << 24;
    for (int i = 0; i < 3; i++)
        result |= blend_byte(byte_in(from, i), byte_in(to, i), source, blend) << 8 * i;
    return result;
}

static float blend_float(float from, float to, float alpha, enum wer_blend blend)
{
    if (blend == WER_BLEND_REPLACE)
        return from;
    if (blend == WER_BLEND_PREMULTIPLIED)
        return to * (1 - alpha) + from;
    return from * alpha + (blend == WER_BLEND_ADDITIVE ? to : to * (1 - alpha));
}

void plain_blend_halves(const uint32_t from[2], uint32_t to[2], enum wer_blend blend,
                        enum wer_alpha_rule rule)
{
    float source = float_of_half(from[1] >> 16), target = float_of_half(to[1] >> 16);
    float alpha = blend_float(source, target, source, blend_of_alpha(blend, rule));
    if (rule == WER_ALPHA_KEEP)
        alpha = target;
    if (rule == WER_ALPHA_MAX)
        alpha = WER_MAX(source, target);
    float colour[3];
    for (int i = 0; i < 3; i++) {
        int shift = i % 2 * 16;
        colour[i] = blend_float(float_of_half(from[i / 2] >> shift), float_of_half(to[i / 2] >> shift),
                                source, blend);
    }
    to[0] = two_halves(colour[0], colour[1], false);
    to[1] = two_halves(colour[2], alpha, false);
}

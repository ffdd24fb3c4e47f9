#include "core/particles/maths.h"

#include "core/base/util.h"

static float corner_share(uint32_t i, uint32_t j, uint32_t k, float x, float y, float z)
{
    uint32_t hash = i * 0x9e3779b1u ^ j * 0x85ebca77u ^ k * 0xc2b2ae3du;
    hash = (hash ^ hash >> 15) * 0x27d4eb2fu;
    // The gradient points at the middle of one of a cube's twelve edges.
    uint32_t edge = (hash >> 16) * 12 >> 16;
    float first = edge < 8 ? x : y, second = edge < 4 ? y : z;
    float falloff = 0.6f - x * x - y * y - z * z;
    falloff = falloff > 0 ? falloff * falloff : 0;
    return falloff * falloff * ((edge & 1 ? -first : first) + (edge & 2 ? -second : second));
}

static int32_t whole_below(float x)
{
    x = x > -1e9f ? (x < 1e9f ? x : 1e9f) : -1e9f;
    return (int32_t)x - (x < (float)(int32_t)x);
}

float wer_noise(float x, float y, float z)
{
    const float sixth = 1.0f / 6;
    float skew = (x + y + z) / 3;
    int32_t i = whole_below(x + skew), j = whole_below(y + skew), k = whole_below(z + skew);
    float unskew = ((float)i + (float)j + (float)k) * sixth;
    x += unskew - (float)i;
    y += unskew - (float)j;
    z += unskew - (float)k;
    // The simplex's corners step along the axes in the order of the offset's components.
    const int rank[3] = { (x >= y) + (x >= z), (y > x) + (y >= z), (z > x) + (z > y) };
    float sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        int di = rank[0] >= 3 - corner, dj = rank[1] >= 3 - corner, dk = rank[2] >= 3 - corner;
        float back = (float)corner * sixth;
        sum += corner_share(i + di, j + dj, k + dk, x - (float)di + back, y - (float)dj + back,
                            z - (float)dk + back);
    }
    return 32 * sum;
}

float wer_fractal_noise(float x, float y, float octaves)
{
    float sum = 0, total = 0;
    for (int octave = 0; octave < (int)WER_CLAMP(octaves, 1, 8); octave++) {
        float frequency = (float)(1 << octave);
        sum += wer_noise(x * frequency, y * frequency, 0.37f) / frequency;
        total += 1 / frequency;
    }
    return sum / total;
}

vec3s wer_rgb_to_hsv(vec3s rgb)
{
    float high = glms_vec3_max(rgb), range = high - glms_vec3_min(rgb);
    if (range <= 0)
        return (vec3s){ { 0, 0, high } };
    float sector = high == rgb.x   ? (rgb.y - rgb.z) / range
                   : high == rgb.y ? 2 + (rgb.z - rgb.x) / range
                                   : 4 + (rgb.x - rgb.y) / range;
    return (vec3s){ { wer_fraction(sector / 6), range / high, high } };
}

vec3s wer_hsv_to_rgb(vec3s hsv)
{
    vec3s rgb;
    for (int c = 0; c < 3; c++) {
        float pure = wer_saturate(fabsf(wer_fraction(hsv.x - (float)c / 3) * 6 - 3) - 1);
        rgb.raw[c] = wer_saturate(hsv.z) * wer_mix(1, pure, wer_saturate(hsv.y));
    }
    return rgb;
}

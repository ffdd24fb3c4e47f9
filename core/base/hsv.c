#include "core/base/hsv.h"

#include "core/base/scalar.h"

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

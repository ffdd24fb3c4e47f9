#include "core/stock/ramp.h"

#include "core/base/hsv.h"
#include "core/stock/stops.h"

#define SECOND_RADIATION_CONSTANT 1.4388e7f // in nanometre kelvins
#define WHITE_KELVIN 6500.0f
#define DISPLAY_GAMMA 2.2f

// Planck's law, without the factors that are the same at every temperature.
static float radiance(float nanometres, float kelvin)
{
    return 1 / expm1f(SECOND_RADIATION_CONSTANT / (nanometres * kelvin));
}

static vec3s black_body(float kelvin)
{
    static const float primaries[] = { 611, 549, 464 }; // the dominant wavelengths of sRGB's
    vec3s colour;
    for (int c = 0; c < 3; c++) {
        float light = radiance(primaries[c], kelvin) / radiance(primaries[c], WHITE_KELVIN);
        colour.raw[c] = powf(light, 1 / DISPLAY_GAMMA);
    }
    return glms_vec3_divs(colour, glms_vec3_max(colour));
}

void wer_ramp_paint(struct wer_fields recipe, const int size[2], int channel, float *field)
{
    struct wer_stops kelvin = wer_stops_read(recipe, "kelvin", 0);
    struct wer_stops hue = wer_stops_read(recipe, "hue", 0);
    struct wer_stops saturation = wer_stops_read(recipe, "saturation", 1);
    struct wer_stops value = wer_stops_read(recipe, "value", 1);
    for (int x = 0; x < size[0]; x++) {
        float at = (float)x / (float)(size[0] - 1);
        vec3s hsv = { { wer_stops_linear(&hue, at), wer_stops_linear(&saturation, at), 1 } };
        vec3s colour = kelvin.count ? black_body(wer_stops_linear(&kelvin, at)) : wer_hsv_to_rgb(hsv);
        vec4s texel = glms_vec4(glms_vec3_scale(colour, wer_stops_linear(&value, at)), 1);
        for (int y = 0; y < size[1]; y++)
            field[y * size[0] + x] = 255 * texel.raw[channel];
    }
}

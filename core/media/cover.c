#include "core/media/cover.h"

#include <cglm/struct.h>
#include <string.h>

enum { CELLS = 8 * 8 * 8 };

#define CLEARLY_DIFFERENT 0.25f // as a distance in RGB
#define READABLE 4.5f           // as a contrast ratio

// WCAG's ratio, with a gamma of 2.2.
static float contrast(vec3s a, vec3s b)
{
    float light[2] = { 0.05f, 0.05f };
    for (int c = 0; c < 3; c++) {
        float weight = (const float[]){ 0.2126f, 0.7152f, 0.0722f }[c];
        light[0] += weight * powf(a.raw[c], 2.2f);
        light[1] += weight * powf(b.raw[c], 2.2f);
    }
    return fmaxf(light[0] / light[1], light[1] / light[0]);
}

struct wer_cover_colours wer_find_cover_colours(const struct wer_image *cover)
{
    double sums[CELLS][4] = { 0 }; // and a count
    for (size_t i = 0; i < (size_t)cover->width * cover->height; i++) {
        const uint8_t *pixel = cover->pixels + 4 * i;
        double *sum = sums[pixel[0] >> 5 << 6 | pixel[1] >> 5 << 3 | pixel[2] >> 5];
        for (int c = 0; c < 4; c++)
            sum[c] += c < 3 ? pixel[c] / 255.0 : 1;
    }

    vec3s found[3] = { 0 };
    for (int rank = 0; rank < 3; rank++) {
        found[rank] = found[WER_MAX(rank - 1, 0)];
        double most = 0;
        for (int cell = 0; cell < CELLS; cell++) {
            const double *sum = sums[cell];
            if (sum[3] <= most)
                continue;
            vec3s mean = { { (float)(sum[0] / sum[3]), (float)(sum[1] / sum[3]), (float)(sum[2] / sum[3]) } };
            bool differs = true;
            for (int earlier = 0; earlier < rank; earlier++)
                differs &= glms_vec3_distance(mean, found[earlier]) > CLEARLY_DIFFERENT;
            found[rank] = differs ? mean : found[rank];
            most = differs ? sum[3] : most;
        }
    }

    vec3s plain =
        glms_vec3_broadcast(contrast(found[0], glms_vec3_one()) > contrast(found[0], glms_vec3_zero()));
    vec3s text = plain;
    for (int rank = 2; rank > 0; rank--)
        text = contrast(found[0], found[rank]) >= READABLE ? found[rank] : text;
    struct wer_cover_colours colours;
    float *const fields[] = { colours.primary, colours.secondary, colours.tertiary, colours.text,
                              colours.high_contrast };
    const vec3s values[] = { found[0], found[1], found[2], text, plain };
    for (int i = 0; i < WER_COUNT(fields); i++)
        memcpy(fields[i], values[i].raw, sizeof(values[i].raw));
    return colours;
}

#include "core/stock/figure.h"

#include "core/base/random.h"
#include "core/stock/shape.h"

#include <string.h>

struct placement {
    float at[2], radius[2], angle, gain;
};

// Narrows a span of columns to those where `start + step * column` is within -1..1.
static void clip_span(float span[2], float start, float step)
{
    if (fabsf(step) < 1e-6f) {
        span[1] = fabsf(start) > 1 ? -1 : span[1];
        return;
    }
    float middle = -start / step, half = 1 / fabsf(step);
    span[0] = WER_MAX(span[0], middle - half);
    span[1] = WER_MIN(span[1], middle + half);
}

static void paint_copy(const struct wer_canvas *canvas, struct wer_shape *shape, const struct placement *p)
{
    float cosine = cosf(p->angle) / canvas->zoom, sine = sinf(p->angle) / canvas->zoom;
    const float axes[2][2] = { { cosine / p->radius[0], sine / p->radius[0] },
                               { -sine / p->radius[1], cosine / p->radius[1] } };
    for (int i = 0; i < 2; i++) {
        shape->pixel[0][i] = axes[i][0] * 2 / (float)canvas->width;
        shape->pixel[1][i] = axes[i][1] * 2 / (float)canvas->height;
    }
    float left = wer_pixel_place(0, canvas->width) - p->at[0] * canvas->zoom;
    for (int y = 0; y < canvas->height; y++) {
        float down = wer_pixel_place(y, canvas->height) - p->at[1] * canvas->zoom;
        float u = axes[0][0] * left + axes[0][1] * down, v = axes[1][0] * left + axes[1][1] * down;
        float span[2] = { 0, (float)(canvas->width - 1) };
        clip_span(span, u, shape->pixel[0][0]);
        clip_span(span, v, shape->pixel[0][1]);
        for (int x = (int)ceilf(span[0]); (float)x <= span[1]; x++) {
            int i = y * canvas->width + x;
            canvas->alpha[i] += p->gain * shape->sample(shape, u + shape->pixel[0][0] * (float)x,
                                                        v + shape->pixel[0][1] * (float)x, &canvas->shade[i]);
        }
    }
}

static float random_signed(uint64_t *random)
{
    return 2 * wer_random_unit(random) - 1;
}

static float factor_now(const struct wer_canvas *canvas, struct wer_fields recipe, const char *key)
{
    struct wer_stops stops = wer_stops_read(recipe, key, 1);
    return wer_stops_smooth(&stops, wer_canvas_age(canvas));
}

// `share` is the copy's place in the fan, and `slot` the room that it has there.
static struct placement place_copy(const struct wer_canvas *canvas, struct wer_fields recipe, float share,
                                   float slot, uint64_t *random)
{
    struct placement p = { .radius = { 1, 1 } };
    float scatter[2] = { 0, 0 };
    wer_get_vector(recipe, "at", p.at, 2);
    wer_get_vector(recipe, "radius", p.radius, 2);
    wer_get_vector(recipe, "scatter", scatter, 2);

    float size = factor_now(canvas, recipe, "grow");
    size *= 1 - wer_get_float(recipe, "vary", 0) * wer_random_unit(random);
    share += slot * wer_get_float(recipe, "jitter", 0) * random_signed(random);
    p.angle = WER_DEGREE * (wer_get_float(recipe, "angle", 0) + wer_get_float(recipe, "fan", 0) * share);
    p.gain =
        wer_get_float(recipe, "gain", 1) * (1 - wer_get_float(recipe, "dim", 0) * wer_random_unit(random));

    float orbit = size * wer_get_float(recipe, "orbit", 0), heading = WER_TURN * wer_random_unit(random);
    float stray = factor_now(canvas, recipe, "burst") * sqrtf(wer_random_unit(random));
    p.at[0] += scatter[0] * stray * cosf(heading) - orbit * sinf(p.angle);
    p.at[1] += scatter[1] * stray * sinf(heading) + orbit * cosf(p.angle);
    p.angle += WER_DEGREE * wer_get_float(recipe, "spin", 0) * random_signed(random);
    p.radius[0] *= size;
    p.radius[1] *= size;

    float tumble = wer_get_float(recipe, "tumble", 0), phase = wer_canvas_phase(canvas);
    if (tumble != 0) {
        p.angle += WER_DEGREE * tumble * sinf(phase + 1);
        p.radius[0] *= hypotf(cosf(phase), 0.3f * sinf(phase)); // curled, so never quite edge-on
    }
    return p;
}

static void paint_figure(const struct wer_canvas *canvas, struct wer_fields recipe, int index)
{
    struct wer_shape shape;
    wer_shape_read(&shape, recipe, canvas);
    uint64_t take = canvas->frame / wer_get_int(recipe, "hold", canvas->frame_count);
    uint64_t random = (uint64_t)wer_get_int(recipe, "seed", 0) << 32 | take << 16 | (uint64_t)index;
    int count = wer_get_int(recipe, "count", 1);
    for (int i = 0; i < count; i++) {
        struct placement placement =
            place_copy(canvas, recipe, wer_pixel_place(i, count) / 2, 1 / (float)count, &random);
        wer_shape_vary(&shape, canvas, &random);
        paint_copy(canvas, &shape, &placement);
    }
}

void wer_figures_paint(const struct wer_canvas *canvas, struct wer_fields recipe)
{
    memset(canvas->alpha, 0, sizeof(float) * canvas->width * canvas->height);
    memset(canvas->shade, 0, sizeof(float) * canvas->width * canvas->height);
    int index = 0;
    paint_figure(canvas, recipe, index);
    WER_JSON_EACH (figure, recipe.json, "plus")
        paint_figure(canvas, wer_fields_of(recipe, figure), ++index);
}

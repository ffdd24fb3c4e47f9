#include "core/stock/fit.h"

#include "core/stock/figure.h"
#include "core/stock/stops.h"

// Counts whole levels, as they will be stored: rounding takes much from a faint sprite.
WER_VECTORISED static float mean_alpha(const struct wer_canvas *canvas, float gain, int peak)
{
    int count = canvas->width * canvas->height, sum = 0;
    for (int i = 0; i < count; i++) {
        int level = (int)(canvas->alpha[i] * gain + 0.5f);
        sum += WER_CLAMP(level, 0, peak);
    }
    return (float)sum / (255 * (float)count);
}

WER_VECTORISED static void scale_alpha(float *alpha, int count, float gain, int peak)
{
    for (int i = 0; i < count; i++) {
        int level = (int)(alpha[i] * gain + 0.5f);
        alpha[i] = (float)WER_CLAMP(level, 0, peak);
    }
}

float wer_fit_zoom(struct wer_canvas canvas, struct wer_fields recipe)
{
    enum { TRIAL_SIDE = 48 }; // enough to measure an area
    canvas.zoom = 1;
    if (!wer_get_bool(recipe, "fit_size", false))
        return canvas.zoom;
    canvas.width = WER_MIN(canvas.width, TRIAL_SIDE);
    canvas.height = WER_MIN(canvas.height, TRIAL_SIDE);
    float sum = 0;
    for (canvas.frame = 0; canvas.frame < canvas.frame_count; canvas.frame++) {
        wer_figures_paint(&canvas, recipe);
        sum += mean_alpha(&canvas, 1, 255);
    }
    return sqrtf(wer_get_float(recipe, "mean", 1) * (float)canvas.frame_count / sum);
}

void wer_fit_alpha(const struct wer_canvas *canvas, struct wer_fields recipe)
{
    enum { MAX_TRIES = 16, MAX_GAIN = 64 };
    struct wer_stops means = wer_stops_read(recipe, "mean", 0);
    float gain = 1, target = wer_stops_smooth(&means, wer_canvas_age(canvas));
    int peak = wer_get_int(recipe, "peak", 255);
    int tries = means.count && !wer_get_bool(recipe, "fit_size", false) ? MAX_TRIES : 0;
    // Limiting and rounding keep the mean from being proportional to the gain.
    for (int i = 0; i < tries; i++) {
        float mean = mean_alpha(canvas, gain, peak);
        if (mean == 0 || fabsf(mean - target) <= 0.004f * target)
            break;
        gain = fminf(gain * target / mean, MAX_GAIN);
    }
    scale_alpha(canvas->alpha, canvas->width * canvas->height, gain, peak);
}

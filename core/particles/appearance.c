// The operators that change size, colour and alpha. Those start each step at their birth values.
#include "core/particles/values.h"

WER_VECTORISED static void fade(const struct wer_element *e, const struct wer_step_context *step, int first)
{
    const float *restrict life = wer_channel(step->store, WER_LIFE), in = e->fadeintime, out = e->fadeouttime;
    float *restrict alpha = wer_channel(step->store, WER_ALPHA);
    for (int i = first, count = step->store->count; i < count; i++) {
        float rising = life[i] / in, falling = (1 - life[i]) / (1 - out), later = life[i] > out ? falling : 1;
        alpha[i] *= life[i] < in ? rising : later;
    }
}

WER_VECTORISED static void change(const struct wer_element *e, const struct wer_store *store, int channel,
                                  float from, float to)
{
    const float *restrict life = wer_channel(store, WER_LIFE), start = e->starttime, end = e->endtime;
    float *restrict values = wer_channel(store, channel);
    for (int i = 0, count = store->count; i < count; i++)
        values[i] *= wer_mix(from, to, wer_ramp(life[i], start, end));
}

static void change_size(const struct wer_element *e, const struct wer_step_context *step, int first)
{
    (void)first;
    change(e, step->store, WER_SIZE, e->startvalue.x * step->overrides->size,
           e->endvalue.x * step->overrides->size);
}

static void change_alpha(const struct wer_element *e, const struct wer_step_context *step, int first)
{
    (void)first;
    change(e, step->store, WER_ALPHA, e->startvalue.x, e->endvalue.x);
}

static void change_colour(const struct wer_element *e, const struct wer_step_context *step, int first)
{
    (void)first;
    for (int c = 0; c < 3; c++)
        change(e, step->store, WER_COLOUR + c, e->startvalue.raw[c], e->endvalue.raw[c]);
}

static void oscillate(const struct wer_element *e, const struct wer_store *store, int channel, int first)
{
    const float *age = wer_channel(store, WER_AGE), *luck = wer_channel(store, WER_LUCK),
                *weight = wer_channel(store, WER_WEIGHT);
    float *values = wer_channel(store, channel);
    for (int i = first; i < store->count; i++) {
        float wave = sinf(wer_mix(e->frequencymin, e->frequencymax, luck[i]) *
                          (age[i] + wer_mix(e->phasemin, e->phasemax, luck[i])));
        values[i] *= wer_mix(1, wer_mix(e->scalemin, e->scalemax, luck[i] * (1 + wave) / 2), weight[i]);
    }
}

static void oscillate_alpha(const struct wer_element *e, const struct wer_step_context *step, int first)
{
    oscillate(e, step->store, WER_ALPHA, first);
}

static void oscillate_size(const struct wer_element *e, const struct wer_step_context *step, int first)
{
    oscillate(e, step->store, WER_SIZE, first);
}

const struct wer_element_kind wer_appearance_kinds[] = {
    { .name = "alphafade", .apply = fade },
    { .name = "sizechange", .apply = change_size },
    { .name = "alphachange", .apply = change_alpha },
    { .name = "colorchange", .apply = change_colour },
    { .name = "oscillatealpha", .apply = oscillate_alpha },
    { .name = "oscillatesize", .apply = oscillate_size },
    { .name = "remapvalue", .apply = wer_remap },
    { .name = "inheritvaluefromevent", .apply = wer_inherit },
    { 0 },
};

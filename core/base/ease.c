#include "core/base/ease.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#define FAMILY(name) "In" name, "Out" name, "InOut" name

const char *const wer_ease_names[] = {
    "Unset",         "Linear",          FAMILY("Sine"),  FAMILY("Quad"),
    FAMILY("Cubic"), FAMILY("Quart"),   FAMILY("Quint"), FAMILY("Expo"),
    FAMILY("Circ"),  FAMILY("Elastic"), FAMILY("Back"),  FAMILY("Bounce"),
    "Flash",         FAMILY("Flash"),   "INTERNAL_Zero", NULL,
};

enum family { SINE, QUAD, CUBIC, QUART, QUINT, EXPO, CIRC, ELASTIC, BACK, BOUNCE };
enum way { IN, OUT, IN_OUT };
enum { FIRST_FAMILY = 2, FLASH = 32, ZERO = 36 };

static double bounce(double t)
{
    static const double arcs[][3] = {
        { 1, 0, 0 }, { 2, 1.5, 0.75 }, { 2.5, 2.25, 0.9375 }, { INFINITY, 2.625, 0.984375 }
    };
    int arc = 0;
    while (2.75 * t >= arcs[arc][0])
        arc++;
    return 7.5625 * pow(t - arcs[arc][1] / 2.75, 2) + arcs[arc][2];
}

static double ease_in(enum family family, double t, double overshoot)
{
    switch (family) {
    case SINE:
        return 1 - cos(M_PI * t / 2);
    case EXPO:
        return t == 0 ? 0 : exp2(10 * (t - 1));
    case CIRC:
        return 1 - sqrt(1 - t * t);
    case BACK:
        return t * t * ((overshoot + 1) * t - overshoot);
    case BOUNCE:
        return 1 - bounce(1 - t);
    default:
        return pow(t, 2 + family - QUAD);
    }
}

// Its way out is no mirror image of its way in.
static double elastic(const struct wer_easing *easing, enum way way, double t)
{
    if (t == 0 || t == 1)
        return t;
    double amplitude = fmax(easing->amplitude, 1), period = easing->period != 0 ? easing->period
                                                            : way == IN_OUT     ? 0.45
                                                                                : 0.3;
    double x = way == IN ? t - 1 : way == OUT ? t : 2 * t - 1;
    double wave = exp2(-10 * fabs(x)) * amplitude * sin(2 * M_PI * x / period - asin(1 / amplitude)) /
                  (way == IN_OUT ? 2 : 1);
    return x < 0 ? -wave : 1 + wave;
}

static double flash(const struct wer_easing *easing, double t)
{
    static const int bases[] = { WER_EASE_LINEAR, WER_EASE_OUT_QUAD - 1, WER_EASE_OUT_QUAD,
                                 WER_EASE_OUT_QUAD + 1 };
    double sweeps = fmax(trunc(easing->amplitude), 1), sweep = fmax(ceil(sweeps * t), 1),
           within = sweeps * t - (sweep - 1);
    bool rises = fmod(sweep, 2) == 1, ends_up = fmod(sweeps, 2) == 1;
    double value = wer_ease_at(&(struct wer_easing){ .ordinal = bases[easing->ordinal - FLASH] },
                               rises ? within : 1 - within);
    double share = (rises == ends_up ? sweep : sweep + 1) / sweeps, weight = easing->period;
    if (weight > 0)
        value = value * (1 - weight * share) + (ends_up ? share : 0);
    else
        value *= 1 + weight * (1 - share);
    return fmin(value, 1);
}

double wer_ease_at(const struct wer_easing *easing, double t)
{
    int ordinal = easing->ordinal ? easing->ordinal : WER_EASE_OUT_QUAD;
    if (ordinal == WER_EASE_LINEAR || ordinal == ZERO)
        return ordinal == ZERO ? 1 : t;
    if (ordinal >= FLASH)
        return flash(easing, t);
    enum family family = (ordinal - FIRST_FAMILY) / 3;
    enum way way = (ordinal - FIRST_FAMILY) % 3;
    if (family == ELASTIC)
        return elastic(easing, way, t);
    if (way != IN_OUT)
        return way == IN ? ease_in(family, t, easing->amplitude)
                         : 1 - ease_in(family, 1 - t, easing->amplitude);
    double half = ease_in(family, t < 0.5 ? 2 * t : 2 - 2 * t, 1.525 * easing->amplitude) / 2;
    return t < 0.5 ? half : 1 - half;
}

#include "core/engine/rhythm.h"

#include <math.h>

#define MOST_CHANGE 0.06
#define SLOWEST 1e-5
#define FASTEST 30.0
#define WORTH_A_CHANGE 0.01 // of misfit, for the whole of MOST_CHANGE

void wer_rhythm_add(struct wer_rhythm *rhythm, double hertz)
{
    hertz = fabs(hertz);
    for (int i = 0; i < WER_RHYTHM_PARTS && hertz > SLOWEST && hertz < FASTEST; i++) {
        if (rhythm->hertz[i] == 0)
            rhythm->hertz[i] = hertz;
        if (fabs(rhythm->hertz[i] / hertz - 1) < 1e-3)
            return;
    }
}

static double misfit_at(const struct wer_rhythm *rhythm, double seconds)
{
    double sum = 0;
    int count = 0;
    for (; count < WER_RHYTHM_PARTS && rhythm->hertz[count] > 0; count++)
        sum += fabs(sin(M_PI * rhythm->hertz[count] * seconds));
    return count > 0 ? sum / count : 0;
}

// The best speed is one at which some part fits exactly.
double wer_rhythm_fit(const struct wer_rhythm *rhythm, double seconds, double *misfit)
{
    double best = 1;
    *misfit = misfit_at(rhythm, seconds);
    for (int i = 0; i < WER_RHYTHM_PARTS && rhythm->hertz[i] > 0; i++) {
        double cycles = rhythm->hertz[i] * seconds;
        for (int more = -2; more <= 2; more++) {
            double speed = (round(cycles) + more) / cycles, change = fabs(speed - 1) / MOST_CHANGE;
            double cost = misfit_at(rhythm, seconds * speed) + WORTH_A_CHANGE * change;
            if (change <= 1 && cost < *misfit) {
                *misfit = cost;
                best = speed;
            }
        }
    }
    return best;
}

// Makes what repeats come round in a loop's length, by changing its speed a little.
#pragma once

enum { WER_RHYTHM_PARTS = 16 };

// The cycles of one thing that has one clock. Unused parts are 0, so that two can be compared whole.
struct wer_rhythm {
    double hertz[WER_RHYTHM_PARTS];
};

// Ignores a cycle that it has already, that is too slow to matter or too fast to see, or that there is no
// room for.
void wer_rhythm_add(struct wer_rhythm *rhythm, double hertz);

// The speed, within a few percent of 1, at which it comes nearest to where it began after `seconds`. `misfit`
// gets how far it then is, from 0 to 1.
double wer_rhythm_fit(const struct wer_rhythm *rhythm, double seconds, double *misfit);

// The sound that passes from a renderer to a writer.
#pragma once

enum { WER_SOUND_RATE = 48000 };

// Pairs of left and right, from -1 to 1.
struct wer_samples {
    const float (*pairs)[2];
    int count;
};

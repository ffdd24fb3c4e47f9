// Turns a sound into the 64 bands that Wallpaper Engine gives its visualisers, 60 times a second.
#pragma once

#include "core/base/error.h"
#include "core/media/input.h"

enum { WER_BANDS = 64 };

struct wer_analyser;

struct wer_analyser *wer_analyser_open(struct wer_media_input input, struct wer_error *err);

// Gives the bands of the left and right side at time 0, and then at each 60th of a second.
void wer_analyser_next(struct wer_analyser *self, float bands[2][WER_BANDS]);

// Takes NULL too. Its type is for wer_arena_own().
void wer_analyser_close(void *analyser);

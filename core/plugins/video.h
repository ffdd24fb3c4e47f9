// The clocks of video textures. Each starts by itself at scene time 0, and loops. Layers that show one
// texture share its clock. A change takes effect at the present step.
#pragma once

#include "core/engine/engine.h"

// Read it freely, and change it only with the functions below.
struct wer_playback {
    double duration, rate;
    bool loop;

    const struct wer_engine *engine;
    double hurry; // a factor of the rate, so that it comes round with a looping clip
    bool running;
    double position, since; // it stood there at that scene time
    int64_t ends;           // before then
};

// The clock of the video that an image layer shows, or NULL if it shows none.
struct wer_playback *wer_playback_of(struct wer_engine *engine, int entity);

// Resumes; or, after the end, starts again.
void wer_playback_play(struct wer_playback *playback);
void wer_playback_pause(struct wer_playback *playback);
void wer_playback_stop(struct wer_playback *playback);
void wer_playback_set_time(struct wer_playback *playback, double seconds);
void wer_playback_set_rate(struct wer_playback *playback, double rate);
void wer_playback_set_loop(struct wer_playback *playback, bool loop);

bool wer_playback_is_playing(const struct wer_playback *playback);
double wer_playback_time(const struct wer_playback *playback);

// How often it has reached its end so far, looping or not.
int64_t wer_playback_ends(const struct wer_playback *playback);

// Timelines: keyframed values, each with a clock that scripts can drive.
#pragma once

#include "core/engine/engine.h"
#include "core/format/curve.h"

#define WER_TIMELINES "timelines"

enum wer_timeline_mode { WER_TIMELINE_LOOP, WER_TIMELINE_MIRROR, WER_TIMELINE_SINGLE };

struct wer_timeline {
    struct wer_binding binding;
    const cJSON *options;
    struct wer_live *live;
    wer_curve curves[4];
    int channels;
    bool relative;
    enum wer_timeline_mode mode;
    double fps, length;         // frames
    struct wer_timeline *clock; // itself, or the parent whose clock it uses

    double position; // frames; a mirror's goes on to twice the length
    double rate;
    bool playing;
};

struct wer_timeline_event {
    const struct wer_timeline *timeline;
    const char *name;
    int frame;
};

struct wer_timelines {
    WER_LIST(struct wer_timeline *) list;
    WER_LIST(struct wer_timeline_event) events; // of this step
    int bindings_seen, begun;
};

// From 0 to the length, also on a mirror's way back.
double wer_timeline_frame(const struct wer_timeline *timeline);

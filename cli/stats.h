// The measurements behind --stats. docs/command-line.md lists the keys.
#pragma once

#include "cli/cli.h"

struct stats {
    double started, last_frame_at, startup_seconds;
    double cpu_at_first_frame;
    struct wer_render_stats at_first_frame;
    float *frame_seconds; // of each frame after the first
    int64_t frames;
};

// Seconds on a monotonic clock.
double now(void);

// Only the last attempt at a clip counts. Returns false if memory runs out.
bool stats_note_frame(struct stats *stats, const struct wer_clip_progress *clip);

// Returns JSON that the caller frees, or NULL.
char *stats_format(struct stats *stats, const struct request *request, const struct wer_clip_progress *clip);

// A movie's sound: AAC in MP4 and QuickTime, FLAC beside lossless pictures, and Opus otherwise.
#pragma once

#include "encode/movie.h"

struct wer_sound_track {
    struct wer_stream stream;
    int filled; // samples of its frame
    int64_t sent;
};

// `track` starts zeroed. Close its stream when done.
bool wer_sound_track_open(struct wer_sound_track *track, struct wer_movie *movie, bool lossless, int bit_rate,
                          struct wer_error *err);
bool wer_sound_track_write(struct wer_sound_track *track, struct wer_movie *movie, struct wer_samples samples,
                           struct wer_error *err);
bool wer_sound_track_drain(struct wer_sound_track *track, struct wer_movie *movie, struct wer_error *err);

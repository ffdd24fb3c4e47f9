// One output format: what users are told of it, and the calls that write it. A new format is a file that
// defines one of these, and its name in the list in formats.c.
#pragma once

#include "core/disk/staged.h"
#include "encode/codec.h"
#include "encode/held_frame.h"

// What a sink writes to, and how. It lives as long as the sink's state.
struct wer_output {
    const struct wer_sink *sink;
    char path[PATH_MAX];
    struct wer_output_opts opts; // without its texts, whose meaning is in `encoding`
    struct wer_encoding encoding;
    struct wer_staged *file;      // open, unless the sink has `commit`. The writer checks it for errors
    struct wer_thread_pool *pool; // for `write` to share its work with
};

struct wer_sink {
    struct wer_output_format format;
    const struct wer_codec *codec; // its limits and qualities, if it has any and is no video
    const char *muxer;             // FFmpeg's, for a video. Its codecs are in codec.c
    bool takes_yuv;                // its frames are to be YUV. So are those of a video in 8-bit 4:2:0
    bool borrows; // `write` is quicker than a copy, so it gets the caller's RGBA, with no `changed`

    // Only `write` is required. It and `write_sound` run on the writer's thread, unless the sink borrows.
    size_t state_size; // the state starts zeroed
    bool (*open)(void *state, const struct wer_output *output, struct wer_error *err);
    bool (*write)(void *state, const struct wer_output *output, const struct wer_held_frame *frame,
                  struct wer_error *err);

    // Comes before the picture of the same frame.
    bool (*write_sound)(void *state, const struct wer_output *output, struct wer_samples samples,
                        struct wer_error *err);

    // Writes what follows the last frame.
    bool (*complete)(void *state, const struct wer_output *output, struct wer_error *err);

    // For a sink that makes its own files: puts them in place.
    bool (*commit)(void *state, struct wer_error *err);

    // Always called, whatever came before. Removes those of its own files that were not committed.
    void (*close)(void *state);
};

// The sink that a path asks for. It fails with a list of the endings.
const struct wer_sink *wer_sink_for(const char *path, struct wer_error *err);

// Fails, with a list of the formats that can, unless this one can keep alpha.
bool wer_check_alpha(const struct wer_sink *sink, struct wer_error *err);

// Whether `ending`, with its dot, is in a list such as ".jpg .jpeg", in any case.
bool wer_is_among_endings(const char *ending, const char *endings);

// A whole clip in one call: a wallpaper is opened, rendered and written, with the defaults of its format.
#pragma once

#include "werender/output.h"
#include "werender/render.h"

#ifdef __cplusplus
extern "C" {
#endif

enum wer_fallback {
    WER_FALLBACK_NONE,
    WER_FALLBACK_PREVIEW, // a slow pan and zoom over the preview, for a wallpaper that shows nothing else
};

// All zeros are the defaults.
struct wer_clip_opts {
    // What is not given follows from the format, and from the length and rate of any video or track.
    bool frames_given, start_given, fps_given, size_given; // in the render options
    double duration;                                       // seconds, instead of a count of frames

    bool loop; // its last frame leads into its first
    bool mute;
    int64_t max_bytes; // to fit, it gives up quality, and whichever of length, rate and size were not given
    const char *sheet; // a PNG of frames from across the clip
    enum wer_fallback fallback;

    double longest_duration; // if above `duration`, a loop takes the best length between the two
    double fade[2];          // seconds from black and silence at the start, and back to them at the end
    double audio_start; // if it is given, the second of the scene's `audio` that plays at the first frame
    bool audio_start_given;
    bool auto_start; // begin when the scene's opening is over

    // These were given only as defaults, so `max_bytes` may give them up. A suggested duration also yields to
    // the length of a shot, a track or a video.
    bool duration_suggested, fps_suggested, size_suggested;

    bool no_seam_note; // saves decoding a loop to measure its seam, and finding what is cross-faded
    bool auto_focus;   // a crop goes to where the picture has far more detail than in its middle
};

struct wer_clip_progress {
    const struct wer_renderer *renderer;
    int width, height;
    int attempt; // from 1; only max_bytes makes more
    int64_t done, frames;
    const struct wer_writer *finished; // set in the last call, when the output is in place
    struct wer_strings inputs;         // in the last call: wer_scene_inputs() of what was drawn
    struct wer_ratio fps;
    double start; // scene time of the first frame
};

struct wer_clip {
    const char *input, *output;
    struct wer_scene_opts scene;
    struct wer_render_opts render;
    struct wer_output_opts encoding; // its size and rate are taken from the render options
    struct wer_clip_opts opts;

    // Called after each frame, and once more at the end. It may be NULL. If it fails, so does the clip.
    bool (*observe)(void *user, const struct wer_clip_progress *progress, struct wer_error *err);
    void *user;

    struct wer_strings other_outputs; // files that the caller will write, to be checked with the clip's own
};

// Refuses, with WER_E_USAGE, an output that is a file which the scene reads, or that is another output.
bool wer_clip_write(const struct wer_clip *clip, struct wer_error *err);

#ifdef __cplusplus
}
#endif

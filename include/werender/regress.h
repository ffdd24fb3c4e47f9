// Checking a library of wallpapers against goldens. docs/nightly.md sets out the statuses and the files.
#pragma once

#include "werender/batch.h"
#include "werender/compare.h"
#include "werender/render.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { WER_MAX_TIMES = 32 };

// Seconds of scene time, rising. Each is taken to the nearest frame of a clip from time 0.
struct wer_times {
    double at[WER_MAX_TIMES];
    int count;
};

// How a wallpaper is rendered and judged.
struct wer_check_opts {
    struct wer_scene_opts scene;
    struct wer_render_opts render; // a longer side of 960, on the CPU
    struct wer_times times;        // 1, 5 and 9
    struct wer_thresholds thresholds;
};

struct wer_check_opts wer_check_defaults(void);

struct wer_regress_opts {
    struct wer_batch_opts batch;
    struct wer_check_opts check;
    const char *golden, *report; // folders

    // Applies one of the options that a golden's manifest holds for its own scene, by its name on the command
    // line; a flag's value is "true" or "false". It is called in that scene's process, which the strings last
    // for. If it is NULL, such a scene fails.
    bool (*amend)(struct wer_check_opts *check, const char *name, const char *value, struct wer_error *err);
};

// Each of these writes a report, and tells the listener of each scene, worst first. What needs a look is no
// error.
bool wer_regress(const struct wer_regress_opts *opts, struct wer_error *err);
bool wer_merge(struct wer_strings reports, const char *folder, struct wer_batch_listener listener,
               struct wer_error *err);

// Makes a report's pictures the goldens, and removes those of scenes that are gone. With names, it takes just
// those scenes, and accepts their gaps too. `golden` is NULL for the folder that the report was made against.
// The listener hears "approved", "removed" or "left" for each scene that is named or needs a look.
bool wer_approve(const char *report, struct wer_strings names, const char *golden,
                 struct wer_batch_listener listener, struct wer_error *err);

// The shell command that approves a report, or one scene of it. The caller frees it with free(); or NULL.
char *wer_approve_command(const char *report, const char *name);

#ifdef __cplusplus
}
#endif

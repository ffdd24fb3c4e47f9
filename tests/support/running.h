// Runs the test's wallpaper with no GL, and reads its live values.
#pragma once

#include "core/plugins/objects.h"
#include "tests/support/particles.h"

#include <string.h>

// `opts` may be NULL. Freed with the test.
struct wer_engine *start_running(const struct wer_scene_opts *opts);
struct wer_engine *start_running_with(const struct wer_scene_opts *opts, struct wer_render_opts render);

// To this scene time.
struct wer_engine *run_until(struct wer_engine *engine, double seconds);

// A field of the object with this id.
vec3s live_vector(const struct wer_engine *engine, int id, const char *key);
const char *live_text(const struct wer_engine *engine, int id, const char *key);

// What has been left out so far, a line each.
const char *left_out_of(const struct wer_engine *engine);

// A wrapper's "script" member, for put_scene().
const char *script_of(const char *source);

#define ASSERT_CONTAINS(text, part)                                 \
    do {                                                            \
        if (!strstr(text, part))                                    \
            fail_msg("\"%s\" does not contain \"%s\"", text, part); \
    } while (0)

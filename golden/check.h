// Checks one wallpaper against its golden, and fills its row of the report. These are the jobs of a regress.
#pragma once

#include "golden/library.h"
#include "werender/regress.h"

// `regress` is a struct wer_regress_opts.
bool wer_check_scene(void *regress, struct wer_arena *arena, const struct wer_item *item, cJSON *row,
                     struct wer_error *err);

bool wer_check_failed(void *regress, struct wer_arena *arena, const struct wer_item *item, const char *why,
                      cJSON *row, struct wer_error *err);

// For a golden whose wallpaper is gone, or can no longer be rendered.
void wer_check_missing(struct wer_arena *arena, const cJSON *manifest, const char *why, cJSON *row);

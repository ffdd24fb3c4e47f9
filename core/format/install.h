// Finds the stock assets of a Wallpaper Engine install.
#pragma once

#include "core/base/arena.h"
#include "core/base/error.h"

// `hint` is an install, its assets folder, or "auto" to search Steam's libraries. Returns a real path.
const char *wer_install_find_assets(struct wer_arena *arena, const char *hint, struct wer_error *err);

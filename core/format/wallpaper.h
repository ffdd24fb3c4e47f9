// Finds a wallpaper's project.json, package and scene file, from any of the paths that users give.
#pragma once

#include "core/format/files.h"

struct wer_wallpaper {
    struct wer_files files;
    cJSON *project;     // NULL without a project.json
    const char *entry;  // the scene's JSON, as a name for `files`
    const char *source; // the package or folder that holds it, for messages
};

// `wallpaper` starts zeroed, and must live as long as the arena.
bool wer_wallpaper_open(struct wer_arena *arena, const char *path, struct wer_wallpaper *wallpaper,
                        struct wer_error *err);

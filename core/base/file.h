// Reading files and folders from disk.
#pragma once

#include "core/base/arena.h"
#include "core/base/error.h"

typedef WER_LIST(const char *) wer_names;

// Maps a regular file for as long as the arena lives.
bool wer_file_map(struct wer_arena *arena, const char *path, struct wer_bytes *bytes, struct wer_error *err);

bool wer_is_folder(const char *path);

// Lists the regular files beneath a folder, relative to it and sorted. Names that start with a dot and
// symbolic links are passed over.
bool wer_folder_list(struct wer_arena *arena, const char *folder, wer_names *names, struct wer_error *err);

// Whether a relative path stays inside the folder that it is joined to, going by its text.
bool wer_path_is_contained(const char *path);

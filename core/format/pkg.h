// The .pkg archive: a table of names and ranges, then the files back to back. Every version is laid out
// the same way.
#pragma once

#include "core/base/arena.h"
#include "core/base/error.h"

#include <stdio.h>

struct wer_pkg_entry {
    const char *name;
    struct wer_bytes bytes;
};

struct wer_pkg {
    int version;
    WER_LIST(struct wer_pkg_entry) entries;
};

// The entries point into `file`. Names are as stored: check them before they touch a disk.
bool wer_pkg_parse(struct wer_arena *arena, struct wer_bytes file, struct wer_pkg *pkg,
                   struct wer_error *err);

// Fails only for a package past the format's limit. The caller checks the stream for write errors.
bool wer_pkg_write(const struct wer_pkg *pkg, FILE *out, struct wer_error *err);

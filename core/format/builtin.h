// The files under assets/, compiled into the binary by scripts/embed-assets.
#pragma once

#include "core/base/util.h"

struct wer_builtin {
    const char *name;
    struct wer_bytes bytes; // followed by a NUL
};

// Ends with a NULL name.
extern const struct wer_builtin wer_builtins[];

// NULL if there is no such file. Ignores ASCII case.
const struct wer_builtin *wer_builtin_find(const char *name);

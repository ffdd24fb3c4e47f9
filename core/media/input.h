// Where a video or a sound is read from.
#pragma once

#include "core/base/util.h"

// A regular file; or else bytes, which must outlive the reader. Whatever these hold, nothing else is opened:
// no playlist or reference in them is followed.
struct wer_media_input {
    const char *path;
    struct wer_bytes bytes;
};

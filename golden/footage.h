// Reads a picture, a folder of frames or a video as a run of frames.
#pragma once

#include "core/base/file.h"
#include "core/media/video.h"

struct wer_footage {
    const char *path;
    wer_names files;         // unless it is a video
    struct wer_video *video; // or NULL
    struct wer_image frame;  // the present one
    int64_t count;           // of frames so far
};

// `footage` starts zeroed.
bool wer_footage_open(struct wer_arena *arena, struct wer_footage *footage, const char *path,
                      struct wer_error *err);

// False at the end, where err->status is WER_OK. Without `decode`, the frame is only counted.
bool wer_footage_next(struct wer_footage *footage, bool decode, struct wer_error *err);

void wer_footage_close(struct wer_footage *footage);

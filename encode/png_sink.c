// A still, or numbered PNG files. All frames stay under temporary names until the last is written.
#include "encode/png.h"
#include "encode/sink.h"
#include "encode/staged.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FOLDER_DIGITS = 5, MAX_DIGITS = 20 };

struct frames {
    char prefix[PATH_MAX], suffix[PATH_MAX]; // around the number
    int digits;
    bool still;
    char folder[PATH_MAX];
    size_t folder_existed; // how much of that path was there before
    int64_t written, committed;
    struct wer_bytes last; // encoded
};

const char *wer_find_frame_number(const char *path, int *length)
{
    const char *slash = strrchr(path, '/');
    for (const char *mark = slash ? slash : path; (mark = strchr(mark, '%')); mark++) {
        *length = 2 + (int)strspn(mark + 1, "0123456789");
        if (mark[*length - 1] == 'd')
            return mark;
    }
    return NULL;
}

static void frame_path(const struct frames *self, int64_t number, char path[3 * PATH_MAX])
{
    if (self->still)
        snprintf(path, (size_t)3 * PATH_MAX, "%s", self->prefix);
    else
        snprintf(path, (size_t)3 * PATH_MAX, "%s%0*" PRId64 "%s", self->prefix, self->digits, number,
                 self->suffix);
}

static bool open_frames(void *state, const char *path, const struct wer_output_opts *opts,
                        struct wer_error *err)
{
    struct frames *self = state;
    int length = 0;
    const char *mark = wer_ends_with(path, ".png") ? wer_find_frame_number(path, &length) : NULL;
    (void)opts;
    if (strlen(path) + 1 >= PATH_MAX)
        return wer_fail_writing(err, path, ENAMETOOLONG);
    self->still = wer_output_kind(path) == WER_OUTPUT_STILL;
    self->digits = mark ? (int)WER_CLAMP(strtol(mark + 1, NULL, 10), 0, MAX_DIGITS) : FOLDER_DIGITS;
    snprintf(self->prefix, PATH_MAX, "%.*s%s", mark ? (int)(mark - path) : PATH_MAX - 2, path,
             mark || self->still || wer_ends_with(path, "/") ? "" : "/");
    snprintf(self->suffix, PATH_MAX, "%s", mark ? mark + length : ".png");

    const char *slash = strrchr(self->prefix, '/');
    if (slash && !self->still) {
        snprintf(self->folder, PATH_MAX, "%.*s", (int)(slash - self->prefix), self->prefix);
        if (!wer_make_folders(self->folder, &self->folder_existed, err))
            return false;
    }
    // Finding out now that nothing can be written saves a render.
    char first[3 * PATH_MAX];
    struct wer_staged probe;
    frame_path(self, 0, first);
    bool writable = wer_staged_open(&probe, first, err);
    wer_staged_discard(&probe);
    return writable;
}

static bool write_frame(void *state, const struct wer_picture *picture, struct wer_error *err)
{
    struct frames *self = state;
    if (self->still && self->written > 0)
        return wer_fail(err, WER_E_USAGE, "%s can hold only one frame", self->prefix);
    if (!picture->repeated) {
        free((void *)self->last.data);
        self->last.data = NULL;
        if (!wer_png_encode(picture, false, &self->last, err))
            return false;
    }
    char path[3 * PATH_MAX];
    struct wer_staged file;
    frame_path(self, self->written++, path);
    if (!wer_staged_open(&file, path, err))
        return false;
    fwrite(self->last.data, 1, self->last.size, file.file);
    return wer_staged_close(&file, err);
}

static bool finish_frames(void *state, struct wer_error *err)
{
    struct frames *self = state;
    char path[3 * PATH_MAX];
    for (struct wer_staged file; self->committed < self->written; self->committed++) {
        frame_path(self, self->committed, path);
        if (!wer_staged_name(&file, path, err) || !wer_staged_commit(&file, err))
            return false;
    }
    // The tail of an earlier, longer render would pass for part of this one.
    for (int64_t number = self->written; !self->still; number++) {
        frame_path(self, number, path);
        if (!wer_png_is_ours(path) || unlink(path) != 0)
            break;
    }
    return true;
}

static void close_frames(void *state)
{
    struct frames *self = state;
    for (int64_t number = self->committed; number < self->written; number++) {
        char path[3 * PATH_MAX];
        struct wer_staged file;
        struct wer_error ignored;
        frame_path(self, number, path);
        if (wer_staged_name(&file, path, &ignored))
            wer_staged_discard(&file);
    }
    for (size_t end = strlen(self->folder); self->committed == 0 && end > self->folder_existed; end--) {
        if (self->folder[end] == '/' || self->folder[end] == '\0') {
            self->folder[end] = '\0';
            rmdir(self->folder);
        }
    }
    free((void *)self->last.data);
}

const struct wer_sink wer_png_sink = { .state_size = sizeof(struct frames),
                                       .open = open_frames,
                                       .write = write_frame,
                                       .finish = finish_frames,
                                       .close = close_frames };

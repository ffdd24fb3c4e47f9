#include "golden/footage.h"

#include "golden/disk.h"
#include "golden/pictures.h"

#include <stdlib.h>
#include <string.h>

static bool is_named_as_picture(const char *name)
{
    return wer_ends_with(name, ".png") || wer_ends_with(name, ".jpg") || wer_ends_with(name, ".jpeg");
}

// Frame 10 comes after frame 9, with or without leading zeros.
static int compare_frame_names(const void *a, const void *b)
{
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

static bool open_folder(struct wer_arena *arena, struct wer_footage *footage, struct wer_error *err)
{
    wer_names names = { 0 };
    if (!wer_folder_entries(arena, footage->path, &names, err))
        return false;
    for (int i = 0; i < names.count; i++)
        if (names.items[i][0] != '.' && is_named_as_picture(names.items[i]))
            (void)WER_APPEND(arena, &footage->files, wer_path(arena, footage->path, names.items[i]));
    if (arena->failed)
        return wer_fail_memory(err);
    if (footage->files.count == 0)
        return wer_fail(err, WER_E_INPUT, "%s: the folder has no PNG or JPEG frames", footage->path);
    qsort(footage->files.items, footage->files.count, sizeof(*footage->files.items), compare_frame_names);
    return true;
}

bool wer_footage_open(struct wer_arena *arena, struct wer_footage *footage, const char *path,
                      struct wer_error *err)
{
    footage->path = path;
    if (wer_is_folder(path))
        return open_folder(arena, footage, err);
    struct wer_bytes file;
    if (!wer_file_map(arena, path, &file, err))
        return false;
    if (is_named_as_picture(path) || (file.size >= 4 && (memcmp(file.data, "\x89PNG", 4) == 0 ||
                                                         memcmp(file.data, "\xff\xd8\xff", 3) == 0)))
        return WER_APPEND(arena, &footage->files, path) || wer_fail_memory(err);
    if (!(footage->video = wer_video_open((struct wer_media_input){ .path = path }, err)))
        return wer_fail_in(err, "%s", path);
    struct wer_video_info info = wer_video_info(footage->video);
    return wer_image_alloc(&footage->frame, info.width, info.height, WER_RGBA8, err);
}

bool wer_footage_next(struct wer_footage *footage, bool decode, struct wer_error *err)
{
    err->status = WER_OK;
    if (footage->video) {
        if (!wer_video_next(footage->video, err) ||
            (decode && !wer_video_pixels(footage->video, &footage->frame, err)))
            return err->status != WER_OK && wer_fail_in(err, "%s", footage->path);
    } else {
        if (footage->count == footage->files.count)
            return false;
        wer_image_free(&footage->frame);
        if (decode && !wer_picture_load(footage->files.items[footage->count], &footage->frame, err))
            return false;
    }
    footage->count++;
    return true;
}

void wer_footage_close(struct wer_footage *footage)
{
    wer_video_close(&footage->video);
    wer_image_free(&footage->frame);
}

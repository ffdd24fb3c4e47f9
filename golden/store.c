#include "golden/store.h"

#include "core/format/picture_file.h"
#include "encode/staged.h"
#include "golden/disk.h"
#include "golden/pictures.h"
#include "werender/regress.h"

#include <errno.h>
#include <fnmatch.h>
#include <math.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#define MANIFEST "manifest.json"

static bool is_picture_name(const char *name)
{
    return fnmatch("+([0-9.])s-+([0-9a-f]).png", name, FNM_EXTMATCH) == 0;
}

static bool check_manifest(const cJSON *manifest, struct wer_error *err)
{
    static const char *const objects[] = { "options", "thresholds" };
    const cJSON *frames = wer_json_get(manifest, "frames");
    if (!wer_json_text(manifest, "name"))
        return wer_fail(err, WER_E_INPUT, "it has no \"name\"");
    for (int i = 0; i < WER_COUNT(objects); i++)
        if (wer_json_get(manifest, objects[i]) && !cJSON_IsObject(wer_json_get(manifest, objects[i])))
            return wer_fail(err, WER_E_INPUT, "\"%s\" must be an object", objects[i]);
    if (frames && (!cJSON_IsArray(frames) || cJSON_GetArraySize(frames) > WER_MAX_TIMES))
        return wer_fail(err, WER_E_INPUT, "\"frames\" must be a list of at most %d", WER_MAX_TIMES);
    WER_JSON_EACH (frame, manifest, "frames") {
        if (!isfinite(wer_json_number(frame, "time")) || !is_picture_name(wer_json_string(frame, "file")) ||
            !wer_json_text(frame, "pixels"))
            return wer_fail(err, WER_E_INPUT,
                            "a frame's \"time\", \"file\" or \"pixels\" is not as it was written");
    }
    return true;
}

cJSON *wer_manifest_load(struct wer_arena *arena, const char *path, struct wer_error *err)
{
    cJSON *manifest = wer_json_load(arena, path, WER_MANIFEST_VERSION, err);
    return manifest && (check_manifest(manifest, err) || wer_fail_in(err, "%s", path)) ? manifest : NULL;
}

struct wer_golden wer_golden_open(struct wer_arena *arena, const char *store, const char *file_name)
{
    struct wer_golden golden = { .folder = wer_path(arena, store, file_name) };
    golden.manifest = wer_manifest_load(arena, wer_path(arena, golden.folder, MANIFEST), &golden.fault);
    return golden;
}

const char *wer_manifest_identity(struct wer_arena *arena, const cJSON *manifest)
{
    uint64_t hash = 0;
    WER_JSON_EACH (frame, manifest, "frames")
        hash = wer_hash_text(hash, wer_json_string(frame, "file"));
    return wer_hex(arena, hash);
}

const char *wer_pixels_hash(struct wer_arena *arena, const struct wer_picture *picture)
{
    size_t size = wer_format_bytes(WER_RGBA8, picture->width, picture->height);
    return wer_hex(arena, XXH3_64bits_withSeed(picture->pixels, size, picture->width));
}

const char *wer_bytes_hash(struct wer_arena *arena, struct wer_bytes bytes)
{
    return wer_hex(arena, XXH3_64bits(bytes.data, bytes.size));
}

bool wer_golden_read(struct wer_arena *arena, const struct wer_golden *golden, const cJSON *frame,
                     struct wer_bytes *file, struct wer_image *image, struct wer_error *err)
{
    const char *path = wer_path(arena, golden->folder, wer_json_string(frame, "file"));
    if (!wer_file_map(arena, path, file, err))
        return false;
    if (!image && strcmp(wer_bytes_hash(arena, *file), wer_json_string(frame, "bytes")) == 0)
        return true;
    // Other bytes may still be the same picture, as after optipng.
    struct wer_image decoded;
    if (!wer_picture_decode(*file, &decoded, err))
        return wer_fail_in(err, "%s", path);
    struct wer_picture picture = wer_picture_of(&decoded);
    bool same = strcmp(wer_pixels_hash(arena, &picture), wer_json_string(frame, "pixels")) == 0;
    if (same && image)
        *image = decoded;
    else
        wer_image_free(&decoded);
    return same || wer_fail(err, WER_E_INPUT, "%s: not the picture that was approved", path);
}

static bool is_unlisted_picture(const void *manifest, const char *name)
{
    WER_JSON_EACH (frame, manifest, "frames") {
        if (strcmp(name, wer_json_string(frame, "file")) == 0)
            return false;
    }
    return is_picture_name(name) || wer_is_leftover(name);
}

bool wer_golden_replace(struct wer_arena *arena, const struct wer_golden *golden, const cJSON *manifest,
                        const struct wer_bytes *pictures, struct wer_error *err)
{
    const char *text = wer_json_file_text(arena, manifest);
    bool ok = (text || wer_fail_memory(err)) && wer_make_folders(golden->folder, NULL, err);
    for (const cJSON *frame = wer_json_first(manifest, "frames"); ok && pictures && frame;
         frame = frame->next)
        ok = wer_write_durably(wer_path(arena, golden->folder, wer_json_string(frame, "file")), *pictures++,
                               err);
    ok = ok && wer_write_durably(wer_path(arena, golden->folder, MANIFEST),
                                 (struct wer_bytes){ (const uint8_t *)text, strlen(text) }, err);
    if (ok || golden->manifest || golden->fault.status == WER_E_MISSING)
        wer_folder_sweep(golden->folder, is_unlisted_picture, ok ? manifest : golden->manifest);
    return ok;
}

bool wer_golden_remove(struct wer_arena *arena, const struct wer_golden *golden, struct wer_error *err)
{
    const char *path = wer_path(arena, golden->folder, MANIFEST);
    if (arena->failed)
        return wer_fail_memory(err);
    if (unlink(path) != 0 && errno != ENOENT)
        return wer_fail_writing(err, path, errno);
    wer_folder_sweep(golden->folder, is_unlisted_picture, NULL);
    return true;
}

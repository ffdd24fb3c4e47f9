#include "core/base/file.h"
#include "core/format/pkg.h"
#include "encode/staged.h"
#include "werender/package.h"

#include <fnmatch.h>

enum { WRITTEN_VERSION = 1 }; // which every Wallpaper Engine reads

static bool belongs_in_package(const char *name)
{
    static const char *const beside[] = { "project.json", "preview.jpg", "preview.png",
                                          "preview.gif",  "*.pkg",       "shaders/blobs*/*" };
    for (int i = 0; i < WER_COUNT(beside); i++)
        if (fnmatch(beside[i], name, FNM_CASEFOLD) == 0)
            return false;
    return true;
}

static bool gather(struct wer_arena *arena, const char *folder, struct wer_pkg *pkg, struct wer_error *err)
{
    wer_names names = { 0 };
    if (!wer_is_folder(folder))
        return wer_fail(err, WER_E_MISSING, "%s: no such folder", folder);
    if (!wer_folder_list(arena, folder, &names, err))
        return false;
    for (int i = 0; i < names.count; i++) {
        if (!belongs_in_package(names.items[i]))
            continue;
        const char *path = wer_arena_printf(arena, "%s/%s", folder, names.items[i]);
        struct wer_pkg_entry *entry = WER_PUSH(arena, &pkg->entries);
        if (!((path && entry) || wer_fail_memory(err)) || !wer_file_map(arena, path, &entry->bytes, err))
            return false;
        entry->name = names.items[i];
    }
    return pkg->entries.count > 0 || wer_fail(err, WER_E_INPUT, "%s: there is nothing to pack", folder);
}

bool wer_pack(const char *folder, const char *output, struct wer_error *err)
{
    struct wer_arena arena = { 0 };
    struct wer_pkg pkg = { .version = WRITTEN_VERSION };
    struct wer_staged file = { 0 };
    bool ok = gather(&arena, folder, &pkg, err) && wer_staged_open(&file, output, err) &&
              wer_pkg_write(&pkg, file.file, err) && wer_staged_commit(&file, err);
    wer_staged_discard(&file);
    wer_arena_free(&arena);
    return ok;
}

#include "core/base/diag.h"
#include "core/format/wallpaper.h"
#include "encode/staged.h"
#include "encode/texture_export.h"
#include "werender/package.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

struct extraction {
    struct wer_arena arena;
    struct wer_diags diags;
    struct wer_wallpaper wallpaper;
    const char *folder;
    bool raw;
};

// Makes the folders that an entry lies in, and returns its path. A link that is already there could lead
// outside, so none is followed.
static char *make_way(struct extraction *x, const char *name, struct wer_error *err)
{
    char *path = wer_arena_printf(&x->arena, "%s/%s", x->folder, name);
    if (!path || !wer_path_is_contained(name)) {
        (void)(path ? wer_fail(err, WER_E_INPUT, "the name leads outside the folder") : wer_fail_memory(err));
        return NULL;
    }
    for (char *slash = path + strlen(x->folder) + 1; (slash = strpbrk(slash, "/\\")); *slash++ = '/') {
        struct stat info;
        *slash = '\0';
        bool exists = lstat(path, &info) == 0;
        if (exists ? !S_ISDIR(info.st_mode) : mkdir(path, 0777) != 0) {
            wer_fail_writing(err, path, exists ? ENOTDIR : errno);
            return NULL;
        }
    }
    wer_unlink_special(path);
    return path;
}

// An editor project has its source pictures where the exports would go.
static bool has_source_picture(struct extraction *x, const char *name)
{
    static const char *const endings[] = { "png", "gif", "mp4" };
    struct wer_error absent;
    for (int i = 0; i < WER_COUNT(endings); i++) {
        const char *source = wer_arena_printf(&x->arena, "%.*s%s", (int)strlen(name) - 3, name, endings[i]);
        if (source && wer_files_read(&x->wallpaper.files, source, &absent))
            return true;
    }
    return false;
}

static bool write_entry(struct extraction *x, const char *name, struct wer_bytes bytes, struct wer_error *err)
{
    char *path = make_way(x, name, err);
    if (!path || !wer_write_file(path, bytes.data, bytes.size, err))
        return false;
    if (x->raw || !wer_ends_with(name, ".tex"))
        return true;
    if (!has_source_picture(x, name))
        path[strlen(path) - strlen(".tex")] = '\0';
    struct wer_texture texture;
    return wer_tex_parse(&x->arena, bytes, &texture, err) && wer_export_texture(&texture, path, err);
}

// Only a failing machine stops the rest.
static bool extract_entry(struct extraction *x, const char *name, const struct wer_bytes *bytes,
                          struct wer_error *err)
{
    const struct wer_file *file = bytes ? NULL : wer_files_read(&x->wallpaper.files, name, err);
    if ((bytes || file) && write_entry(x, name, bytes ? *bytes : file->bytes, err))
        return true;
    if (err->status != WER_E_SYSTEM)
        wer_report(&x->diags, WER_DIAG_ENTRY_SKIPPED, "%s: %s", name, err->message);
    return err->status != WER_E_SYSTEM;
}

static bool extract_wallpaper(struct extraction *x, const char *path, struct wer_error *err)
{
    struct wer_files *files = &x->wallpaper.files;
    wer_names loose = { 0 };
    if (!wer_wallpaper_open(&x->arena, path, &x->wallpaper, err))
        return false;
    if (!files->packaged && !wer_files_list(files, &loose, err))
        return false;
    // With these beside its files, the folder is a whole wallpaper.
    const char *extras[] = { "project.json", wer_json_text(x->wallpaper.project, "preview") };
    for (int i = 0; files->packaged && i < WER_COUNT(extras); i++)
        if (extras[i] && wer_find_on_disk(&x->arena, files->folder, extras[i]) &&
            !WER_APPEND(&x->arena, &loose, extras[i]))
            return wer_fail_memory(err);

    bool ok = wer_make_folders(x->folder, NULL, err);
    for (int i = 0; ok && i < files->pkg.entries.count; i++)
        ok = extract_entry(x, files->pkg.entries.items[i].name, &files->pkg.entries.items[i].bytes, err);
    for (int i = 0; ok && i < loose.count; i++)
        ok = extract_entry(x, loose.items[i], NULL, err);
    return ok;
}

static bool extract_texture(struct extraction *x, const char *path, struct wer_error *err)
{
    struct wer_bytes bytes;
    struct wer_texture texture;
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *stem =
        wer_arena_printf(&x->arena, "%s/%.*s", x->folder, (int)(strlen(name) - strlen(".tex")), name);
    if (!(stem || wer_fail_memory(err)) || !wer_file_map(&x->arena, path, &bytes, err))
        return false;
    return (wer_tex_parse(&x->arena, bytes, &texture, err) && wer_make_folders(x->folder, NULL, err) &&
            wer_export_texture(&texture, stem, err)) ||
           wer_fail_in(err, "%s", path);
}

bool wer_extract(const char *path, const char *folder, bool raw, struct wer_listener listener,
                 struct wer_error *err)
{
    if (!*folder)
        return wer_fail(err, WER_E_USAGE, "the folder to extract into has no name");
    struct extraction x = { .diags = { .arena = &x.arena, .listener = listener },
                            .folder = folder,
                            .raw = raw };
    bool ok = (wer_ends_with(path, ".tex") ? extract_texture : extract_wallpaper)(&x, path, err);
    wer_arena_free(&x.arena);
    return ok;
}

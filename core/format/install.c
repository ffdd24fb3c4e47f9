#include "core/format/install.h"

#include "core/format/files.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define STEAM_APP "431960"

// Steam lists its other libraries as lines of the form: "path" "/where/it/is"
static const char *in_listed_libraries(struct wer_arena *arena, const char *steam, const char *name)
{
    const char *path = wer_find_on_disk(arena, steam, "steamapps/libraryfolders.vdf");
    struct wer_bytes bytes;
    struct wer_error unreadable;
    if (!path || !wer_file_map(arena, path, &bytes, &unreadable))
        return NULL;
    const char *text = wer_arena_strndup(arena, (const char *)bytes.data, bytes.size), *found = NULL;
    while (!found && text && (text = strstr(text, "\"path\""))) {
        text += strlen("\"path\"");
        text += strspn(text, " \t\"");
        found = wer_find_on_disk(arena, wer_arena_strndup(arena, text, strcspn(text, "\"")), name);
    }
    return found;
}

static const char *in_steam(struct wer_arena *arena, const char *name)
{
    static const char *const homes[] = { ".steam/steam", ".local/share/Steam",
                                         ".var/app/com.valvesoftware.Steam/.local/share/Steam",
                                         "snap/steam/common/.local/share/Steam" };
    const char *found = NULL;
    for (int i = 0; !found && i < WER_COUNT(homes); i++) {
        const char *steam = wer_find_on_disk(arena, getenv("HOME"), homes[i]);
        found = wer_find_on_disk(arena, steam, name);
        found = found ? found : in_listed_libraries(arena, steam, name);
    }
    return found;
}

bool wer_is_workshop_id(const char *text)
{
    return *text && !text[strspn(text, "0123456789")];
}

const char *wer_install_find_item(struct wer_arena *arena, const char *id)
{
    const char *name = wer_arena_printf(arena, "steamapps/workshop/content/" STEAM_APP "/%s", id);
    return name ? in_steam(arena, name) : NULL;
}

const char *wer_install_find_assets(struct wer_arena *arena, const char *hint, struct wer_error *err)
{
    bool search = strcmp(hint, "auto") == 0;
    const char *assets = search ? in_steam(arena, "steamapps/common/wallpaper_engine/assets")
                                : wer_find_on_disk(arena, hint, "assets");
    char real[PATH_MAX];
    if (search && !assets)
        wer_set_error(err, WER_E_MISSING, "assets: no Wallpaper Engine install in Steam's libraries");
    else if (!realpath(assets ? assets : hint, real) || !wer_is_folder(real))
        wer_set_error(err, WER_E_MISSING, "assets: %s: no such folder", hint);
    else if ((assets = wer_arena_printf(arena, "%s", real)) || wer_fail_memory(err))
        return assets;
    return NULL;
}

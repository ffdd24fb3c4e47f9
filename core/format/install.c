#include "core/format/install.h"

#include "core/format/files.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char *in_library(struct wer_arena *arena, const char *library)
{
    return wer_find_on_disk(arena, library, "steamapps/common/wallpaper_engine/assets");
}

// Steam lists its other libraries as lines of the form: "path" "/where/it/is"
static const char *in_listed_libraries(struct wer_arena *arena, const char *steam)
{
    const char *path = wer_find_on_disk(arena, steam, "steamapps/libraryfolders.vdf");
    struct wer_bytes bytes;
    struct wer_error unreadable;
    if (!path || !wer_file_map(arena, path, &bytes, &unreadable))
        return NULL;
    const char *text = wer_arena_strndup(arena, (const char *)bytes.data, bytes.size), *assets = NULL;
    while (!assets && text && (text = strstr(text, "\"path\""))) {
        text += strlen("\"path\"");
        text += strspn(text, " \t\"");
        assets = in_library(arena, wer_arena_strndup(arena, text, strcspn(text, "\"")));
    }
    return assets;
}

static const char *in_steam(struct wer_arena *arena)
{
    static const char *const homes[] = { ".steam/steam", ".local/share/Steam",
                                         ".var/app/com.valvesoftware.Steam/.local/share/Steam",
                                         "snap/steam/common/.local/share/Steam" };
    const char *assets = NULL;
    for (int i = 0; !assets && i < WER_COUNT(homes); i++) {
        const char *steam = wer_find_on_disk(arena, getenv("HOME"), homes[i]);
        assets = in_library(arena, steam);
        assets = assets ? assets : in_listed_libraries(arena, steam);
    }
    return assets;
}

const char *wer_install_find_assets(struct wer_arena *arena, const char *hint, struct wer_error *err)
{
    bool search = strcmp(hint, "auto") == 0;
    const char *assets = search ? in_steam(arena) : wer_find_on_disk(arena, hint, "assets");
    char real[PATH_MAX];
    if (search && !assets)
        wer_set_error(err, WER_E_MISSING, "assets: no Wallpaper Engine install in Steam's libraries");
    else if (!realpath(assets ? assets : hint, real) || !wer_is_folder(real))
        wer_set_error(err, WER_E_MISSING, "assets: %s: no such folder", hint);
    else if ((assets = wer_arena_printf(arena, "%s", real)) || wer_fail_memory(err))
        return assets;
    return NULL;
}

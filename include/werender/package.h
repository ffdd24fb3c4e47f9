// Unpacking a wallpaper into a folder, and packing a folder into a .pkg.
#pragma once

#include "werender/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

// Writes the wallpaper's files under `folder`, and nothing outside it. Unless `raw`, each texture is also
// written beside its .tex as PNG, with a GIF for a sprite sheet, or as MP4. An entry that cannot be written
// safely goes to the listener, and the rest continue. `path` may also be one .tex file.
bool wer_extract(const char *path, const char *folder, bool raw, struct wer_listener listener,
                 struct wer_error *err);

// Packs every file under `folder`, apart from hidden files, project.json, previews, other packages and
// Wallpaper Engine's shader cache. The same folder always gives the same bytes.
bool wer_pack(const char *folder, const char *output, struct wer_error *err);

#ifdef __cplusplus
}
#endif

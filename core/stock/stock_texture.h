// Makes our own versions of Wallpaper Engine's stock textures, from the recipes in assets/textures.json
// and assets/sprites.json.
#pragma once

#include "core/format/tex.h"

// Fails with WER_E_MISSING if there is no recipe. `approximate` is set unless the result is known to equal
// the original, as a flat colour does. A particle texture without a recipe gets the halo instead. The
// texture's name is set to that of what was made.
bool wer_stock_texture_make(struct wer_arena *arena, const char *name, struct wer_texture *texture,
                            bool *approximate, struct wer_error *err);

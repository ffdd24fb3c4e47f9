// Decodes, reduces and uploads each view of a texture, when a pass first reads it or its pixels change.
#pragma once

#include "core/base/diag.h"
#include "raster/gl/storage.h"
#include "raster/plan/view.h"

// Zeroed, apart from `gl` and `diags`.
struct wer_textures {
    const struct wer_gl *gl;
    struct wer_diags *diags;
    struct wer_arena arena;
    struct wer_table loaded; // by a hash of the view
    size_t bytes;

    // The last top level that was decoded, since layers that share a texture tend to be neighbours.
    struct wer_image decoded;
    const struct wer_tex_level *decoded_level;
};

// A wer_texture_loader, whose `user` is a struct wer_textures.
struct wer_target *wer_textures_load(void *user, const struct wer_view *view, struct wer_error *err);

// Frees what only helps while more textures are about to be loaded.
void wer_textures_rest(struct wer_textures *textures);

// The GL objects go with their context.
void wer_textures_free(struct wer_textures *textures);

// Finds a texture by the name that a material uses for it.
#pragma once

#include "core/format/scene.h"
#include "core/format/tex.h"

// Takes materials/<name>.tex; or else an editor project's source picture; or else our stand-in for a stock
// texture. Each name is loaded once.
const struct wer_texture *wer_texture_load(struct wer_scene *scene, const char *name, struct wer_error *err);

// Whether the name is that of a render target, not of a file.
bool wer_texture_is_target(const char *name);

// Adds a page of raw pixels, which must outlive the texture. The first page sets the texture's sizes.
bool wer_texture_add_page(struct wer_arena *arena, struct wer_texture *texture, int width, int height,
                          struct wer_bytes pixels);

// Variants: parts of a texture that user properties replace.
#pragma once

#include "core/format/json.h"
#include "core/format/tex.h"

// Marks the patches that wer_tex_decode() is to lay over each level.
bool wer_tex_choose_variants(struct wer_arena *arena, struct wer_texture *texture, const cJSON *properties,
                             struct wer_error *err);

// Lays a decoded patch over a decoded level of the same format.
void wer_tex_apply_patch(const struct wer_tex_patch *patch, const struct wer_image *pixels,
                         struct wer_image *level);

// Makes our own versions of the stock particle textures, from the recipes in assets/sprites.json.
#pragma once

#include "core/format/tex.h"

#define WER_SPRITE_FOLDER "particle/"

// `name` is the part after the folder. If it has no recipe, the halo is made, and the texture's name says so.
bool wer_sprite_make(struct wer_arena *arena, const char *name, struct wer_texture *texture,
                     struct wer_error *err);

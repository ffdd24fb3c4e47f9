// The model JSON that an image layer points at, with its material and the size that results.
#pragma once

#include "core/format/material.h"
#include "core/format/tex.h"

struct wer_model {
    struct wer_material material;      // with the object's `instance` laid over it
    const struct wer_texture *picture; // texture 0, if that is a file
    float size[2];                     // scene units, before the object's scale
    float alignment[2]; // how far the rectangle's centre lies from the origin, as a fraction of the size
    bool fullscreen, passthrough, no_padding, solid, puppet;
};

bool wer_model_load(struct wer_scene *scene, const struct wer_object *object, struct wer_model *model,
                    struct wer_error *err);

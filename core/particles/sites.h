// Where a `layerimage` emitter can spawn: the solid texels of another layer's picture, at a quarter of its
// size.
#pragma once

#include "core/particles/design.h"

// Fills each such emitter's sites and colours. One whose layer cannot be used is reported, and emits nothing.
void wer_load_emitter_sites(struct wer_scene *scene, const struct wer_object *object,
                            struct wer_design *design);

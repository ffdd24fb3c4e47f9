// Keeps the sites of a particle layer's `layerimage` emitters up to date with the layers that they come from.
#pragma once

#include "core/particles/design.h"
#include "core/particles/sites.h"
#include "core/plugins/objects.h"

// By the emitter's place among those of its kind in a file. All of a layer's files share them.
struct wer_emitter_images {
    struct wer_site_map *maps;
    struct wer_site_source *sources;
    int count;
};

// An emitter whose layer cannot be used is reported, and has no sites.
bool wer_emitter_images_load(struct wer_engine *engine, const struct wer_object *object,
                             const wer_designs *designs, struct wer_emitter_images *images,
                             struct wer_error *err);

// Fills in the stencil of an image or a text, and fails for any other layer.
struct wer_stencil;
bool wer_trace_layer(struct wer_engine *engine, const struct wer_node *node, struct wer_stencil *stencil,
                     struct wer_error *err);

// Once a step: follows each layer's place and colour, and the words of a text. A layer with effects or a mask
// is drawn, at first and whenever its emitter asks.
void wer_emitter_images_step(struct wer_engine *engine, struct wer_emitter_images *images);

// The meshes of puppets and models, and the skeletons that move them.
#pragma once

#include "core/mesh/skin.h"
#include "core/plugins/brush.h"
#include "core/plugins/objects.h"

// A .mdl file or a primitive. Objects that name the same one share it.
struct wer_body {
    struct wer_mdl mdl;
    struct wer_mesh *meshes; // at rest
    vec3s box[2];            // around them
};

// The body of a model, or of an image layer's puppet. For any other object this succeeds, and gives NULL.
bool wer_body_of(struct wer_engine *engine, const struct wer_object *object, const struct wer_body **body,
                 struct wer_error *err);

// `source` is the path of a file, or the description of a primitive.
const struct wer_body *wer_body_named(struct wer_engine *engine, const cJSON *source, struct wer_error *err);

// NULL if the entity has no bones or morph targets, or its file is broken. Skeletons are posed early in each
// step, before timelines and scripts.
struct wer_skeleton *wer_skeleton_of(const struct wer_engine *engine, int entity);

// One of the body's meshes as the brush's layer has it now, which lasts as long as the frame. NULL for lack
// of memory.
struct wer_mesh *wer_body_mesh(const struct wer_brush *brush, const struct wer_body *body, int index);

// Has the entity follow this attachment point of whatever its parent is. NULL, or a name that the parent
// lacks, leaves it an ordinary child.
bool wer_attach(struct wer_engine *engine, int entity, const char *attachment, struct wer_error *err);

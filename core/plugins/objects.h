// Gives each of the scene's objects an entity, in drawing order, with its place in the hierarchy.
#pragma once

#include "core/engine/engine.h"
#include "core/format/pose.h"

#define WER_NODE "node"

struct wer_node {
    const struct wer_object *object;
    int parent; // entity, or WER_NONE
    struct wer_pose pose;
    float parallax_depth[2];
    bool visible;

    // Follow from the above, and are brought up to date for each frame.
    mat4s world;
    const struct wer_node *root; // the topmost ancestor, or the node itself
    bool shown;                  // visible, as are all its ancestors, and not excluded by the user
};

// The entity of the object with this id, or WER_NONE.
int wer_entity_of_id(const struct wer_engine *engine, int id);

// An opened scene: its files, its settings and its list of objects, with the user's choices applied.
// What an object's other fields mean is up to the plugin for its kind.
#pragma once

#include "core/base/diag.h"
#include "core/format/value.h"
#include "core/format/wallpaper.h"
#include "werender/scene.h"

struct wer_object {
    struct wer_fields fields;
    const char *kind; // "image", "particle", "text"..., or "group"
    const char *name;
    const char *label; // for messages: layer "Sky" (12)
    int id;
    int parent;    // index among the scene's objects, or -1
    bool excluded; // by the options `hide` and `only`
};

struct wer_scene {
    struct wer_arena arena;
    struct wer_diags diags;
    struct wer_wallpaper wallpaper;
    struct wer_table textures, shaders; // what has been loaded, by name
    const cJSON *root;
    struct wer_fields general;
    int width, height; // 0 in a perspective scene
    bool fits_first_image;
    WER_LIST(struct wer_object) objects;
    struct wer_table objects_by_id;
};

// The index of the object with this id, or -1.
int wer_scene_find(const struct wer_scene *scene, int id);

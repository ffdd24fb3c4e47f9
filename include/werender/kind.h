// A new kind of object: a table of fields, and a shader that draws a rectangle from them.
//
// An object in scene.json is of the kind if it has the kind's name as a key. It is then a layer like any
// other, with a place, a parent, a colour, effects and a blend mode, and its fields work with user
// properties, timelines, scripts and `inspect`. examples/programs/ring.c is a whole example.
#pragma once

#include "werender/engine.h"
#include "werender/field.h"

#ifdef __cplusplus
extern "C" {
#endif

// One object, while a frame is described.
struct wer_drawing;

struct wer_kind {
    // Names and keys are letters, digits and underscores. None may be a key that every layer has, such as
    // "origin", "color" or "alpha". To read the value that an object gives the name, list it as a field too.
    const char *name;
    const struct wer_field *fields; // the last has a NULL key

    // In Wallpaper Engine's dialect. Each field that is a number, a vector or a boolean is a uniform of
    // floats named u_KEY. g_Color4 is the layer's colour and alpha, and g_Time the scene's time. With no
    // vertex shader, the fragment shader gets `varying vec2 v_TexCoord`, from 0 to 1 from the top left.
    // They are compiled when a layer first shows. An error leaves it out, and goes to the scene's listener.
    const char *vertex_shader, *fragment_shader;

    // Called for each object before each frame, and when a script asks for its size, to give it a size and
    // any further uniforms. It must depend on nothing but the fields, since frames may be skipped.
    void (*describe)(struct wer_drawing *drawing);
};

// For a plugin. Name that plugin in wer_scene_opts, or add it to an engine after the scene's plugins. The
// kind and all that it points to must outlive the engine.
bool wer_add_kind(struct wer_engine *engine, const struct wer_kind *kind, struct wer_error *err);

// A field as it is at this moment, or its default: a component of a vector, or with 0 a number or a boolean.
// The fields that every layer has can be read too. What no table lists is 0, or "".
float wer_drawing_number(struct wer_drawing *drawing, const char *key, int component);
const char *wer_drawing_string(struct wer_drawing *drawing, const char *key);

// In scene units, about the object's origin. An object that is given no size is not drawn.
void wer_drawing_set_size(struct wer_drawing *drawing, float width, float height);

// For this frame. The name and the numbers are copied.
void wer_drawing_set_uniform(struct wer_drawing *drawing, const char *name, const float *numbers, int count);

#ifdef __cplusplus
}
#endif

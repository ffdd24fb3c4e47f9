// The engine under a renderer, for programs that drive time themselves, send input, or add plugins of their
// own.
//
// The engine is a world of entities and components, and a loop. A plugin is a function that registers
// components and systems. Plugins are added before the start, run once at the start in the order added, and
// are never removed. An engine belongs to the thread that opened it, and any number can work side by side.
#pragma once

#include "werender/controller.h"
#include "werender/render.h"

#ifdef __cplusplus
extern "C" {
#endif

#define WER_SECOND INT64_C(1000000000) // engine time is whole nanoseconds, so that it adds up exactly

// Within a stage, systems run in the order that they were added.
enum wer_stage {
    WER_STAGE_START,  // once, after every plugin has run
    WER_STAGE_STEP,   // at 60 Hz of scene time, however the ticks fall
    WER_STAGE_ADOPT,  // after the start and each step, to take up what is new; perhaps several times
    WER_STAGE_UPDATE, // once a tick; a tick longer than 50 ms is split into several
    WER_STAGE_DRAW,   // when a frame is asked for; must not change what later frames show
    WER_STAGES
};

struct wer_engine;
typedef bool (*wer_plugin)(struct wer_engine *engine, struct wer_error *err);
typedef bool (*wer_system)(struct wer_engine *engine, void *state, struct wer_error *err);

// It has no plugins yet. The scene must outlive it. Of the options, those on the clip's length and start mean
// nothing here.
struct wer_engine *wer_engine_open(struct wer_scene *scene, const struct wer_render_opts *opts,
                                   struct wer_error *err);

// Accepts an empty handle, and sets *engine to NULL.
void wer_engine_destroy(struct wer_engine **engine);

bool wer_engine_add_plugin(struct wer_engine *engine, wer_plugin plugin, struct wer_error *err);
bool wer_engine_add_system(struct wer_engine *engine, enum wer_stage stage, wer_system system, void *state,
                           struct wer_error *err);

// The parts of a scene that a program can do without. A static link leaves out the code of those that are
// NULL, and a scene that needs one has it named as left out.
struct wer_features {
    wer_plugin scripts, shots, text, particles, video, sound;
};

bool wer_script_plugin(struct wer_engine *engine, struct wer_error *err);
bool wer_shot_plugin(struct wer_engine *engine, struct wer_error *err);
bool wer_text_plugin(struct wer_engine *engine, struct wer_error *err);
bool wer_particles_plugin(struct wer_engine *engine, struct wer_error *err);
bool wer_video_plugin(struct wer_engine *engine, struct wer_error *err);
bool wer_sound_plugin(struct wer_engine *engine, struct wer_error *err);

// Adds the plugins that every scene needs, with these in their places among them; or with all of them.
bool wer_add_scene_plugins(struct wer_engine *engine, struct wer_features features, struct wer_error *err);
bool wer_add_builtin_plugins(struct wer_engine *engine, struct wer_error *err);

// The first start runs the plugins and the start systems. Starting after a stop resumes.
bool wer_engine_start(struct wer_engine *engine, struct wer_error *err);
void wer_engine_stop(struct wer_engine *engine);

// Moves scene time on. No time is ever dropped.
bool wer_engine_tick(struct wer_engine *engine, int64_t nanoseconds, struct wer_error *err);

// Draws the present moment. The pixels stay valid until the next call. An effect that feeds on its last frame
// sees only the frames that are read.
bool wer_engine_read(struct wer_engine *engine, struct wer_picture *picture, struct wer_error *err);

struct wer_engine_state {
    bool running;
    int64_t ticks;
    double seconds; // scene time: in a step, that of its end
    double dt;      // seconds that the running step or update covers
};

struct wer_engine_state wer_engine_state(const struct wer_engine *engine);

// From 0 to 1, from the output's top left. The next step sees it.
bool wer_move_cursor(struct wer_engine *engine, float x, float y, bool button_down, struct wer_error *err);

// Binding an entity again starts its controller afresh, under the same digit.
bool wer_bind_controller(struct wer_engine *engine, int entity, const struct wer_controller_opts *opts,
                         struct wer_error *err);

// Hands the event to the active controller. With none, or for a digit that has none, nothing happens.
bool wer_press_key(struct wer_engine *engine, struct wer_key_event event, struct wer_error *err);

// For plugins: zeroed state that lives as long as the engine.
void *wer_engine_alloc(struct wer_engine *engine, size_t size, struct wer_error *err);

// An entity is a number from 0, which is the scene's own; each layer has one. A component is a struct that is
// registered under a name. Its data never moves. The calls that give a number give -1 on failure.
struct wer_world *wer_engine_world(struct wer_engine *engine);

// Registering a name again gives the same id, if the size agrees. `defaults` is NULL for zeros, and is
// copied.
int wer_world_register(struct wer_world *world, const char *name, size_t size, const void *defaults,
                       struct wer_error *err);
int wer_world_find(const struct wer_world *world, const char *name, struct wer_error *err);
int wer_world_spawn(struct wer_world *world, struct wer_error *err);
int wer_world_entities(const struct wer_world *world);

// Gives the entity the component, with its default values, unless it has it already.
void *wer_world_add(struct wer_world *world, int entity, int component, struct wer_error *err);

// NULL if the entity does not have the component.
void *wer_world_get(const struct wer_world *world, int entity, int component);

// The entity of the first layer with this name or id.
int wer_layer_find(const struct wer_engine *engine, const char *name, struct wer_error *err);

// A field of a layer by its key in scene.json, such as "origin" or "alpha", of 1 to 4 numbers. Angles are
// radians. Reading leaves `numbers` alone, and is false, if the layer has no such field. What a step writes
// is drawn smoothly between steps.
bool wer_layer_get(struct wer_engine *engine, int entity, const char *key, float *numbers, int count);
bool wer_layer_set(struct wer_engine *engine, int entity, const char *key, const float *numbers, int count,
                   struct wer_error *err);

#ifdef __cplusplus
}
#endif

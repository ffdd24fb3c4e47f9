// The inside of werender/engine.h, for the built-in plugins. It needs no GL: drawing only describes a frame,
// as plain data.
#pragma once

#include "core/engine/frame.h"
#include "core/engine/rhythm.h"
#include "core/engine/world.h"
#include "core/scene/shader_source.h"
#include "werender/engine.h"

enum { WER_STEPS_PER_SECOND = 60 };

// Whoever draws the frames supplies this. Without one, every shader is taken to compile.
struct wer_compiler {
    const struct wer_shader *(*compile)(void *user, const struct wer_shader_source *source,
                                        const wer_combos *combos, struct wer_error *err);
    void *user;
};

// wer_engine_open() and wer_engine_read(), which lie above the plugins that need them.
typedef struct wer_engine *wer_display_opener(struct wer_scene *scene, const struct wer_render_opts *opts,
                                              struct wer_error *err);
typedef bool wer_display_reader(struct wer_engine *engine, struct wer_picture *picture,
                                struct wer_error *err);

// Zeros for an engine that cannot have pictures drawn.
struct wer_display {
    wer_display_opener *open;
    wer_display_reader *read;
};

struct wer_engine_config {
    struct wer_scene *scene;     // may be NULL if no plugin needs one; the engine works on a copy
    struct wer_render_opts opts; // with the width and height settled; the engine settles the screen
    struct wer_compiler compiler;
    struct wer_display display;
    double frame_seconds; // scene time between drawn frames
    bool loads_hidden;    // layers and effects load at the start, whether or not they show
    bool without_bloom;   // for a picture on white that is only to tell how much the layers cover
};

struct wer_engine {
    struct wer_engine_config config;
    struct wer_arena arena;
    struct wer_world world;
    struct wer_frame frame;

    int64_t time;        // scene time
    double dt;           // seconds that the running step or update covers
    int64_t steps;       // taken so far: always enough to reach or pass `time`
    int64_t frame_count; // ticks so far
    bool started, running;
    bool more_to_adopt;   // a system sets it to have that stage run again
    enum wer_stage stage; // that is running, or ran last

    int64_t loads;                    // of layers and effects, so far
    WER_LIST(struct wer_fit_of) fits; // to the loop

    struct wer_features features;
    WER_LIST(wer_plugin) plugins;
    WER_LIST(struct wer_system_entry) systems[WER_STAGES];
};

struct wer_fit_of {
    struct wer_rhythm rhythm;
    double speed;
};

struct wer_system_entry {
    wer_system run;
    void *state;
};

// The entity that stands for the scene as a whole, and holds what there is only one of.
enum { WER_SCENE_ENTITY = 0 };

struct wer_engine *wer_engine_create(const struct wer_engine_config *config, struct wer_error *err);

// Describes the present moment. The frame is valid until the next call.
const struct wer_frame *wer_engine_draw(struct wer_engine *engine, struct wer_error *err);

static inline double wer_engine_seconds(const struct wer_engine *engine)
{
    return (double)engine->time / (double)WER_SECOND;
}

// How far the present lies between the last step but one (0) and the last (1).
float wer_engine_step_fraction(const struct wer_engine *engine);

// What the running stage deals with: the frame's exact time while drawing, and else the last step.
struct wer_moment {
    double seconds;
    float fraction; // of that step
};

struct wer_moment wer_engine_moment(const struct wer_engine *engine);

// For plugins: how much faster something that repeats must run to come round with the loop; 1 if there is
// none.
double wer_loop_speed(struct wer_engine *engine, const struct wer_rhythm *rhythm);
double wer_loop_speed_of(struct wer_engine *engine, double period);

// For plugins: registers a component, and gives it to the scene's entity.
void *wer_engine_provide(struct wer_engine *engine, const char *name, size_t size, struct wer_error *err);

// For plugins: what an earlier plugin provided.
void *wer_engine_require(struct wer_engine *engine, const char *name, struct wer_error *err);

// Particle layers: loads each one's files, brings it to its first frame, and steps it.
#include "core/plugins/particles.h"

#include "core/particles/emission.h"
#include "core/particles/hearing.h"
#include "core/particles/override.h"
#include "core/particles/warm.h"
#include "core/plugins/colliders.h"
#include "core/plugins/layer.h"
#include "core/plugins/plugins.h"
#include "core/plugins/spectrum.h"
#include "core/scene/fields.h"

#include <string.h>

static void destroy_systems(void *state)
{
    struct wer_particle_layer *layer = state;
    for (int i = 0; i < layer->lap_count; i++)
        wer_particles_destroy(&layer->laps[i].simulation, layer->laps[i].root);
}

static bool check_limits(struct wer_engine *engine, const struct wer_particle_layer *layer,
                         struct wer_simulation *simulation, struct wer_error *err)
{
    if (simulation->at_limit)
        wer_report(&engine->config.scene->diags, WER_DIAG_LAYER_SKIPPED,
                   "the particles of %s that are past the limit of %d, or of %d systems",
                   layer->node->object->label, WER_MAX_PARTICLES, WER_MAX_PARTICLE_SYSTEMS);
    simulation->at_limit = false;

    return !simulation->out_of_memory || wer_fail_memory(err);
}

static bool is_written(struct wer_fields fields, const struct wer_field *field)
{
    const struct wer_live *live = wer_live_of(wer_json_get(fields.json, field->key));
    return live && live->written;
}

// At loading, the camera has yet to learn where a shot puts the cursor at its start.
static void find_cursor(struct wer_fields viewer, struct wer_camera camera, struct wer_simulation *simulation)
{
    camera.pointer[0] = wer_field_float(viewer, &wer_viewer_cursor_x);
    camera.pointer[1] = wer_field_float(viewer, &wer_viewer_cursor_y);
    simulation->cursor = wer_camera_cursor(&camera);
    simulation->cursor_rests =
        !is_written(viewer, &wer_viewer_cursor_x) && !is_written(viewer, &wer_viewer_cursor_y);
}

// Takes up where the layer is now, and what scripts have asked for.
static void obey(const struct wer_engine *engine, const struct wer_particle_layer *layer, struct wer_lap *lap)
{
    struct wer_simulation *simulation = &lap->simulation;
    simulation->world = layer->node->world;
    find_cursor(engine->config.scene->viewer, *layer->camera, simulation);
    simulation->held = layer->control.held;
    simulation->burst = lap == layer->present ? layer->control.burst : 0;
    struct wer_particles *fresh =
        layer->control.reset ? wer_particles_create(simulation, lap->root->design, false) : NULL;
    if (fresh) {
        wer_particles_destroy(simulation, lap->root);
        lap->root = fresh;
        simulation->restarted = (double)(engine->steps + lap->lead - 1) / WER_STEPS_PER_SECOND;
    }
    wer_particles_place(simulation, lap->root);
}

static void step_lap(struct wer_lap *lap, int64_t step, bool unseen)
{
    double seconds = 1.0 / WER_STEPS_PER_SECOND * lap->root->design->overrides.rate;
    lap->simulation.time = (double)step / WER_STEPS_PER_SECOND;
    wer_particles_step(
        &lap->simulation, lap->root,
        (struct wer_particle_step){ .seconds = seconds, .damped = (float)seconds, .unseen = unseen });
}

static void read_overrides(struct wer_engine *engine, struct wer_particle_layer *layer)
{
    const struct wer_object *object = layer->node->object;
    if (layer->revision == object->revision)
        return;
    wer_raise_rate(engine->config.scene, object, engine->steps);
    wer_designs_override(engine->config.scene, object, wer_engine_is_hdr(engine), layer->designs.items[0]);
    layer->revision = object->revision;
}

static bool step_layer(struct wer_engine *engine, void *state, struct wer_error *err)
{
    struct wer_particle_layer *layer = state;
    if (layer->node->removed || (layer->hidden && layer->lap_count == 1))
        return true;
    read_overrides(engine, layer);
    wer_gather_capsules(engine, layer->node->object, &layer->capsules);
    wer_emitter_images_step(engine, &layer->images);
    if (layer->spectrum->is_live)
        wer_designs_hear(&layer->designs, layer->spectrum->bands.of16);
    bool more_steps_follow = wer_engine_seconds(engine) * WER_STEPS_PER_SECOND > (double)engine->steps + 0.5;
    for (struct wer_lap *lap = layer->laps;
         lap < layer->laps + layer->lap_count && engine->steps + lap->lead > 0; lap++) {
        obey(engine, layer, lap);
        step_lap(lap, engine->steps + lap->lead, more_steps_follow);
        if (!check_limits(engine, layer, &lap->simulation, err))
            return false;
    }
    layer->control = (struct wer_particle_control){ .held = layer->control.held };
    return true;
}

// A hidden layer loses its particles, unless another reads its picture. The runs of a loop go on unseen,
// since to start afresh would give them other particles at the loop's end than at its start.
static bool clear_if_hidden(struct wer_engine *engine, void *state, struct wer_error *err)
{
    struct wer_particle_layer *layer = state;
    if (engine->more_to_adopt) // until scripts have settled what shows
        return true;
    const struct wer_layer *drawn = wer_world_get(&engine->world, wer_entity_of(layer->node->object),
                                                  wer_world_find(&engine->world, WER_LAYER, err));
    layer->hidden = !layer->node->shown && !drawn->is_read;
    if (!layer->hidden)
        return true;
    layer->control.burst = 0;
    layer->control.reset |= layer->lap_count == 1;
    // It is still hidden as the next step begins.
    for (struct wer_lap *lap = layer->laps; lap < layer->laps + layer->lap_count; lap++)
        lap->cleared = ((double)(engine->steps + lap->lead) + 1.5) / WER_STEPS_PER_SECOND;
    return true;
}

static struct wer_simulation set_scene(const struct wer_engine *engine,
                                       const struct wer_particle_layer *layer)
{
    const struct wer_scene *scene = engine->config.scene;
    const struct wer_object *object = layer->node->object;
    // An id may be missing or repeated, and only then does the place in the list count.
    int index = object->index;
    uint64_t identity =
        (uint32_t)object->id + (wer_scene_find(scene, object->id) == index ? 0 : (uint64_t)(index + 1) << 32);
    uint64_t seed = engine->config.opts.seed;
    identity += wer_random_next(&seed);

    return (struct wer_simulation){
        .seed = wer_random_next(&identity),
        .world = layer->node->world,
        .restarted = (double)engine->steps / WER_STEPS_PER_SECOND,
        .scene_size = { { (float)scene->width, (float)scene->height } },
        .day = (double)(engine->config.opts.clock % 86400) / 86400,
        .capsules = &layer->capsules,
        .site_maps = layer->images.maps,
    };
}

static bool start_lap(const struct wer_engine *engine, const struct wer_particle_layer *layer, bool cold,
                      struct wer_lap *lap)
{
    // One that loads after the step that made it has been hidden since, and has lost what it was prewarmed
    // with.
    bool prewarms = cold && !layer->control.held && layer->made == engine->steps;
    lap->simulation = set_scene(engine, layer);
    find_cursor(engine->config.scene->viewer, *layer->camera, &lap->simulation);
    lap->cleared = -INFINITY;
    lap->root = wer_particles_create(&lap->simulation, layer->designs.items[0], prewarms);
    if (!lap->root)
        return false;
    if (!cold)
        wer_warm_up(&lap->simulation, lap->root);
    for (int64_t step = 1; step <= lap->lead; step++)
        step_lap(lap, step, step < lap->lead);
    return true;
}

static void step_unseen(struct wer_lap *lap, int64_t steps)
{
    for (int64_t i = 0; i < steps; i++)
        step_lap(lap, ++lap->lead, true);
}

// A full system can give birth only as others die, which may come in waves. A loop that repeated a crest or a
// trough would have too many particles, or too few. So a trial run counts those that it would show.
static bool laps_keep_count(const struct wer_engine *engine, const struct wer_particle_layer *layer,
                            int64_t period, int ahead)
{
    const struct wer_design *design = layer->designs.items[0];
    struct wer_lap trial = { 0 };
    const bool is_affordable =
        layer->births[0] <= WER_MAX_PREWARM_SECONDS; // within one frame's limit on time
    if (!is_affordable || !wer_can_fill_up(design) || !start_lap(engine, layer, false, &trial))
        return true;
    step_unseen(&trial, (int64_t)(layer->births[0] * WER_STEPS_PER_SECOND));
    const int plain = trial.root->store.count;
    int looped = 0;
    for (int lap = 0; lap < ahead; lap++) {
        step_unseen(&trial, period);
        looped += wer_born_within(trial.root, layer->births[0], layer->births[1]).store.count;
    }
    wer_particles_destroy(&trial.simulation, trial.root);
    // Chance alone makes a difference of about the root.
    return fabs((double)looped - plain) <= fmax(0.25 * plain, 3 * sqrt(plain));
}

static bool start_laps(struct wer_engine *engine, struct wer_particle_layer *layer, struct wer_error *err)
{
    const struct wer_render_opts *opts = &engine->config.opts;
    bool cold = opts->cold || engine->steps > 0 || layer->control.held;
    int64_t period = llround(opts->loop.seconds * WER_STEPS_PER_SECOND);
    // Between steps, so that no birth lies on an edge.
    layer->births[0] = (floor(opts->loop.start * WER_STEPS_PER_SECOND) + 1.5) / WER_STEPS_PER_SECOND;
    layer->births[1] = layer->births[0] + (double)period / WER_STEPS_PER_SECOND;
    int ahead = period > 0 && !cold ? wer_laps_needed(layer->designs.items[0], opts->loop.seconds) : 0;
    if (ahead > 1 && !laps_keep_count(engine, layer, period, ahead))
        ahead = 0;
    bool one_lags = ahead > 0 && opts->start > opts->loop.start; // for the frames past the loop's end
    int count = ahead + 1 + one_lags;
    layer->laps = WER_NEW(&engine->arena, struct wer_lap, count);
    if (!layer->laps || !wer_arena_own(&engine->arena, destroy_systems, layer))
        return wer_fail_memory(err);
    for (; layer->lap_count < count; layer->lap_count++) {
        struct wer_lap *lap = &layer->laps[layer->lap_count];
        lap->lead = (ahead - layer->lap_count) * period;
        if (!start_lap(engine, layer, cold, lap))
            return wer_fail_memory(err);
    }
    layer->present = &layer->laps[ahead];
    return check_limits(engine, layer, &layer->present->simulation, err);
}

static bool load_files(struct wer_engine *engine, struct wer_particle_layer *layer, struct wer_error *err)
{
    const struct wer_object *object = layer->node->object;
    if (!wer_designs_load(engine->config.scene, object, wer_engine_is_hdr(engine), &layer->designs, err))
        return false;
    if (!wer_particles_load_paints(engine, layer, err))
        return false;
    wer_gather_capsules(engine, object, &layer->capsules);
    return wer_emitter_images_load(engine, object, &layer->designs, &layer->images, err);
}

static bool load(struct wer_engine *engine, const struct wer_node *node, void *state, struct wer_look *look,
                 struct wer_error *err)
{
    struct wer_particle_layer *layer = state;
    layer->node = node;
    layer->camera = wer_engine_require(engine, WER_CAMERA, err);
    layer->spectrum = wer_engine_require(engine, WER_SPECTRUM, err);
    if (!layer->camera || !layer->spectrum || !load_files(engine, layer, err))
        return false;
    const struct wer_design *design = layer->designs.items[0];
    // Particles go anywhere, so their effects work on a picture of the whole screen.
    *look = (struct wer_look){ .size = { 2, 2 },
                               .resolution = { layer->camera->on_screen[0], layer->camera->on_screen[1] },
                               .fullscreen = true,
                               .blend = design->material.blend == WER_BLEND_ADDITIVE ? WER_BLEND_ADDITIVE
                                                                                     : WER_BLEND_TRANSLUCENT,
                               .paint = design->renderers.count > 0 ? layer->paints[0] : NULL };

    layer->revision = node->object->revision - 1; // a script may have frozen it already
    layer->control.reset = false;
    if (!start_laps(engine, layer, err))
        return false;
    if (!wer_engine_add_system(engine, WER_STAGE_STEP, step_layer, layer, err))
        return false;
    return wer_engine_add_system(engine, WER_STAGE_ADOPT, clear_if_hidden, layer, err);
}

static bool note_making(struct wer_engine *engine, void *state, int entity, struct wer_node *node,
                        struct wer_error *err)
{
    (void)state, (void)node;
    const struct wer_drawable *drawable =
        wer_world_get(&engine->world, entity, wer_world_find(&engine->world, WER_DRAWABLE, err));
    struct wer_particle_layer *layer = drawable->state;
    layer->made = engine->steps;
    return true;
}

bool wer_particles_plugin(struct wer_engine *engine, struct wer_error *err)
{
    static const struct wer_drawable_kind kind = { "particle", sizeof(struct wer_particle_layer), load,
                                                   .paint = wer_particles_paint };
    if (!wer_add_drawables(engine, &kind, err))
        return false;
    return wer_adopt_objects(engine, kind.name, note_making, NULL, err);
}

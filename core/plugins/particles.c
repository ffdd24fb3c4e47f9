// Particle layers: loads each one's files, brings it to its first frame, and steps it.
#include "core/plugins/particles.h"

#include "core/particles/hearing.h"
#include "core/particles/warm.h"
#include "core/plugins/plugins.h"
#include "core/plugins/spectrum.h"

#include <string.h>

static void destroy_systems(void *state)
{
    struct wer_particle_layer *layer = state;
    wer_particles_destroy(&layer->simulation, layer->root);
}

static bool check_limits(struct wer_engine *engine, struct wer_particle_layer *layer, struct wer_error *err)
{
    if (layer->simulation.at_limit)
        wer_report(&engine->config.scene->diags, WER_DIAG_LAYER_SKIPPED,
                   "the particles of %s that are past the limit of %d, or of %d systems",
                   layer->node->object->label, WER_MAX_PARTICLES, WER_MAX_PARTICLE_SYSTEMS);
    layer->simulation.at_limit = false;
    engine->arena.failed |= layer->simulation.out_of_memory;
    return !layer->simulation.out_of_memory || wer_fail_memory(err);
}

// Takes up what timelines and scripts have changed, and what scripts have asked for.
static void obey(struct wer_engine *engine, struct wer_particle_layer *layer)
{
    const struct wer_object *object = layer->node->object;
    struct wer_simulation *simulation = &layer->simulation;
    if (layer->revision != object->revision)
        wer_designs_override(engine->config.scene, object, wer_engine_is_hdr(engine),
                             layer->designs.items[0]);
    layer->revision = object->revision;
    simulation->world = layer->node->world;
    simulation->cursor = wer_camera_cursor(layer->camera);
    simulation->held = layer->control.held;
    simulation->burst = layer->control.burst;
    layer->control.burst = 0;
    struct wer_particles *fresh =
        layer->control.reset ? wer_particles_create(simulation, layer->root->design, false) : NULL;
    if (fresh) {
        wer_particles_destroy(simulation, layer->root);
        layer->root = fresh;
    }
    layer->control.reset = false;
    wer_particles_place(simulation, layer->root);
}

static bool step_layer(struct wer_engine *engine, void *state, struct wer_error *err)
{
    struct wer_particle_layer *layer = state;
    if (layer->node->removed)
        return true;
    obey(engine, layer);
    if (layer->spectrum->track)
        wer_designs_hear(&layer->designs, layer->spectrum->bands.of16);
    double seconds = engine->dt * layer->root->design->overrides.rate;
    layer->simulation.time = (double)engine->steps / WER_STEPS_PER_SECOND;
    wer_particles_step(&layer->simulation, layer->root,
                       (struct wer_particle_step){ .seconds = seconds, .damped = (float)seconds });
    return check_limits(engine, layer, err);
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
        .cursor = wer_camera_cursor(layer->camera),
        .scene_size = { { (float)scene->width, (float)scene->height } },
        .day = (double)(engine->config.opts.clock % 86400) / 86400,
    };
}

static bool load(struct wer_engine *engine, const struct wer_node *node, void *state, struct wer_look *look,
                 struct wer_error *err)
{
    struct wer_particle_layer *layer = state;
    layer->node = node;
    if (!(layer->camera = wer_engine_require(engine, WER_CAMERA, err)) ||
        !(layer->spectrum = wer_engine_require(engine, WER_SPECTRUM, err)) ||
        !wer_designs_load(engine->config.scene, node->object, wer_engine_is_hdr(engine), &layer->designs,
                          err) ||
        !wer_particles_load_paints(engine, layer, err))
        return false;
    const struct wer_design *design = layer->designs.items[0];
    // Particles go anywhere, so their effects work on a picture of the whole screen.
    *look = (struct wer_look){ .size = { 2, 2 },
                               .resolution = { layer->camera->size[0], layer->camera->size[1] },
                               .fullscreen = true,
                               .blend = design->material.blend == WER_BLEND_ADDITIVE ? WER_BLEND_ADDITIVE
                                                                                     : WER_BLEND_TRANSLUCENT,
                               .paint = design->renderers.count > 0 ? layer->paints[0] : NULL };

    bool cold = engine->config.opts.cold || engine->steps > 0 || layer->control.held;
    layer->revision = node->object->revision;
    layer->simulation = set_scene(engine, layer);
    layer->root = wer_particles_create(&layer->simulation, design, cold && !layer->control.held);
    if (!layer->root || !wer_arena_own(&engine->arena, destroy_systems, layer))
        return wer_fail_memory(err);
    layer->control.reset = false;
    if (!cold)
        wer_warm_up(&layer->simulation, layer->root);
    return check_limits(engine, layer, err) &&
           wer_engine_add_system(engine, WER_STAGE_STEP, step_layer, layer, err);
}

bool wer_particles_plugin(struct wer_engine *engine, struct wer_error *err)
{
    static const struct wer_drawable_kind kind = { "particle", sizeof(struct wer_particle_layer), load,
                                                   .paint = wer_particles_paint };
    return wer_add_drawables(engine, &kind, err);
}

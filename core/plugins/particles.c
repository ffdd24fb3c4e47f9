// Particle layers: loads each one's files, brings it to its first frame, and steps it.
#include "core/plugins/particles.h"

#include "core/particles/warm.h"
#include "core/plugins/plugins.h"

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

static bool step_layer(struct wer_engine *engine, void *state, struct wer_error *err)
{
    struct wer_particle_layer *layer = state;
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
    int index = (int)(object - scene->objects.items);
    uint64_t identity =
        (uint32_t)object->id + (wer_scene_find(scene, object->id) == index ? 0 : (uint64_t)(index + 1) << 32);
    uint64_t seed = engine->config.opts.seed;
    identity += wer_random_next(&seed);

    mat4s to_scene = glms_mat4_inv(layer->camera->view_projection);
    vec4s cursor = glms_mat4_mulv(
        to_scene, (vec4s){ { 2 * layer->camera->pointer[0] - 1, 1 - 2 * layer->camera->pointer[1], 0, 1 } });
    return (struct wer_simulation){
        .seed = wer_random_next(&identity),
        .world = layer->node->world,
        .cursor = { { cursor.x / cursor.w, cursor.y / cursor.w, 0 } },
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

    bool cold = engine->config.opts.cold;
    layer->simulation = set_scene(engine, layer);
    layer->root = wer_particles_create(&layer->simulation, design, cold);
    if (!layer->root || !wer_arena_own(&engine->arena, destroy_systems, layer))
        return wer_fail_memory(err);
    if (!cold)
        wer_warm_up(&layer->simulation, layer->root);
    return check_limits(engine, layer, err) &&
           wer_engine_add_system(engine, WER_STAGE_STEP, step_layer, layer, err);
}

bool wer_particles_plugin(struct wer_engine *engine, struct wer_error *err)
{
    static const struct wer_drawable_kind kind = { "particle", sizeof(struct wer_particle_layer), load,
                                                   wer_particles_paint };
    return wer_add_drawables(engine, &kind, err);
}

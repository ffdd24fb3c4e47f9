// Where each kind of emitter puts a new particle.
#include "core/particles/system.h"

enum { TAKES_COLOUR = 0x10000, TAKES_MOTION = 0x40000, ADDS_OFFSET = 0x80000 };

static vec3s random_direction(const struct wer_step_context *step, float cone)
{
    float x = wer_mix(-cosf(GLM_PIf * cone), 1, wer_chance(step)), angle = WER_TURN * wer_chance(step),
          s = sqrtf(fmaxf(1 - x * x, 0));
    return (vec3s){ { x, s * sinf(angle), s * cosf(angle) } };
}

static void launch(const struct wer_element *e, const struct wer_step_context *step, int i, vec3s offset)
{
    vec3s heading = offset;
    if ((e->speedmin.x != 0 || e->speedmax.x != 0) && glms_vec3_norm(offset) < 0.01f)
        heading = glms_vec3_mul(random_direction(step, 0), e->directions);
    if (step->system->design->flags & WER_WORLD_SPACE || e->controlpoint != 0) {
        offset = glms_mat3_mulv(step->basis, offset);
        heading = glms_mat3_mulv(step->basis, heading);
    }
    // Unlike an initializer's velocity, this speed does not take on the layer's scale.
    float speed = wer_mix(e->speedmin.x, e->speedmax.x, wer_chance(step)) * step->overrides->speed;
    vec3s velocity = glms_vec3_scale(glms_vec3_normalize(heading), speed);
    wer_store_set(step->store, WER_POSITION, i,
                  glms_vec3_add(glms_vec3_add(wer_point_at(step, e->controlpoint), e->origin), offset));
    wer_store_set(step->store, WER_VELOCITY, i, velocity);
}

static void sphere(const struct wer_element *e, const struct wer_step_context *step, int first)
{
    for (int i = first; i < step->store->count; i++) {
        vec3s direction = random_direction(step, e->cone);
        vec3s point = glms_vec3_mul(glms_vec3_scale(direction, cbrtf(wer_chance(step))), e->directions);
        vec3s offset = glms_vec3_scale(glms_vec3_normalize(point),
                                       wer_mix(e->distancemin.x, e->distancemax.x, glms_vec3_norm(point)));
        launch(e, step, i, wer_force_signs(offset, e->sign));
    }
}

// A direction stretches only the part beyond the least distance.
static void box(const struct wer_element *e, const struct wer_step_context *step, int first)
{
    for (int i = first; i < step->store->count; i++) {
        vec3s offset;
        for (int axis = 0; axis < 3; axis++) {
            float side = (2 * wer_chance(step) - 1) * e->directions.raw[axis];
            float distance = wer_mix(e->distancemin.raw[axis], e->distancemax.raw[axis], fabsf(side));
            offset.raw[axis] = e->directions.raw[axis] == 0 ? 0 : copysignf(1, side) * distance;
        }
        launch(e, step, i, offset);
    }
}

static void layer_image(const struct wer_element *e, const struct wer_step_context *step, int first)
{
    const struct wer_site_map *map = &step->simulation->site_maps[e->image];
    for (int i = first; i < step->store->count; i++) {
        const struct wer_site *site =
            &map->sites.items[wer_random_next(&step->system->random) % (uint64_t)map->sites.count];
        vec3s local = { { site->position.x, site->position.y, 0 } };
        for (int axis = 0; e->flags & ADDS_OFFSET && axis < 3; axis++)
            local.raw[axis] += wer_mix(e->offsetmin.raw[axis], e->offsetmax.raw[axis], wer_chance(step));
        vec3s position = wer_particles_from_scene(step->system, glms_mat4_mulv3(map->place, local, 1));
        wer_store_set(step->store, WER_POSITION, i, position);
        if (e->flags & TAKES_MOTION) {
            vec3s before = wer_particles_from_scene(step->system, glms_mat4_mulv3(map->last_place, local, 1));
            float share = wer_mix(e->speedmin.x, e->speedmax.x, wer_chance(step));
            wer_store_set(step->store, WER_VELOCITY, i,
                          glms_vec3_scale(wer_inherited_velocity(step, before, position), share));
        }
        if (e->flags & TAKES_COLOUR) {
            vec3s texel = { { site->colour[0], site->colour[1], site->colour[2] } };
            wer_store_multiply(step->store, WER_COLOUR, i,
                               glms_vec3_mul(glms_vec3_divs(texel, 255), map->tint));
        }
    }
}

const struct wer_element_kind wer_emitter_kinds[] = {
    { .name = "sphererandom", .apply = sphere },
    { .name = "boxrandom", .apply = box },
    { .name = "layerimage", .apply = layer_image },
    { 0 },
};

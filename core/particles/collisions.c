// The operators that keep particles, as points, out of a shape.
#include "core/base/scalar.h"
#include "core/particles/system.h"

enum { ON_CONTROL_POINT = 1, STOPS_SPIN = 2 };

// `depth` is how far the particle must move along the unit normal to be clear.
static void collide(const struct wer_element *e, const struct wer_store *store, int i, vec3s normal,
                    float depth)
{
    enum { SLIDE, STOP, DELETE };
    if (!(depth > 0))
        return;
    int behaviour = wer_index_of(e->collisionbehavior, (const char *[]){ "slide", "stop", "delete", NULL });
    vec3s velocity = wer_store_get(store, WER_VELOCITY, i);
    float into = fminf(glms_vec3_dot(normal, velocity), 0);
    wer_store_add(store, WER_POSITION, i, glms_vec3_scale(normal, depth));
    wer_store_set(store, WER_VELOCITY, i,
                  behaviour == STOP ? glms_vec3_zero()
                                    : wer_add_scaled(velocity, normal,
                                                     -into * (behaviour == SLIDE ? 1 : 1 + e->bouncefactor)));
    if (e->flags & STOPS_SPIN)
        wer_store_set(store, WER_SPIN, i, glms_vec3_zero());
    if (behaviour == DELETE)
        wer_kill(store, i);
}

static vec3s from_shape(const struct wer_element *e, const struct wer_step_context *step, int channel, int i)
{
    vec3s offset = glms_vec3_sub(wer_store_get(step->store, channel, i), e->origin);
    return e->flags & ON_CONTROL_POINT ? glms_vec3_sub(offset, wer_point_at(step, e->controlpoint)) : offset;
}

static void plane(const struct wer_element *e, const struct wer_step_context *step, int first)
{
    vec3s normal = glms_vec3_normalize(e->plane);
    for (int i = first; i < step->store->count; i++)
        collide(e, step->store, i, normal,
                e->distance - glms_vec3_dot(normal, from_shape(e, step, WER_POSITION, i)));
}

static void sphere(const struct wer_element *e, const struct wer_step_context *step, int first)
{
    for (int i = first; i < step->store->count; i++) {
        vec3s offset = from_shape(e, step, WER_POSITION, i);
        collide(e, step->store, i, glms_vec3_normalize(offset), e->radius - glms_vec3_norm(offset));
    }
}

static void quad(const struct wer_element *e, const struct wer_step_context *step, int first)
{
    vec3s normal = glms_vec3_normalize(e->plane),
          across = glms_vec3_normalize(glms_vec3_cross(normal, e->forward));
    vec3s along = glms_vec3_cross(across, normal);
    for (int i = first; i < step->store->count; i++) {
        vec3s offset = from_shape(e, step, WER_POSITION, i);
        bool was_in_front = glms_vec3_dot(normal, from_shape(e, step, WER_LAST_POSITION, i)) >= -1e-3f;
        if (was_in_front && fabsf(glms_vec3_dot(offset, across)) <= e->size.x / 2 &&
            fabsf(glms_vec3_dot(offset, along)) <= e->size.y / 2)
            collide(e, step->store, i, normal, -glms_vec3_dot(normal, offset));
    }
}

static void push_to(const struct wer_element *e, const struct wer_step_context *step, int i, vec3s in_scene)
{
    vec3s way = glms_vec3_sub(wer_particles_from_scene(step->system, in_scene),
                              wer_store_get(step->store, WER_POSITION, i));
    collide(e, step->store, i, glms_vec3_normalize(way), glms_vec3_norm(way));
}

static void capsule(const struct wer_element *e, const struct wer_step_context *step, int first,
                    const struct wer_capsule *shape)
{
    vec3s along = glms_vec3_sub(shape->ends[1], shape->ends[0]);
    for (int i = first; i < step->store->count; i++) {
        vec3s at = wer_particles_to_scene(step->system, wer_store_get(step->store, WER_POSITION, i));
        float share =
            wer_ramp(glms_vec3_dot(glms_vec3_sub(at, shape->ends[0]), along), 0, glms_vec3_norm2(along));
        vec3s core = wer_add_scaled(shape->ends[0], along, share), out = glms_vec3_sub(at, core);
        if (glms_vec3_norm2(out) < shape->radius * shape->radius)
            push_to(e, step, i,
                    glms_vec3_add(
                        core, glms_vec3_scale_as(glms_vec3_norm2(out) > 0 ? out : GLMS_YUP, shape->radius)));
    }
}

static void model(const struct wer_element *e, const struct wer_step_context *step, int first)
{
    const wer_capsules *capsules = step->simulation->capsules;
    int owner = 0;
    for (int i = 0; i < e->index; i++)
        owner += step->system->design->operators.items[i].kind == e->kind;
    for (int i = 0; capsules && i < capsules->count; i++)
        if (capsules->items[i].owner == owner)
            capsule(e, step, first, &capsules->items[i]);
}

static void bounds(const struct wer_element *e, const struct wer_step_context *step, int first)
{
    vec2s size = step->simulation->scene_size;
    for (int i = first; size.x > 0 && i < step->store->count; i++) {
        for (int axis = 0; axis < 2; axis++) {
            vec3s inside = wer_particles_to_scene(step->system, wer_store_get(step->store, WER_POSITION, i));
            if (inside.raw[axis] >= 0 && inside.raw[axis] <= size.raw[axis])
                continue;
            inside.raw[axis] = glm_clamp(inside.raw[axis], 0, size.raw[axis]);
            push_to(e, step, i, inside);
        }
    }
}

// Wallpaper Engine offers it, and it has no effect there.
static void box(const struct wer_element *e, const struct wer_step_context *step, int first)
{
    (void)e, (void)step, (void)first;
}

const struct wer_element_kind wer_collision_kinds[] = {
    { .name = "collisionplane", .apply = plane },
    { .name = "collisionsphere", .apply = sphere },
    { .name = "collisionquad", .apply = quad },
    { .name = "collisionbounds", .apply = bounds },
    { .name = "collisionbox", .apply = box },
    { .name = "collisionmodel", .apply = model },
    { 0 },
};

// What each kind of initializer does to a new particle.
#include "core/base/hsv.h"
#include "core/particles/values.h"

#include <string.h>

enum { NARROWS = 1, SLOWS = 2, SHRINKS = 4, ARCS = 8, COUNT_OVERRIDDEN = 16 }; // towards a sequence's ends

static float skewed_chance(const struct wer_element *e, const struct wer_step_context *step)
{
    float chance = wer_chance(step);
    return e->exponent == 1 ? chance : powf(chance, e->exponent);
}

static vec3s random_between(const struct wer_element *e, const struct wer_step_context *step, vec3s low,
                            vec3s high)
{
    for (int axis = 0; axis < 3; axis++)
        low.raw[axis] = wer_mix(low.raw[axis], high.raw[axis], skewed_chance(e, step));
    return low;
}

static void scale_randomly(const struct wer_element *e, const struct wer_step_context *step, int first,
                           int channel, float factor)
{
    float *values = wer_channel(step->store, channel);
    for (int i = first; i < step->store->count; i++)
        values[i] *= wer_mix(e->min.x, e->max.x, skewed_chance(e, step)) * factor;
}

static void lifetime(const struct wer_element *e, const struct wer_step_context *step, int first)
{
    for (int i = first; i < step->store->count; i++)
        wer_channel(step->store, WER_LIFETIME)[i] =
            fmaxf(wer_mix(e->min.x, e->max.x, skewed_chance(e, step)) * step->overrides->lifetime, 0.001f);
}

static void size(const struct wer_element *e, const struct wer_step_context *step, int first)
{
    scale_randomly(e, step, first, WER_SIZE, step->overrides->size);
}

static void alpha(const struct wer_element *e, const struct wer_step_context *step, int first)
{
    scale_randomly(e, step, first, WER_ALPHA, 1);
}

static void colour(const struct wer_element *e, const struct wer_step_context *step, int first)
{
    for (int i = first; i < step->store->count; i++)
        wer_store_multiply(step->store, WER_COLOUR, i,
                           glms_vec3_divs(glms_vec3_lerp(e->min, e->max, skewed_chance(e, step)), 255));
}

static void add_velocity(const struct wer_step_context *step, int i, vec3s velocity)
{
    wer_store_add(step->store, WER_VELOCITY, i,
                  glms_vec3_scale(glms_mat3_mulv(step->basis, velocity), step->overrides->speed));
}

static void velocity(const struct wer_element *e, const struct wer_step_context *step, int first)
{
    for (int i = first; i < step->store->count; i++)
        add_velocity(step, i, random_between(e, step, e->min, e->max));
}

static void rotation(const struct wer_element *e, const struct wer_step_context *step, int first)
{
    for (int i = first; i < step->store->count; i++)
        wer_store_add(step->store, WER_ROTATION, i, random_between(e, step, e->min, e->max));
}

static void spin(const struct wer_element *e, const struct wer_step_context *step, int first)
{
    for (int i = first; i < step->store->count; i++)
        wer_store_add(step->store, WER_SPIN, i,
                      glms_vec3_scale(random_between(e, step, e->min, e->max), step->overrides->speed));
}

static void turbulent_velocity(const struct wer_element *e, const struct wer_step_context *step, int first)
{
    for (int i = first; i < step->store->count; i++) {
        float phase = wer_mix(e->phasemin, e->phasemax, wer_chance(step)) * e->loudness;
        float angle = GLM_PIf * e->scale * wer_line_noise((step->time + phase) * e->timescale) + e->offset.x;
        float speed = wer_mix(e->speedmin.x, e->speedmax.x, wer_chance(step));
        add_velocity(step, i, glms_vec3_scale(glms_vec3_rotate(e->forward, angle, e->right), speed));
    }
}

// A saturation or a value. Shifted below 0, the range keeps its width; above 1, it is cut short.
static float random_in_shifted(const struct wer_step_context *step, float least, float most, float shift)
{
    float low = wer_saturate(least + shift);
    return wer_mix(low, fminf(low + most - least, 1), wer_chance(step));
}

// As in Wallpaper Engine, there is one hue more than `huesteps`, which lies past the end of part of a circle.
static void hsv_colour(const struct wer_element *e, const struct wer_step_context *step, int first)
{
    float span = wer_hue_span(e), steps = fmaxf(floorf(e->huesteps), 2);
    bool whole_circle = fabsf(fmodf(span, 1)) < 1.0f / 360;
    float stride = span / (whole_circle ? steps : steps - 1);
    for (int i = first; i < step->store->count; i++) {
        vec3s hsv;
        hsv.x = e->huemin + e->hsv_shift.x + fminf(floorf(wer_chance(step) * (steps + 1)), steps) * stride;
        hsv.y = random_in_shifted(step, e->saturationmin, e->saturationmax, e->hsv_shift.y);
        hsv.z = random_in_shifted(step, e->valuemin, e->valuemax, e->hsv_shift.z);
        vec3s grey = glms_vec3_broadcast(hsv.z * (1 - hsv.y));
        wer_store_multiply(step->store, WER_COLOUR, i, hsv.x < 0 ? grey : wer_hsv_to_rgb(hsv));
    }
}

static void colour_list(const struct wer_element *e, const struct wer_step_context *step, int first)
{
    const vec3s noise = { { e->huenoise, e->saturationnoise, e->valuenoise } };
    for (int i = first; i < step->store->count; i++) {
        vec3s listed = wer_rgb_to_hsv(wer_listed_colour(e, wer_random_next(&step->system->random)));
        vec3s hsv = random_between(e, step, glms_vec3_clamp(glms_vec3_sub(listed, noise), 0, 1),
                                   glms_vec3_clamp(glms_vec3_add(listed, noise), 0, 1));
        wer_store_multiply(step->store, WER_COLOUR, i, wer_hsv_to_rgb(glms_vec3_add(hsv, e->hsv_shift)));
    }
}

static void position_offset(const struct wer_element *e, const struct wer_step_context *step, int first)
{
    float time = step->time * e->timescale;
    for (int i = first; i < step->store->count; i++) {
        vec3s p = glms_vec3_scale(wer_store_get(step->store, WER_POSITION, i), e->scale);
        vec3s offset = { { wer_fractal_noise(p.x, time, e->octaves), wer_fractal_noise(time, p.y, e->octaves),
                           wer_fractal_noise(p.z, -time, e->octaves) } };
        wer_store_add(
            step->store, WER_POSITION, i,
            wer_force_signs(glms_vec3_scale(glms_vec3_mul(offset, e->directions), e->distance), e->sign));
    }
}

static void point_velocity(const struct wer_element *e, const struct wer_step_context *step, int first)
{
    const struct wer_point *point = &step->system->points[e->controlpoint];
    vec3s moving = wer_inherited_velocity(step, point->previous, point->position);
    for (int i = first; i < step->store->count; i++)
        wer_store_add(step->store, WER_VELOCITY, i,
                      glms_vec3_scale(moving, wer_mix(e->min.x, e->max.x, skewed_chance(e, step))));
}

// The next birth's place, from 0 to 1, in a sequence of `gaps` steps. A ring's last place is its first.
static float next_in_sequence(const struct wer_element *e, const struct wer_step_context *step, float gaps,
                              bool ring)
{
    float *counter = &step->system->counters[e->index];
    gaps = fmaxf(gaps, 1);
    float place = *counter / gaps;
    if (strcmp(e->limitbehavior, "mirror") == 0)
        *counter = fmodf(*counter + 1, 2 * gaps);
    else
        *counter = *counter + 1 <= gaps ? *counter + 1 : ring ? *counter + 1 - gaps : 0;
    return place > 1 ? 2 - place : place;
}

static void sequence_around(const struct wer_element *e, const struct wer_step_context *step, int first)
{
    vec3s centre = wer_point_at(step, e->controlpoint);
    vec3s axis = glms_vec3_normalize(glms_mat3_mulv(step->system->points[e->controlpoint].turn, e->axis));
    vec3s noon = glms_vec3_normalize(
        wer_across(fabsf(axis.y) < 0.999f ? (vec3s){ { 0, 1, 0 } } : (vec3s){ { 0, 0, -1 } }, axis));
    for (int i = first; i < step->store->count; i++) {
        float angle = WER_TURN * wer_mix(e->bounds.x, e->bounds.y, next_in_sequence(e, step, e->count, true));
        vec3s outward = glms_vec3_rotate(noon, -angle, axis),
              offset = glms_vec3_sub(wer_store_get(step->store, WER_POSITION, i), centre);
        vec3s moved = wer_add_scaled(wer_add_scaled(centre, axis, glms_vec3_dot(offset, axis)), outward,
                                     glms_vec3_norm(wer_across(offset, axis)));
        wer_store_set(step->store, WER_POSITION, i, moved);
        vec3s speed =
            glms_vec3_scale(random_between(e, step, e->speedmin, e->speedmax), step->overrides->speed);
        wer_store_add(
            step->store, WER_VELOCITY, i,
            glms_mat3_mulv((mat3s){ .col = { glms_vec3_cross(outward, axis), outward, axis } }, speed));
    }
}

static void sequence_between(const struct wer_element *e, const struct wer_step_context *step, int first)
{
    const struct wer_store *store = step->store;
    vec3s start = wer_point_at(step, e->controlpointstart),
          line = glms_vec3_sub(wer_point_at(step, e->controlpointend), start);
    vec3s from = step->system->design->flags & WER_WORLD_SPACE ? start : glms_vec3_zero();
    for (int i = first; i < store->count; i++) {
        float place = next_in_sequence(
            e, step, e->count * (e->flags & COUNT_OVERRIDDEN ? step->overrides->count : 1) - 1, false);
        float middle = 4 * place * (1 - place);
        vec3s aside =
            wer_across(glms_vec3_sub(wer_store_get(store, WER_POSITION, i), from), glms_vec3_normalize(line));
        vec3s position = wer_add_scaled(wer_add_scaled(start, line, wer_mix(e->bounds.x, e->bounds.y, place)),
                                        aside, e->flags & NARROWS ? middle : 1);
        if (e->flags & ARCS)
            position =
                wer_add_scaled(position, e->arcdirection, middle * glms_vec3_norm(line) * e->arcamount);
        wer_store_set(store, WER_POSITION, i, position);
        wer_store_multiply(store, WER_VELOCITY, i, glms_vec3_broadcast(e->flags & SLOWS ? middle : 1));
        wer_channel(store, WER_SIZE)[i] *= e->flags & SHRINKS ? 1 - e->sizereductionamount * (1 - middle) : 1;
    }
}

const struct wer_element_kind wer_initializer_kinds[] = {
    { .name = "lifetimerandom", .apply = lifetime },
    { .name = "sizerandom", .apply = size },
    { .name = "alpharandom", .apply = alpha },
    { .name = "colorrandom", .apply = colour },
    { .name = "velocityrandom", .apply = velocity },
    { .name = "rotationrandom", .apply = rotation, .turns = true },
    { .name = "angularvelocityrandom", .apply = spin, .turns = true },
    { .name = "turbulentvelocityrandom", .apply = turbulent_velocity },
    { .name = "hsvcolorrandom", .apply = hsv_colour },
    { .name = "colorlist", .apply = colour_list },
    { .name = "positionoffsetrandom", .apply = position_offset },
    { .name = "inheritcontrolpointvelocity", .apply = point_velocity },
    { .name = "mapsequencearoundcontrolpoint", .apply = sequence_around },
    { .name = "mapsequencebetweencontrolpoints", .apply = sequence_between },
    { .name = "remapinitialvalue", .apply = wer_remap },
    { .name = "inheritinitialvaluefromevent", .apply = wer_inherit },
    { 0 },
};

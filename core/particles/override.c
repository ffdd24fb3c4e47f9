#include "core/particles/override.h"

#include "core/base/hsv.h"
#include "core/particles/maths.h"
#include "core/scene/fields.h"
#include "core/scene/live.h"
#include "core/scene/pose.h"

#include <string.h>

enum { FIRST_VERSION_WITHOUT_TINT = 5 };

// What a script, a timeline or a shot has written over an override, or over its user property; or NULL.
static struct wer_live *written_over(const cJSON *wrapper, const cJSON *properties)
{
    struct wer_live *own = wer_live_of(wrapper);
    if (own && own->written)
        return own;
    struct wer_live *bound = wer_live_of(wer_value_property(wrapper, properties));
    return bound && bound->written ? bound : NULL;
}

void wer_raise_rate(struct wer_scene *scene, const struct wer_object *object, int64_t since)
{
    const cJSON *overrides = wer_json_get(object->fields.json, "instanceoverride");
    struct wer_live *rate = wer_live_of(wer_json_get(overrides, wer_override_rate.key));
    if (!rate || rate->count != 1 || rate->now[0] >= WER_LEAST_RATE)
        return;
    WER_JSON_EACH (member, object->fields.json, "instanceoverride") {
        const struct wer_live *other = written_over(member, object->fields.properties);
        if (other && other != rate && other->changed >= since)
            wer_live_set_numbers(scene, rate, &(double){ WER_LEAST_RATE }, 1);
    }
}

static void override_point(struct wer_fields overrides, int index, struct wer_point_design *point)
{
    char key[32];
    snprintf(key, sizeof(key), "controlpoint%d", index);
    if (!(point->flags & WER_POINT_OF_PARENT)) // even in the layer's own file, which has no parent
        wer_get_vector(overrides, key, point->offset.raw, 3);
    struct wer_pose pose = { .scale = glms_vec3_one() };
    snprintf(key, sizeof(key), "controlpointangle%d", index);
    if (wer_get_vector(overrides, key, pose.angles.raw, 3))
        point->turn = glms_mat4_pick3(wer_pose_matrix(pose));
}

void wer_apply_overrides(struct wer_fields overrides, bool with_points, struct wer_design *design)
{
    bool may_freeze = written_over(wer_json_get(overrides.json, wer_override_rate.key), overrides.properties);
    design->overrides = (struct wer_overrides){
        .rate =
            glm_clamp(wer_field_float(overrides, &wer_override_rate), may_freeze ? 0 : WER_LEAST_RATE, 1000),
        .alpha = wer_field_float(overrides, &wer_override_alpha),
        .count =
            design->flags & WER_OWN_COUNT ? 1 : fmaxf(wer_field_float(overrides, &wer_override_count), 0),
        .lifetime = design->flags & WER_OWN_LIFETIME ? 1 : wer_field_float(overrides, &wer_override_lifetime),
        .size = design->flags & WER_OWN_SIZE ? 1 : wer_field_float(overrides, &wer_override_size),
        .speed = design->flags & WER_OWN_SPEED ? 1 : wer_field_float(overrides, &wer_override_speed),
    };
    for (int i = 0; with_points && i < WER_CONTROL_POINTS; i++)
        override_point(overrides, i, &design->points[i]);
}

static bool is_named(const struct wer_element *e, const char *name)
{
    return strcmp(e->kind->name, name) == 0;
}

static vec3s middle_hsv(const struct wer_element *e)
{
    return (vec3s){ { (e->huemin + e->huemax) / 2, (e->saturationmin + e->saturationmax) / 2,
                      (e->valuemin + e->valuemax) / 2 } };
}

// Returns false for an initializer that gives no colour.
static bool typical_colour(const struct wer_element *e, vec3s *colour)
{
    if (is_named(e, "colorrandom"))
        *colour = glms_vec3_divs(glms_vec3_add(e->min, e->max), 2 * 255);
    else if (is_named(e, "hsvcolorrandom"))
        *colour = wer_hsv_to_rgb(glms_vec3_clamp(middle_hsv(e), 0, 1));
    else if (is_named(e, "colorlist") && e->colors.count > 0)
        *colour = e->colors.items[0];
    else
        return false;
    return true;
}

// Returns false, with white, if the file has no colour of its own.
static bool find_reference(const struct wer_design *design, vec3s *reference)
{
    for (int i = design->initializers.count - 1; i >= 0; i--)
        if (typical_colour(&design->initializers.items[i], reference))
            return true;
    for (const struct wer_element *e = design->operators.items; e < WER_END(&design->operators); e++) {
        if (is_named(e, "colorchange")) {
            *reference = e->startvalue;
            return true;
        }
    }
    *reference = glms_vec3_one();
    return false;
}

static bool is_same_colour(vec3s a, vec3s b)
{
    return fmaxf(glms_vec3_max(glms_vec3_sub(a, b)), glms_vec3_max(glms_vec3_sub(b, a))) <= 0.9f / 255;
}

static void shift(vec3s *colour, float full, vec3s by)
{
    *colour = glms_vec3_scale(
        wer_hsv_to_rgb(glms_vec3_add(wer_rgb_to_hsv(glms_vec3_divs(*colour, full)), by)), full);
}

// A list, and a range of hues, each go by their own colour in place of the file's.
static void shift_elements(const wer_elements *elements, vec3s reference, vec3s wanted)
{
    vec3s goal = wer_rgb_to_hsv(wanted);
    vec3s by = glms_vec3_sub(goal, wer_rgb_to_hsv(reference));
    for (struct wer_element *e = elements->items; e < WER_END(elements); e++) {
        if (is_named(e, "colorrandom")) {
            shift(&e->min, 255, by);
            shift(&e->max, 255, by);
        } else if (is_named(e, "colorchange")) {
            shift(&e->startvalue, 1, by);
            shift(&e->endvalue, 1, by);
        } else if (is_named(e, "colorlist")) {
            e->hsv_shift = glms_vec3_sub(goal, wer_rgb_to_hsv(wer_listed_colour(e, 0)));
        } else if (is_named(e, "hsvcolorrandom")) {
            e->hsv_shift = glms_vec3_sub(goal, middle_hsv(e));
            e->hsv_shift.x = goal.x - (e->huemin + wer_hue_span(e) / 2);
        }
    }
}

static void restore_colours(const wer_elements *elements, const wer_elements *authored)
{
    for (int i = 0; i < elements->count; i++)
        if (strstr(elements->items[i].kind->name, "color"))
            elements->items[i] = authored->items[i];
}

bool wer_apply_colour_override(const struct wer_scene *scene, struct wer_fields overrides, bool allowed,
                               bool hdr, struct wer_design *design)
{
    restore_colours(&design->initializers, &design->authored[0]);
    restore_colours(&design->operators, &design->authored[1]);
    design->overrides.colour =
        glms_vec3_broadcast(hdr ? wer_field_float(overrides, &wer_override_brightness) : 1);
    vec3s wanted, reference;
    if (wer_get_vector(overrides, "color", wanted.raw, 3))
        wanted = glms_vec3_divs(wanted, 255);
    else if (!wer_field_read(overrides, &wer_override_colorn, wanted.raw))
        return false;
    bool has_colour = find_reference(design, &reference);
    if (!allowed || design->flags & WER_OWN_COLOUR || is_same_colour(wanted, reference))
        return false;

    shift_elements(&design->initializers, reference, wanted);
    shift_elements(&design->operators, reference, wanted);
    if (!has_colour ||
        wer_get_int((struct wer_fields){ .json = scene->root }, "version", 0) < FIRST_VERSION_WITHOUT_TINT)
        design->overrides.colour = glms_vec3_mul(design->overrides.colour, wanted);
    return true;
}

#include "core/plugins/colliders.h"

#include "core/plugins/bodies.h"

#include <string.h>

// It lies along the box's longest side, and is as thick as the next. `place` has the box's centre.
static struct wer_capsule capsule_in(vec3s half_sides, mat4s place, int owner)
{
    vec3s reach = glms_vec3_mul(glms_vec3_abs(half_sides), glms_decompose_scalev(place));
    int along = reach.x >= fmaxf(reach.y, reach.z) ? 0 : reach.y >= reach.z ? 1 : 2;
    float radius = fmaxf(reach.raw[(along + 1) % 3], reach.raw[(along + 2) % 3]);
    vec3s half = glms_vec3_scale_as(glms_vec3(place.col[along]), reach.raw[along] - radius),
          centre = glms_vec3(place.col[3]);
    return (
        struct wer_capsule){ owner, { glms_vec3_sub(centre, half), glms_vec3_add(centre, half) }, radius };
}

static bool add_capsules(struct wer_engine *engine, int entity, int owner, wer_capsules *capsules,
                         struct wer_error *err)
{
    const struct wer_node *node = wer_node_of(engine, entity);
    const struct wer_body *body = NULL;
    if (node && !wer_body_of(engine, node->object, &body, err))
        return false;
    if (!body)
        return wer_fail(err, WER_E_INPUT, "its dependency is no model or puppet");
    const struct wer_skeleton *skeleton = wer_skeleton_of(engine, entity);
    int before = capsules->count;
    for (int i = 0; skeleton && i < body->mdl.bones.count; i++) {
        const struct wer_mdl_bone *bone = &body->mdl.bones.items[i];
        mat4s place = glms_mat4_mul(glms_mat4_mul(node->world, skeleton->bones[i].pose), bone->box_pose);
        if (glms_vec3_norm2(bone->box) > 0)
            (void)WER_APPEND(&engine->arena, capsules, capsule_in(bone->box, place, owner));
    }
    vec3s centre = glms_vec3_center(body->box[0], body->box[1]);
    if (capsules->count == before && body->box[0].x <= body->box[1].x)
        (void)WER_APPEND(
            &engine->arena, capsules,
            capsule_in(glms_vec3_sub(body->box[1], centre), glms_translate(node->world, centre), owner));
    return true;
}

void wer_gather_capsules(struct wer_engine *engine, const struct wer_object *object, wer_capsules *capsules)
{
    capsules->count = 0;
    WER_JSON_EACH (item, object->fields.json, "dependencies") {
        struct wer_fields entry = { .json = item };
        struct wer_error err;
        if (strcmp(wer_get_string(entry, "type", ""), "collisionmodel") == 0 &&
            !add_capsules(engine, wer_entity_of_id(engine, wer_get_int(entry, "id", -1)),
                          wer_get_int(entry, "index", 0), capsules, &err))
            wer_report(&engine->config.scene->diags, WER_DIAG_LAYER_SKIPPED, "a collision of %s: %s",
                       object->label, err.message);
    }
}

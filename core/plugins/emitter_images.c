#include "core/plugins/emitter_images.h"

#include "core/image/resample.h"
#include "core/plugins/snapshot.h"
#include "core/scene/fields.h"
#include "core/scene/model.h"
#include "core/scene/texture.h"

#include <string.h>

enum { RENEWS_EACH_SECOND = 0x20000 }; // an emitter's flag

struct wer_site_source {
    const char *label;           // of the particle layer
    const struct wer_node *node; // NULL if it cannot be used
    uint64_t version;            // of the stencil that its sites are from

    // For a layer whose bare picture will not do.
    struct wer_snapshot *snapshot;
    bool renews;
    int64_t due; // the step at which the next snapshot is taken
};

static struct wer_fields find_dependency(const struct wer_object *object, int index)
{
    WER_JSON_EACH (item, object->fields.json, "dependencies") {
        struct wer_fields entry = { .json = item };
        if (strcmp(wer_get_string(entry, "type", ""), "emitterimage") == 0 &&
            wer_get_int(entry, "index", 0) == index)
            return entry;
    }
    return (struct wer_fields){ 0 };
}

static bool reduce_texture(const struct wer_texture *texture, struct wer_image *small, struct wer_error *err)
{
    if (!texture || wer_tex_decoded_format(texture) != WER_RGBA8)
        return wer_fail(err, WER_E_INPUT, "its layer has no colour picture");
    struct wer_image image;
    if (!wer_tex_decode(texture, 0, 0, &image, err))
        return false;
    struct wer_resample_axis axes[2];
    for (int axis = 0; axis < 2; axis++) {
        int side = WER_MIN(texture->picture_size[axis], texture->image_size[axis]);
        int size = WER_MAX(side / WER_SITE_SPACING, 1);
        axes[axis] = (struct wer_resample_axis){
            .size = size, .limit = side, .to = (float)side, .filter = (float)side / (float)size
        };
    }
    bool ok = wer_resample(&image, axes, true, small, err);
    wer_image_free(&image);
    return ok;
}

static bool fill_white(vec2s size, struct wer_image *small, struct wer_error *err)
{
    enum { MOST_SITES_A_SIDE = 1024 };
    int width = (int)glm_clamp(size.x / WER_SITE_SPACING, 1, MOST_SITES_A_SIDE);
    int height = (int)glm_clamp(size.y / WER_SITE_SPACING, 1, MOST_SITES_A_SIDE);
    if (!wer_image_alloc(small, width, height, WER_RGBA8, err))
        return false;
    memset(small->pixels, 255, wer_format_bytes(WER_RGBA8, width, height));
    return true;
}

static bool trace_image(struct wer_scene *scene, const struct wer_object *object, struct wer_stencil *stencil,
                        struct wer_error *err)
{
    if (stencil->version > 0) // its picture never changes
        return true;
    struct wer_model model;
    if (!wer_model_load(scene, object, &model, err))
        return false;
    vec2s alignment;
    wer_read_alignment(object->fields, alignment.raw);
    stencil->version = 1;
    stencil->size = (vec2s){ { model.size[0], model.size[1] } };
    stencil->centre = glms_vec2_mul(alignment, stencil->size);
    if (model.solid)
        return fill_white(stencil->size, &stencil->picture, err);
    return reduce_texture(model.picture, &stencil->picture, err);
}

bool wer_trace_layer(struct wer_engine *engine, const struct wer_node *node, struct wer_stencil *stencil,
                     struct wer_error *err)
{
    if (strcmp(node->object->kind, "image") == 0)
        return trace_image(engine->config.scene, node->object, stencil, err);
    const struct wer_drawable *drawable = wer_world_get(&engine->world, wer_entity_of(node->object),
                                                        wer_world_find(&engine->world, WER_DRAWABLE, err));
    if (!drawable || !drawable->kind->trace)
        return wer_fail(err, WER_E_INPUT, "its layer is no image or text");
    return drawable->kind->trace(engine, node, drawable->state, stencil, err);
}

static bool is_text(const struct wer_node *node)
{
    return strcmp(node->object->kind, "text") == 0;
}

// Gives the stencil a picture only if the sites are to be made anew.
static bool look_at_source(struct wer_engine *engine, struct wer_site_source *source,
                           struct wer_stencil *stencil, struct wer_error *err)
{
    if (!source->snapshot)
        return wer_trace_layer(engine, source->node, stencil, err);
    if (is_text(source->node) && !wer_trace_layer(engine, source->node, stencil, err))
        return false;
    bool has_new_words = stencil->version != source->version;
    wer_image_free(&stencil->picture);
    if (engine->steps < source->due && !has_new_words)
        return true;
    source->due = source->renews ? engine->steps + WER_STEPS_PER_SECOND : INT64_MAX;
    return wer_snapshot_take(source->snapshot, engine->steps, stencil, err);
}

static bool follow_source(struct wer_engine *engine, struct wer_site_source *source, struct wer_site_map *map,
                          struct wer_error *err)
{
    map->last_place = map->place;
    map->place = source->node->world;
    map->tint =
        source->snapshot ? glms_vec3_one() : wer_field_vec3(source->node->object->fields, &wer_layer_color);

    struct wer_stencil stencil = { .spacing = WER_SITE_SPACING, .version = source->version };
    bool ok = look_at_source(engine, source, &stencil, err);
    if (ok && stencil.picture.pixels &&
        !wer_site_map_fill(&engine->arena, &stencil.picture, stencil.centre, stencil.size, map))
        ok = wer_fail_memory(err);
    source->version = stencil.version;
    wer_image_free(&stencil.picture);
    return ok;
}

static void leave_out(struct wer_engine *engine, struct wer_site_source *source, const char *why)
{
    wer_report(&engine->config.scene->diags, WER_DIAG_LAYER_SKIPPED, "the image emitter of %s: %s",
               source->label, why);
    source->node = NULL;
}

void wer_emitter_images_step(struct wer_engine *engine, struct wer_emitter_images *images)
{
    for (int i = 0; i < images->count; i++) {
        struct wer_site_source *source = &images->sources[i];
        struct wer_error err;
        if (source->node && source->node->removed)
            source->node = NULL;
        if (source->node && !follow_source(engine, source, &images->maps[i], &err))
            leave_out(engine, source, err.message);
        if (!source->node)
            images->maps[i].sites.count = 0;
    }
}

static bool any_emitter_renews(const wer_designs *designs, int index)
{
    for (int i = 0; i < designs->count; i++) {
        const wer_elements *emitters = &designs->items[i]->emitters;
        for (const struct wer_element *e = emitters->items; e < WER_END(emitters); e++)
            if (e->image == index && e->flags & RENEWS_EACH_SECOND)
                return true;
    }
    return false;
}

static bool open_source(struct wer_engine *engine, struct wer_fields dependency,
                        struct wer_site_source *source, struct wer_error *err)
{
    source->node = wer_node_of(engine, wer_entity_of_id(engine, wer_get_int(dependency, "id", -1)));
    if (!source->node)
        return wer_fail(err, WER_E_INPUT, "the layer's dependencies name no image for it");
    const struct wer_object *object = source->node->object;
    if (!is_text(source->node) && strcmp(object->kind, "image") != 0)
        return wer_fail(err, WER_E_INPUT, "its layer is no image or text");

    const char *mask = wer_get_string(dependency, "mask", "");
    if (mask[0] && !wer_texture_load(engine->config.scene, mask, err)) // which makes it one of the inputs
        return false;
    bool has_effects = cJSON_GetArraySize(wer_json_get(object->fields.json, "effects")) > 0;
    bool must_be_drawn = has_effects || mask[0] || source->renews;
    if (!must_be_drawn || !engine->config.display.open)
        return true;
    source->snapshot = wer_snapshot_open(engine, source->node, mask[0] ? mask : NULL, err);
    return source->snapshot != NULL;
}

bool wer_emitter_images_load(struct wer_engine *engine, const struct wer_object *object,
                             const wer_designs *designs, struct wer_emitter_images *images,
                             struct wer_error *err)
{
    for (int i = 0; i < designs->count; i++)
        images->count = WER_MAX(images->count, designs->items[i]->image_emitters);
    if (images->count == 0)
        return true;
    images->maps = WER_NEW(&engine->arena, struct wer_site_map, images->count);
    images->sources = WER_NEW(&engine->arena, struct wer_site_source, images->count);
    if (!images->maps || !images->sources)
        return wer_fail_memory(err);
    for (int i = 0; i < images->count; i++) {
        struct wer_site_source *source = &images->sources[i];
        struct wer_error why;
        *source =
            (struct wer_site_source){ .label = object->label, .renews = any_emitter_renews(designs, i) };
        if (open_source(engine, find_dependency(object, i), source, &why))
            images->maps[i].place = source->node->world;
        else
            leave_out(engine, source, why.message);
    }
    wer_emitter_images_step(engine, images);
    return true;
}

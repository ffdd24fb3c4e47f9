// Names each part of the scene that would show, and that no plugin draws.
#include "core/plugins/drawable.h"
#include "core/plugins/plugins.h"

#include <string.h>

static void report(struct wer_scene *scene, const char *part, const char *owner)
{
    wer_report(&scene->diags, WER_DIAG_UNSUPPORTED, "the %s of %s: not supported", part, owner);
}

static void check_object(struct wer_scene *scene, const struct wer_node *node, bool drawable)
{
    const struct wer_object *object = node->object;

    if (!node->shown)
        return;
    if (!drawable && wer_index_of(object->kind, (const char *[]){ "group", "sound", "camera", NULL }) < 0)
        wer_report(&scene->diags, WER_DIAG_UNSUPPORTED, "%s %s: not supported", object->kind, object->label);
    if (wer_get_bool(object->fields, "castvolumetrics", false))
        report(scene, "volumetric light", object->label);
}

static bool check_scene(struct wer_engine *engine, void *state, struct wer_error *err)
{
    struct wer_scene *scene = engine->config.scene;
    int nodes = wer_world_find(&engine->world, WER_NODE, err),
        drawables = wer_world_find(&engine->world, WER_DRAWABLE, err);
    (void)state;
    for (int entity = 0; entity < engine->world.entity_count; entity++) {
        const struct wer_node *node = wer_world_get(&engine->world, entity, nodes);
        if (node)
            check_object(scene, node, wer_world_get(&engine->world, entity, drawables) != NULL);
    }
    return nodes >= 0 && drawables >= 0;
}

// For a program that has chosen to do without some features.
static bool check_features(struct wer_engine *engine, void *state, struct wer_error *err)
{
    struct wer_scene *scene = engine->config.scene;
    (void)state, (void)err;
    for (int i = 0; !engine->features.scripts && i < scene->bindings.count; i++)
        if (wer_json_text(scene->bindings.items[i].wrapper, "script"))
            report(scene, "scripts", "the scene");
    if (!engine->features.shots && scene->shot)
        report(scene, "shot", "the scene");
    for (int i = 0; !engine->features.video && i < engine->frame.passes.count; i++)
        for (const struct wer_input *input = engine->frame.passes.items[i].inputs;
             input < engine->frame.passes.items[i].inputs + WER_SLOTS; input++)
            if (input->texture && input->texture->video)
                report(scene, "video", input->texture->name);
    return true;
}

bool wer_unsupported_plugin(struct wer_engine *engine, struct wer_error *err)
{
    return wer_engine_add_system(engine, WER_STAGE_START, check_scene, NULL, err) &&
           wer_engine_add_system(engine, WER_STAGE_DRAW, check_features, NULL, err);
}

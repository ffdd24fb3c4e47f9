#include "core/plugins/drawable.h"

#include <string.h>

bool wer_add_drawables(struct wer_engine *engine, const struct wer_drawable_kind *kind, struct wer_error *err)
{
    struct wer_world *world = &engine->world;
    int nodes = wer_world_find(world, WER_NODE, err), drawables = wer_world_find(world, WER_DRAWABLE, err);
    if (nodes < 0 || drawables < 0)
        return false;
    for (int entity = 0; entity < world->entity_count; entity++) {
        const struct wer_node *node = wer_world_get(world, entity, nodes);
        if (!node || strcmp(node->object->kind, kind->name) != 0)
            continue;
        struct wer_drawable *drawable = wer_world_add(world, entity, drawables, err);
        if (!drawable || !(drawable->state = wer_engine_alloc(engine, kind->state_size, err)))
            return false;
        drawable->kind = kind;
    }
    return true;
}

bool wer_switch_off_lighting(struct wer_scene *scene, const struct wer_object *object,
                             struct wer_material *material)
{
    static const char *const combos[] = { "LIGHTING", "REFLECTION" };
    for (int i = 0; i < WER_COUNT(combos); i++) {
        if (!(wer_starts_with(material->shader, "generic") ||
              wer_starts_with(material->shader, "werender/")) ||
            !wer_combos_value(&material->combos, combos[i]))
            continue;
        wer_report(&scene->diags, WER_DIAG_UNSUPPORTED, "the lighting of %s: not supported", object->label);
        if (!wer_combos_set(&scene->arena, &material->combos, combos[i], 0))
            return false;
    }
    return true;
}

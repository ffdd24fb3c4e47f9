#include "core/plugins/objects.h"

#include "core/plugins/plugins.h"

#include <string.h>

enum { FIRST_OBJECT_ENTITY = WER_SCENE_ENTITY + 1 };

static const struct wer_node default_node = {
    .parent = WER_NONE, .pose = { .scale = { { 1, 1, 1 } } }, .parallax_depth = { 1, 1 }, .visible = true
};

struct objects {
    int node;
};

static int entity_of_index(int index)
{
    return index < 0 ? WER_NONE : FIRST_OBJECT_ENTITY + index;
}

int wer_entity_of_id(const struct wer_engine *engine, int id)
{
    return entity_of_index(wer_scene_find(engine->config.scene, id));
}

static struct wer_node read_node(const struct wer_object *object)
{
    struct wer_node node = default_node;
    node.object = object;
    node.parent = entity_of_index(object->parent);
    node.visible = wer_get_bool(object->fields, "visible", true);
    node.pose = wer_pose_read(object->fields);
    wer_get_vector(object->fields, "parallaxDepth", node.parallax_depth, 2);
    return node;
}

// Walks up from each node, since a parent may come later in the list.
static bool place_nodes(struct wer_engine *engine, void *state, struct wer_error *err)
{
    const struct objects *self = state;
    (void)err;
    for (int entity = 0; entity < engine->world.entity_count; entity++) {
        struct wer_node *node = wer_world_get(&engine->world, entity, self->node);
        if (!node)
            continue;
        node->world = glms_mat4_identity();
        node->shown = !node->object->excluded;
        for (const struct wer_node *up = node; up;
             up = wer_world_get(&engine->world, up->parent, self->node)) {
            node->world = glms_mat4_mul(wer_pose_matrix(up->pose), node->world);
            node->shown &= up->visible;
            node->root = up;
        }
    }
    return true;
}

bool wer_objects_plugin(struct wer_engine *engine, struct wer_error *err)
{
    const struct wer_scene *scene = engine->config.scene;
    struct objects *self = wer_engine_alloc(engine, sizeof(*self), err);
    if (!self || (self->node = wer_world_register(&engine->world, WER_NODE, sizeof(struct wer_node),
                                                  &default_node, err)) < 0)
        return false;
    if (engine->world.entity_count != FIRST_OBJECT_ENTITY)
        return wer_fail(err, WER_E_USAGE, "the objects plugin must run before any other spawns an entity");

    bool centre_next_image = scene->fits_first_image;
    for (int i = 0; i < scene->objects.count; i++) {
        const struct wer_object *object = &scene->objects.items[i];
        struct wer_node *node =
            wer_world_add(&engine->world, wer_world_spawn(&engine->world, err), self->node, err);
        if (!node)
            return false;
        *node = read_node(object);
        if (centre_next_image && strcmp(object->kind, "image") == 0) {
            node->pose.origin = (vec3s){ { (float)scene->width / 2, (float)scene->height / 2, 0 } };
            centre_next_image = false;
        }
    }
    return wer_engine_add_system(engine, WER_STAGE_START, place_nodes, self, err) &&
           wer_engine_add_system(engine, WER_STAGE_DRAW, place_nodes, self, err);
}

#include "core/plugins/drawable.h"

static bool adopt(struct wer_engine *engine, void *state, int entity, struct wer_node *node,
                  struct wer_error *err)
{
    const struct wer_drawable_kind *kind = state;
    int drawables = wer_world_find(&engine->world, WER_DRAWABLE, err);
    struct wer_drawable *drawable =
        drawables < 0 ? NULL : wer_world_add(&engine->world, entity, drawables, err);
    (void)node;
    if (drawable)
        *drawable = (struct wer_drawable){ kind, wer_engine_alloc(engine, kind->state_size, err) };
    return drawable && drawable->state;
}

bool wer_add_drawables(struct wer_engine *engine, const struct wer_drawable_kind *kind, struct wer_error *err)
{
    return wer_adopt_objects(engine, kind->name, adopt, (void *)kind, err);
}

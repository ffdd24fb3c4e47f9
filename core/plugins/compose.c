// Draws the layers in order: each one's content, children and effects, and then its way onto the scene.
#include "core/plugins/layer.h"

#include <math.h>
#include <string.h>

enum { LEAST_BUFFER_SIDE = 4, BACKDROP_SLOT = 4 };

// Where layers land: the scene, or the buffer of the layer that hosts them.
struct canvas {
    int surface;
    mat4s view_projection, perspective;
    enum wer_alpha_rule alpha;
    bool moves;
};

static void draw_layer(struct wer_engine *engine, struct wer_layers *layers, struct wer_layer *layer,
                       const struct canvas *canvas);

static struct wer_surface buffer_of(const struct wer_engine *engine, const struct wer_layer *layer,
                                    int placement)
{
    struct wer_surface buffer = { .format = wer_engine_is_hdr(engine) ? WER_RGBA16F : WER_RGBA8,
                                  .placement = placement,
                                  .detail = layer->look.detail,
                                  .of_layer = true };
    for (int axis = 0; axis < 2; axis++)
        buffer.size[axis] = WER_CLAMP(layer->look.resolution[axis], LEAST_BUFFER_SIDE, WER_MAX_SIDE);
    return buffer;
}

static struct wer_input find_last_frame(struct wer_frame *frame, struct wer_layers *layers)
{
    if (layers->last_frame == WER_NONE) {
        struct wer_surface kept = frame->surfaces.items[frame->scene];
        kept.history = layers;
        layers->last_frame = wer_frame_add_surface(frame, &kept);
    }
    return (struct wer_input){ .surface = layers->last_frame, .sampling = { .mipmapped = true } };
}

static struct wer_input find_target(const struct wer_brush *brush, const char *name)
{
    struct wer_engine *engine = brush->engine;
    struct wer_layers *layers = brush->owner;
    if (strcmp(name, "_rt_FullFrameBuffer") == 0)
        return (struct wer_input){ .surface = brush->backdrop };
    if (strcmp(name, "_rt_MipMappedFrameBuffer") == 0)
        return find_last_frame(&engine->frame, layers);

    int entity = wer_layer_named(engine, name);
    struct wer_layer *source = wer_world_get(&engine->world, entity, layers->layer);
    if (entity == brush->entity)
        return brush->current;
    if (!source || source->state != WER_LAYER_READY)
        return (struct wer_input){ .surface = WER_NONE };
    if (source->picture.surface != WER_NONE)
        return source->picture;
    if (source->last_picture == WER_NONE) {
        struct wer_surface kept = buffer_of(engine, source, WER_NONE);
        kept.history = source;
        source->last_picture = wer_frame_add_surface(&engine->frame, &kept);
    }
    return (struct wer_input){ .surface = source->last_picture, .sampling = source->look.sampling };
}

static struct wer_placement place(const struct wer_layers *layers, const struct wer_layer *layer,
                                  const struct canvas *canvas)
{
    const struct wer_look *look = &layer->look;
    struct wer_placement placement = {
        .surface = canvas->surface,
        .view_projection = glms_mat4_identity(),
        .model = glms_mat4_identity(),
        .size = { look->size[0], look->size[1] },
        .resolution = { look->resolution[0] * WER_MAX(look->detail, 1),
                        look->resolution[1] * WER_MAX(look->detail, 1) },
    };
    if (!look->fullscreen) {
        placement.view_projection = layer->perspective ? canvas->perspective : canvas->view_projection;
        placement.model = glms_translate(wer_camera_model(layers->camera, layer->node),
                                         (vec3s){ { look->shift[0], look->shift[1], 0 } });
        placement.moves = canvas->moves || layer->node->moves;
    }
    return placement;
}

static void draw_children(struct wer_brush *brush, struct wer_layer *host,
                          const struct wer_placement *placement, const struct canvas *outer)
{
    struct canvas canvas = *outer;
    canvas.surface = brush->current.surface;
    canvas.alpha = host->look.starts_clear ? WER_ALPHA_MAX : WER_ALPHA_BLEND;
    if (!host->look.fullscreen) {

        float x = placement->size[0] / 2, y = placement->size[1] / 2;
        canvas.view_projection = canvas.perspective =
            glms_mat4_mul(glms_ortho(-x, x, -y, y, -1e6f, 1e6f), wer_invert(placement->model));
        canvas.moves = false;
    }
    for (struct wer_layer *child = host->first_child; child; child = child->next_sibling)
        draw_layer(brush->engine, brush->owner, child, &canvas);
}

static void land_buffer(struct wer_brush *brush, struct wer_layer *layer, const struct wer_pass *landing)
{
    struct wer_error err;
    if (!layer->landing.shader && !wer_paint_load_own(brush->engine, "werender/land", "BLENDMODE",
                                                      layer->blend_mode, &layer->landing, &err)) {
        wer_report(&brush->engine->config.scene->diags, WER_DIAG_LAYER_SKIPPED, "%s: %s", landing->label,
                   err.message);
        return;
    }
    struct wer_pass pass = *landing;
    wer_paint_apply(&layer->landing, &pass);
    pass.inputs[0] = brush->current;
    pass.inputs[BACKDROP_SLOT].surface = brush->backdrop;
    // A plain group's buffer holds the background too, and what its children did to alpha means nothing.
    if (layer->first_child && layer->chain.count == 0 && !layer->look.starts_clear && !layer->blend_mode &&
        pass.blend == WER_BLEND_TRANSLUCENT)
        pass.blend = WER_BLEND_REPLACE;
    wer_frame_add_pass(&brush->engine->frame, &pass);
}

static void draw_offscreen(struct wer_brush *brush, struct wer_layer *layer,
                           const struct wer_placement *placement, const struct canvas *canvas)
{
    struct wer_frame *frame = &brush->engine->frame;
    const struct wer_pass landing = brush->pass;
    struct wer_surface buffer = buffer_of(brush->engine, layer, landing.placement);
    brush->current = (struct wer_input){ .surface = wer_frame_add_surface(frame, &buffer),
                                         .sampling = layer->look.sampling };

    struct wer_pass offscreen = wer_pass_filling(brush->current.surface, landing.label);
    offscreen.placement = landing.placement;
    offscreen.layer_values = landing.layer_values;
    brush->pass = offscreen;
    brush->pass.role = WER_ROLE_BASE;
    wer_pass_set_rectangle(&brush->pass, placement->size);
    if (layer->drawable->kind->paint && !layer->look.starts_clear)
        layer->drawable->kind->paint(layer->drawable->state, brush);
    draw_children(brush, layer, placement, canvas);

    brush->pass = offscreen;
    bool may_land_directly = !layer->blend_mode && !layer->is_read && !layer->look.stays_offscreen;
    if (wer_chain_draw(&layer->chain, brush, &buffer, may_land_directly ? &landing : NULL))
        return;
    layer->picture = brush->current;
    if (layer->last_picture != WER_NONE)
        wer_frame_add_transfer(frame, WER_PASS_COPY, layer->picture.surface, layer->last_picture,
                               landing.label);
    if (layer->node->shown)
        land_buffer(brush, layer, &landing);
}

static void draw_layer(struct wer_engine *engine, struct wer_layers *layers, struct wer_layer *layer,
                       const struct canvas *canvas)
{
    struct wer_frame *frame = &engine->frame;
    bool offscreen = layer->chain.count > 0 || layer->first_child || layer->blend_mode || layer->is_read;
    if ((!offscreen && layer->look.needs_effects) || layer->look.size[0] == 0 || layer->look.size[1] == 0)
        return;
    struct wer_placement placement = place(layers, layer, canvas);
    struct wer_brush brush = {
        .engine = engine,
        .pass = wer_pass_filling(canvas->surface, layer->node->object->label),
        .current = { .surface = WER_NONE },
        .entity = layer->entity,
        .find_target = find_target,
        .owner = layers,
        .backdrop = canvas->surface,
        .view_projection = canvas->view_projection,
        .perspective = canvas->perspective,
    };
    struct wer_pass *landing = &brush.pass;
    landing->placement = wer_frame_add_placement(frame, &placement);
    landing->role = WER_ROLE_PLACED;
    landing->blend = layer->look.blend;
    landing->alpha = canvas->alpha;
    landing->cull = layer->look.cull;
    wer_pass_set_rectangle(landing, placement.size);
    if (layer->look.outline)
        memcpy(landing->corners, layer->look.outline, sizeof(landing->corners));
    wer_frame_add_value(frame, &landing->layer_values, "g_Color4", layer->colour, 4, layer->colour_varies);
    wer_frame_add_value(frame, &landing->layer_values, "g_Color", layer->colour, 3, layer->colour_varies);
    wer_frame_add_value(frame, &landing->layer_values, "g_Alpha", &layer->colour[3], 1, layer->colour_varies);
    memcpy(brush.colour, layer->colour, sizeof(brush.colour));

    if (offscreen)
        draw_offscreen(&brush, layer, &placement, canvas);
    else
        layer->drawable->kind->paint(layer->drawable->state, &brush);
}

void wer_layers_compose(struct wer_engine *engine, struct wer_layers *layers)
{
    struct wer_frame *frame = &engine->frame;
    const struct canvas scene = { frame->scene, layers->camera->view_projection, layers->camera->perspective,
                                  WER_ALPHA_KEEP, layers->camera->moves };
    for (struct wer_layer *layer = layers->first; layer; layer = layer->next_sibling)
        draw_layer(engine, layers, layer, &scene);
    if (layers->last_frame != WER_NONE)
        wer_frame_add_transfer(frame, WER_PASS_COPY, frame->scene, layers->last_frame, "the last frame");
}

#include "core/plugins/snapshot.h"

#include "core/plugins/layer.h"
#include "core/scene/texture.h"

#include <math.h>
#include <string.h>

#define WER_SNAPSHOT "snapshot"

// An output is opaque. So it has the colour in its top left corner, and the alpha just below that.
enum { MOST_WIDTH = 960, MOST_HEIGHT = 540, OUTPUT_WIDTH = MOST_WIDTH, OUTPUT_HEIGHT = 2 * MOST_HEIGHT };
enum part { COLOUR, ALPHA, PARTS };

struct wer_snapshot {
    struct wer_engine *engine; // the second one
    wer_display_reader *read;
    int entity;
    const struct wer_texture *mask;
    struct wer_paint paints[PARTS];
    float spacing;

    // Of the last frame.
    int size[2];
    vec2s centre, extent;
};

static struct wer_layer *find_layer(const struct wer_snapshot *self)
{
    const struct wer_world *world = &self->engine->world;
    struct wer_error never_missing;
    return wer_world_get(world, self->entity, wer_world_find(world, WER_LAYER, &never_missing));
}

static bool keep_layer_drawn(struct wer_engine *engine, void *state, struct wer_error *err)
{
    struct wer_layer *layer = find_layer(state);
    (void)err;
    if (layer && !layer->is_read) {
        layer->is_read = true;
        engine->more_to_adopt = true;
    }
    return true;
}

static void measure(struct wer_snapshot *self, const struct wer_look *look)
{
    float spacing = fmaxf((float)look->resolution[0] / MOST_WIDTH, (float)look->resolution[1] / MOST_HEIGHT);
    spacing = fmaxf(spacing, self->spacing);
    for (int axis = 0; axis < 2; axis++) {
        self->size[axis] = WER_MAX((int)((float)look->resolution[axis] / spacing), 1);
        self->centre.raw[axis] = look->shift[axis];
        self->extent.raw[axis] = look->size[axis];
    }
}

static bool draw_part(struct wer_snapshot *self, struct wer_input picture, enum part part,
                      struct wer_error *err)
{
    struct wer_frame *frame = &self->engine->frame;
    struct wer_paint *paint = &self->paints[part];
    if (!paint->shader &&
        !wer_paint_load_own(self->engine, "werender/snapshot", "ALPHA", part == ALPHA, paint, err))
        return false;
    struct wer_pass pass = wer_pass_filling(frame->output, "snapshot");
    wer_paint_apply(paint, &pass);
    pass.inputs[0] = (struct wer_input){ .surface = picture.surface };
    pass.inputs[1] = (struct wer_input){ .texture = self->mask, .surface = WER_NONE };
    pass.alpha = WER_ALPHA_KEEP;
    for (struct wer_vertex *corner = pass.corners; corner < pass.corners + 4; corner++) {
        float x = corner->uv[0] * (float)self->size[0];
        float y = (corner->uv[1] + (float)part) * (float)self->size[1];
        corner->position[0] = 2 * x / OUTPUT_WIDTH - 1;
        corner->position[1] = 1 - 2 * y / OUTPUT_HEIGHT;
    }
    const float pixel[2] = { 1 / (float)self->size[0], 1 / (float)self->size[1] };
    wer_frame_add_value(frame, &pass.layer_values, "g_Pixel", pixel, 2, false);
    wer_frame_add_pass(frame, &pass);
    return true;
}

// Takes the place of the frame's output. The plan then leaves out all that the layer does not read.
static bool draw_snapshot(struct wer_engine *engine, void *state, struct wer_error *err)
{
    struct wer_snapshot *self = state;
    const struct wer_layer *layer = find_layer(self);
    const struct wer_surface output = { .size = { OUTPUT_WIDTH, OUTPUT_HEIGHT },
                                        .format = WER_RGBA8,
                                        .placement = WER_NONE,
                                        .clear = { 0, 0, 0, 1 } };
    if (!layer || layer->state != WER_LAYER_READY)
        return wer_fail(err, WER_E_INPUT, "its layer cannot be drawn");
    engine->frame.output = wer_frame_add_surface(&engine->frame, &output);
    measure(self, &layer->look);
    if (layer->picture.surface == WER_NONE) // such as a text with no words
        return true;
    if (!draw_part(self, layer->picture, COLOUR, err))
        return false;
    return draw_part(self, layer->picture, ALPHA, err);
}

static bool snapshot_plugin(struct wer_engine *engine, struct wer_error *err)
{
    struct wer_snapshot *self = wer_engine_require(engine, WER_SNAPSHOT, err);
    struct wer_camera *camera = wer_engine_require(engine, WER_CAMERA, err);
    if (!self || !camera)
        return false;
    camera->draws_screen = true; // this output's size and shape mean nothing to the scene
    if (!wer_engine_add_system(engine, WER_STAGE_ADOPT, keep_layer_drawn, self, err))
        return false;
    return wer_engine_add_system(engine, WER_STAGE_DRAW, draw_snapshot, self, err);
}

static void destroy_engine(void *resource)
{
    struct wer_engine *engine = resource;
    wer_engine_destroy(&engine);
}

static struct wer_engine *open_second_engine(struct wer_engine *first, struct wer_error *err)
{
    struct wer_render_opts opts = first->config.opts;
    opts.width = OUTPUT_WIDTH;
    opts.height = OUTPUT_HEIGHT;
    opts.native_size = false;
    opts.sound = false;
    opts.observer = NULL;
    opts.threads = 1;
    // One level's difference can move every particle, so the first engine's way of drawing must not count.
    opts.plan = WER_PLAN_FAST;
    opts.backend = WER_BACKEND_CPU;
    opts.device = WER_DEVICE_CPU;
    opts.gl_only = false;
    opts.gpu = 0;

    struct wer_engine *second = first->config.display.open(first->config.scene->original, &opts, err);
    if (!second)
        return NULL;
    if (!wer_arena_own(&first->arena, destroy_engine, second)) {
        (void)wer_fail_memory(err);
        return NULL;
    }
    second->config.display = (struct wer_display){ 0 }; // or it would open a third
    second->config.scene->diags.listener = first->config.scene->diags.listener;
    return second;
}

struct wer_snapshot *wer_snapshot_open(struct wer_engine *engine, const struct wer_node *node,
                                       const char *mask, struct wer_error *err)
{
    struct wer_engine *second = open_second_engine(engine, err);
    if (!second)
        return NULL;
    struct wer_snapshot *self = wer_engine_provide(second, WER_SNAPSHOT, sizeof(*self), err);
    if (!self)
        return NULL;
    self->engine = second;
    self->read = engine->config.display.read;
    self->entity = wer_entity_of(node->object);
    self->mask = wer_texture_load(second->config.scene, mask ? mask : "util/white", err);
    if (!self->mask || !wer_add_scene_plugins(second, engine->features, err))
        return NULL;
    if (!wer_engine_add_plugin(second, snapshot_plugin, err) || !wer_engine_start(second, err))
        return NULL;
    return self;
}

static void join_parts(const struct wer_picture *output, struct wer_image *picture)
{
    size_t stride = 4 * (size_t)output->width;
    for (int y = 0; y < picture->height; y++) {
        const uint8_t *colour = output->pixels + y * stride;
        const uint8_t *alpha = colour + picture->height * stride;
        uint8_t *row = picture->pixels + 4 * (size_t)y * picture->width;
        memcpy(row, colour, 4 * (size_t)picture->width);
        for (int x = 0; x < picture->width; x++)
            row[4 * x + 3] = alpha[4 * x];
    }
}

bool wer_snapshot_take(struct wer_snapshot *self, int64_t steps, struct wer_stencil *stencil,
                       struct wer_error *err)
{
    int64_t time = steps * WER_SECOND / WER_STEPS_PER_SECOND;
    struct wer_picture output;
    self->spacing = stencil->spacing;
    if (!wer_engine_tick(self->engine, time - self->engine->time, err))
        return false;
    if (!self->read(self->engine, &output, err))
        return false;
    if (!wer_image_alloc(&stencil->picture, self->size[0], self->size[1], WER_RGBA8, err))
        return false;
    join_parts(&output, &stencil->picture);
    stencil->centre = self->centre;
    stencil->size = self->extent;
    return true;
}

// Closes each frame: fades it between camera paths, clamps an HDR picture to 8 bits, and sets a contained one
// between black bars.
#include "core/engine/paint.h"
#include "core/plugins/camera.h"
#include "core/plugins/plugins.h"

#define FADE_BRIGHTNESS 0.7f // of the scheme's colour

struct fader {
    const struct wer_camera *camera;
    struct wer_paint paint;
};

// It works on a copy: a scene that is never cleared must not carry it into the next frame.
static bool fade(struct wer_engine *engine, void *state, struct wer_error *err)
{
    struct fader *self = state;
    struct wer_frame *frame = &engine->frame;
    if (self->camera->fade == 0 || frame->output == WER_NONE)
        return true;
    if (!self->paint.shader && !wer_paint_load_own(engine, "flat", NULL, 0, &self->paint, err))
        return false;
    struct wer_surface copy = frame->surfaces.items[frame->output];
    copy.history = NULL;
    struct wer_pass pass = wer_pass_filling(wer_frame_add_surface(frame, &copy), "camera fade");
    wer_frame_add_transfer(frame, WER_PASS_COPY, frame->output, pass.target, pass.label);
    float colour[3] = { 0 };
    wer_value_vector(wer_json_get(engine->config.scene->general.properties, "schemecolor"), NULL, colour, 3);
    glm_vec3_scale(colour, FADE_BRIGHTNESS, colour);
    wer_paint_apply(&self->paint, &pass);
    pass.blend = WER_BLEND_TRANSLUCENT;
    pass.alpha = WER_ALPHA_KEEP;
    wer_frame_add_value(frame, &pass.layer_values, "g_Color", colour, 3, false);
    wer_frame_add_value(frame, &pass.layer_values, "g_Alpha", &self->camera->fade, 1, true);
    wer_frame_add_pass(frame, &pass);
    frame->output = pass.target;
    return true;
}

static bool close_frame(struct wer_engine *engine, void *state, struct wer_error *err)
{
    struct wer_paint *copy = state;
    struct wer_frame *frame = &engine->frame;
    if (frame->output == WER_NONE)
        return wer_fail_memory(err);
    const struct wer_surface picture = frame->surfaces.items[frame->output];
    const struct wer_surface output = { .size = { engine->config.opts.width, engine->config.opts.height },
                                        .format = WER_RGBA8,
                                        .placement = WER_NONE,
                                        .clear = { 0, 0, 0, 1 } };
    if (picture.format == output.format && picture.size[0] == output.size[0] &&
        picture.size[1] == output.size[1])
        return true;
    if (!copy->shader && !wer_paint_load_own(engine, "werender/land", NULL, 0, copy, err))
        return false;

    struct wer_pass pass = wer_pass_filling(wer_frame_add_surface(frame, &output), "output");
    wer_paint_apply(copy, &pass);
    pass.inputs[0] = (struct wer_input){ .surface = frame->output, .sampling = { .nearest = true } };
    pass.alpha = WER_ALPHA_KEEP;
    for (int corner = 0; corner < 4; corner++) {
        for (int axis = 0; axis < 2; axis++) {
            int bar = (output.size[axis] - picture.size[axis]) / 2;
            float pixel = (float)bar + pass.corners[corner].uv[axis] * (float)picture.size[axis];
            pass.corners[corner].position[axis] =
                (2 * pixel / (float)output.size[axis] - 1) * (axis ? -1.0f : 1.0f);
        }
    }
    wer_frame_add_pass(frame, &pass);
    frame->output = pass.target;
    return true;
}

bool wer_present_plugin(struct wer_engine *engine, struct wer_error *err)
{
    struct wer_paint *copy = wer_engine_alloc(engine, sizeof(*copy), err);
    struct fader *fader = wer_engine_alloc(engine, sizeof(*fader), err);
    return copy && fader && (fader->camera = wer_engine_require(engine, WER_CAMERA, err)) &&
           wer_engine_add_system(engine, WER_STAGE_DRAW, fade, fader, err) &&
           wer_engine_add_system(engine, WER_STAGE_DRAW, close_frame, copy, err);
}

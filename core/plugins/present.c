// Closes each frame: fades it between camera paths, clamps an HDR picture to 8 bits, resizes one of the
// screen to the output, and sets a contained one between bars.
#include "core/engine/fit.h"
#include "core/plugins/camera.h"
#include "core/plugins/plugins.h"
#include "core/plugins/resize.h"

#include <string.h>

#define FADE_BRIGHTNESS 0.7f // of the scheme's colour

struct presenter {
    const struct wer_camera *camera;
    struct wer_paint fade, copy;
    struct wer_resizer resizer;
};

// It works on a copy: a scene that is never cleared must not carry it into the next frame.
static bool fade(struct wer_engine *engine, void *state, struct wer_error *err)
{
    struct presenter *self = state;
    struct wer_frame *frame = &engine->frame;
    if (self->camera->fade == 0 || frame->output == WER_NONE)
        return true;
    if (!self->fade.shader && !wer_paint_load_own(engine, "flat", NULL, 0, &self->fade, err))
        return false;
    struct wer_surface copy = frame->surfaces.items[frame->output];
    copy.history = NULL;
    struct wer_pass pass = wer_pass_filling(wer_frame_add_surface(frame, &copy), "camera fade");
    wer_frame_add_transfer(frame, WER_PASS_COPY, frame->output, pass.target, pass.label);
    float colour[3] = { 0 };
    wer_value_vector(wer_json_get(engine->config.scene->general.properties, "schemecolor"), NULL, colour, 3);
    glm_vec3_scale(colour, FADE_BRIGHTNESS, colour);
    wer_paint_apply(&self->fade, &pass);
    pass.blend = WER_BLEND_TRANSLUCENT;
    pass.alpha = WER_ALPHA_KEEP;
    wer_frame_add_value(frame, &pass.layer_values, "g_Color", colour, 3, false);
    wer_frame_add_value(frame, &pass.layer_values, "g_Alpha", &self->camera->fade, 1, true);
    wer_frame_add_pass(frame, &pass);
    frame->output = pass.target;
    return true;
}

// Gives the frame an 8-bit output of this size, with the picture so far in its middle.
static bool set_between_bars(struct wer_engine *engine, struct wer_paint *copy, const int size[2],
                             struct wer_error *err)
{
    struct wer_frame *frame = &engine->frame;
    const struct wer_surface picture = frame->surfaces.items[frame->output];
    struct wer_surface output = {
        .size = { size[0], size[1] }, .format = WER_RGBA8, .placement = WER_NONE, .clear = { 0, 0, 0, 1 }
    };
    const struct wer_background *background = &engine->config.opts.background;
    if (background->kind != WER_BACKGROUND_SCENE)
        memcpy(output.clear, background->colour, sizeof(background->colour));
    if (picture.format == output.format && picture.size[0] == size[0] && picture.size[1] == size[1])
        return true;
    if (!copy->shader && !wer_paint_load_own(engine, "werender/land", NULL, 0, copy, err))
        return false;

    struct wer_pass pass = wer_paint_from_output(copy, frame, &output, "output");
    if (pass.target == WER_NONE)
        return wer_fail_memory(err);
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

// The screen meets an output of another shape as the scene met the screen.
static bool resize_screen(struct wer_engine *engine, struct presenter *self, struct wer_error *err)
{
    const struct wer_render_opts *opts = &engine->config.opts;
    const int output[2] = { opts->width, opts->height };
    if (!set_between_bars(engine, &self->copy, opts->screen, err))
        return false;
    if (wer_output_has_screen_shape(opts))
        return wer_resize_output(engine, &self->resizer, output, glms_vec2_zero(), glms_vec2_one(), err);

    struct wer_fitting fitting = wer_fit(opts->screen, output, opts);
    vec2s from, to;
    for (int axis = 0; axis < 2; axis++) {
        from.raw[axis] = (float)(fitting.cut[axis] / fitting.whole[axis]);
        to.raw[axis] = (float)((fitting.cut[axis] + fitting.size[axis]) / fitting.whole[axis]);
    }
    return wer_resize_output(engine, &self->resizer, fitting.size, from, to, err);
}

static bool close_frame(struct wer_engine *engine, void *state, struct wer_error *err)
{
    struct presenter *self = state;
    const struct wer_render_opts *opts = &engine->config.opts;
    const int output[2] = { opts->width, opts->height };
    if (engine->frame.output == WER_NONE)
        return wer_fail_memory(err);
    bool same_size = opts->screen[0] == output[0] && opts->screen[1] == output[1];
    if (self->camera->draws_screen && !same_size && !resize_screen(engine, self, err))
        return false;
    return set_between_bars(engine, &self->copy, output, err);
}

bool wer_present_plugin(struct wer_engine *engine, struct wer_error *err)
{
    struct presenter *self = wer_engine_alloc(engine, sizeof(*self), err);
    if (!self)
        return false;
    self->camera = wer_engine_require(engine, WER_CAMERA, err);
    if (!self->camera || !wer_engine_add_system(engine, WER_STAGE_DRAW, fade, self, err))
        return false;
    return wer_engine_add_system(engine, WER_STAGE_DRAW, close_frame, self, err);
}

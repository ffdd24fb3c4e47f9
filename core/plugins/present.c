// Closes each frame: clamps an HDR picture to 8 bits, and sets a contained one between black bars.
#include "core/engine/paint.h"
#include "core/plugins/plugins.h"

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
    return copy && wer_engine_add_system(engine, WER_STAGE_DRAW, close_frame, copy, err);
}

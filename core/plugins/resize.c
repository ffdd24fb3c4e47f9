#include "core/plugins/resize.h"

#include <math.h>

#define WIDEST_BOX (WER_MOST_RESIZE_TAPS - 1.0f) // texels

static bool add_step(struct wer_engine *engine, struct wer_resizer *resizer, const int size[2], vec2s from,
                     vec2s to, struct wer_error *err)
{
    struct wer_frame *frame = &engine->frame;
    const struct wer_surface source = frame->surfaces.items[frame->output];
    float box[2];
    int taps = 1;
    for (int axis = 0; axis < 2; axis++) {
        float span = to.raw[axis] - from.raw[axis];
        box[axis] = WER_CLAMP(span * (float)source.size[axis] / (float)size[axis], 1, WIDEST_BOX);
        bool on_edges = span == 1 && source.size[axis] % size[axis] == 0;
        taps = WER_MAX(taps, (int)ceilf(box[axis]) + !on_edges);
    }
    struct wer_paint *paint = &resizer->paints[taps];
    if (!paint->shader && !wer_paint_load_own(engine, "werender/resize", "TAPS", taps, paint, err))
        return false;

    const struct wer_surface target = {
        .size = { size[0], size[1] }, .format = WER_RGBA8, .placement = WER_NONE, .clear = { 0, 0, 0, 1 }
    };
    struct wer_pass pass = wer_paint_from_output(paint, frame, &target, "resize");
    if (pass.target == WER_NONE)
        return wer_fail_memory(err);
    pass.alpha = WER_ALPHA_KEEP;
    for (struct wer_vertex *corner = pass.corners; corner < pass.corners + 4; corner++)
        for (int axis = 0; axis < 2; axis++)
            corner->uv[axis] = glm_lerp(from.raw[axis], to.raw[axis], corner->uv[axis]);
    wer_frame_add_value(frame, &pass.layer_values, "g_Box", box, 2, false);
    wer_frame_add_pass(frame, &pass);
    frame->output = pass.target;
    return true;
}

// The first step goes to the final size times a power of two, and the rest halve that. Their pixels nest, so
// the result is still the exact mean.
bool wer_resize_output(struct wer_engine *engine, struct wer_resizer *resizer, const int size[2], vec2s from,
                       vec2s to, struct wer_error *err)
{
    const struct wer_frame *frame = &engine->frame;
    int step[2];
    for (int axis = 0; axis < 2; axis++) {
        float texels =
            (to.raw[axis] - from.raw[axis]) * (float)frame->surfaces.items[frame->output].size[axis];
        step[axis] = size[axis];
        while (texels > WIDEST_BOX * (float)step[axis])
            step[axis] *= 2;
    }
    if (!add_step(engine, resizer, step, from, to, err))
        return false;
    while (step[0] > size[0] || step[1] > size[1]) {
        for (int axis = 0; axis < 2; axis++)
            step[axis] = WER_MAX(step[axis] / 2, size[axis]);
        if (!add_step(engine, resizer, step, glms_vec2_zero(), glms_vec2_one(), err))
            return false;
    }
    return true;
}

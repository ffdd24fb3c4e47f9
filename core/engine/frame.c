#include "core/engine/frame.h"

#include <string.h>

int wer_frame_add_placement(struct wer_frame *frame, const struct wer_placement *placement)
{
    return WER_APPEND(&frame->arena, &frame->placements, *placement) ? frame->placements.count - 1 : WER_NONE;
}

int wer_frame_add_surface(struct wer_frame *frame, const struct wer_surface *surface)
{
    return WER_APPEND(&frame->arena, &frame->surfaces, *surface) ? frame->surfaces.count - 1 : WER_NONE;
}

void wer_frame_add_pass(struct wer_frame *frame, const struct wer_pass *pass)
{
    frame->overfull |= frame->passes.count == WER_MAX_PASSES;
    if (!frame->overfull)
        (void)WER_APPEND(&frame->arena, &frame->passes, *pass);
}

void wer_frame_add_transfer(struct wer_frame *frame, enum wer_pass_kind kind, int source, int target,
                            const char *label)
{
    struct wer_pass pass = wer_pass_filling(target, label);
    pass.kind = kind;
    pass.inputs[0].surface = source;
    wer_frame_add_pass(frame, &pass);
}

void wer_frame_add_value(struct wer_frame *frame, wer_values *values, const char *name, const float *data,
                         int count, bool varies)
{
    float *copy = WER_NEW(&frame->arena, float, count);
    if (!copy)
        return;
    memcpy(copy, data, count * sizeof(*data));
    (void)WER_APPEND(&frame->arena, values,
                     (struct wer_value){ .name = name, .data = copy, .count = count, .varies = varies });
}

bool wer_pass_override(struct wer_arena *arena, struct wer_pass *pass, struct wer_value value)
{
    wer_values constants = { 0 };
    bool ok = WER_APPEND(arena, &constants, value);
    for (int i = 0; ok && i < pass->constants.count; i++)
        ok = WER_APPEND(arena, &constants, pass->constants.items[i]);
    pass->constants = constants;
    return ok;
}

bool wer_frame_feeds_back(const struct wer_frame *frame)
{
    for (int i = 0; i < frame->surfaces.count; i++)
        if (frame->surfaces.items[i].history)
            return true;
    return false;
}

void wer_frame_reset(struct wer_frame *frame)
{
    wer_arena_reset(&frame->arena);
    *frame = (struct wer_frame){ .arena = frame->arena, .scene = WER_NONE, .output = WER_NONE };
}

struct wer_pass wer_pass_filling(int target, const char *label)
{
    struct wer_pass pass = {
        .label = label, .target = target, .placement = WER_NONE, .role = WER_ROLE_EFFECT
    };
    for (int slot = 0; slot < WER_SLOTS; slot++)
        pass.inputs[slot].surface = WER_NONE;
    wer_pass_set_rectangle(&pass, (float[]){ 2, 2 });
    return pass;
}

void wer_pass_set_rectangle(struct wer_pass *pass, const float size[2])
{
    for (int corner = 0; corner < 4; corner++) {
        float u = corner < 2 ? 0 : 1, v = (float)(corner % 2);
        pass->corners[corner] =
            (struct wer_vertex){ { (u - 0.5f) * size[0], (0.5f - v) * size[1], 0 }, { u, v } };
    }
}

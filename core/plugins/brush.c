#include "core/plugins/brush.h"

struct wer_pass wer_brush_pass(const struct wer_brush *brush, const struct wer_paint *paint)
{
    struct wer_pass pass = brush->pass;
    wer_paint_apply(paint, &pass);
    for (int slot = 0; slot < WER_SLOTS; slot++)
        if (paint->targets[slot])
            pass.inputs[slot] = brush->find_target(brush, paint->targets[slot]);
    return pass;
}

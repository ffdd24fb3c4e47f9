#include "raster/gl/transfer.h"

#include "raster/cpu/pixels.h"

// A texture is mostly read on one side only, so it moves, until it has been there and back.
static bool moves(const struct wer_target *target)
{
    return !target->pooled && !target->version && !target->returned;
}

bool wer_bring_to_memory(const struct wer_gl *gl, struct wer_target *target, struct wer_error *err)
{
    if (target->place != WER_IN_GL)
        return true;
    if (!wer_make_room(target, err))
        return false;
    for (int i = 0; i < wer_level_count(target); i++)
        wer_gl_download(gl, target, i, wer_level_of(target, i, 0).pixels);
    wer_pair_halves(target, true);
    if (moves(target))
        wer_gl_release(gl, target);
    target->place = moves(target) ? WER_IN_MEMORY : WER_IN_BOTH;
    return true;
}

void wer_bring_to_gl(const struct wer_gl *gl, struct wer_target *target)
{
    if (target->place != WER_IN_MEMORY)
        return;
    wer_pair_halves(target, false);
    for (int i = 0, count = wer_level_count(target); i < count; i++) {
        struct wer_level level = wer_level_of(target, i, 0);
        wer_gl_upload(gl, target, i,
                      &(struct wer_image){ level.pixels, level.size[0], level.size[1], target->format },
                      level.size, 1);
    }
    target->place = moves(target) ? WER_IN_GL : WER_IN_BOTH;
    if (moves(target))
        wer_target_free_pixels(target);
    else
        wer_pair_halves(target, true);
    target->returned = true;
}

#include "raster/plan/executor.h"

bool wer_make_all_mips(struct wer_executor *executor, struct wer_target *target, struct wer_error *err)
{
    target->top_level = 31 - __builtin_clz(target->size[0] | target->size[1]);
    return executor->calls->make_mips(executor, target, err);
}

bool wer_source_lacks_mips(const struct wer_task *task, int slot)
{
    const struct wer_task *source = task->sources[slot];
    return source && task->recipe.sampling[slot].mipmapped && source->target->top_level == 0;
}

bool wer_make_source_mips(struct wer_executor *executor, const struct wer_task *task, struct wer_error *err)
{
    for (int slot = 0; slot < WER_SLOTS; slot++)
        if (wer_source_lacks_mips(task, slot) &&
            !wer_make_all_mips(executor, task->sources[slot]->target, err))
            return false;
    return true;
}

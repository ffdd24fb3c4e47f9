// What turns a plan into pixels: the painter, or GL. One is chosen for a run, and holds all of its pictures.
#pragma once

#include "raster/plan/task.h"

struct wer_executor;

struct wer_executor_calls {
    // Release its targets first.
    void (*destroy)(struct wer_executor *executor);

    // Fails if the executor cannot run the program. It may be NULL.
    bool (*accept)(struct wer_executor *executor, struct wer_program *program, struct wer_error *err);

    // Sets a level of a texture from the top left of an image, which holds a volume's slices one below
    // another. The target already says its size, format and levels, and those come in order.
    bool (*upload)(struct wer_executor *executor, struct wer_target *texture, int level,
                   const struct wer_image *image, struct wer_error *err);

    // Makes each level after the first that the target says it has.
    bool (*make_mips)(struct wer_executor *executor, struct wer_target *target, struct wer_error *err);

    // Frees a target's storage, if it has any.
    void (*release)(struct wer_executor *executor, struct wer_target *target);

    // Draws those tasks, from `first` on, that have `runs` set, which leaves their targets one level. It may
    // only start the drawing.
    bool (*run)(struct wer_executor *executor, const struct wer_task *first, struct wer_error *err);

    // Waits for all drawing. It is NULL if `run` does.
    bool (*finish)(struct wer_executor *executor, struct wer_error *err);

    // Says that this target is the next to be read, so that copying can start. It may be NULL.
    bool (*prefetch)(struct wer_executor *executor, struct wer_target *target, struct wer_error *err);

    // Waits for a target, and copies it out as RGBA8. A shadow map gives its depths, as floats.
    bool (*read)(struct wer_executor *executor, struct wer_target *target, uint8_t *pixels,
                 struct wer_error *err);

    // The pixels of an RGBA8 target, until it is next drawn on. NULL where they can only be copied out.
    const uint8_t *(*lend)(const struct wer_target *target);

    // Where a task draws; or NULL if that is not known, or the arena has failed. Only an executor that can
    // draw some tiles of a picture and leave the others has this.
    const struct wer_coverage *(*find_coverage)(struct wer_executor *executor, struct wer_arena *arena,
                                                const struct wer_task *task);
};

// The first member of each executor's own struct.
struct wer_executor {
    const struct wer_executor_calls *calls;
    const char *backend, *device, *driver; // for statistics and goldens
};

// Whether the task samples that slot's picture with levels that it does not have yet.
bool wer_source_lacks_mips(const struct wer_task *task, int slot);

// Gives levels to each source that lacks them.
bool wer_make_source_mips(struct wer_executor *executor, const struct wer_task *task, struct wer_error *err);

// Gives a target every level, down to one texel.
bool wer_make_all_mips(struct wer_executor *executor, struct wer_target *target, struct wer_error *err);

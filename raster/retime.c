#include "raster/retime.h"

#include "raster/proof/cycles.h"
#include "raster/shader/program.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

static bool reads_time(const struct wer_pass *pass)
{
    const struct wer_program *program = pass->shader ? wer_program_of(pass->shader) : NULL;
    for (int i = 0; program && i < program->uniforms.count; i++)
        if (strcmp(program->uniforms.items[i].name, "g_Time") == 0)
            return true;
    return false;
}

// A pass keeps the speed that it first had, or its time would jump when a script changed one of its
// constants.
static double speed_of(struct wer_engine *engine, struct wer_table *speeds, const struct wer_pass *pass)
{
    char key[48];
    snprintf(key, sizeof(key), "%p %p", (const void *)pass->shader, (const void *)pass->constants.items);
    double *speed = wer_table_get(speeds, key);
    if (speed)
        return *speed;
    struct wer_arena scratch = { 0 };
    struct wer_rhythm rhythm = { 0 };
    wer_find_cycles(&scratch, &engine->frame, pass, &rhythm);
    wer_arena_free(&scratch);
    if (!(speed = WER_NEW(&engine->arena, double, 1)) || !wer_table_set(speeds, &engine->arena, key, speed))
        return 1;
    return *speed = wer_loop_speed(engine, &rhythm);
}

void wer_retime(struct wer_engine *engine, struct wer_table *speeds)
{
    struct wer_frame *frame = &engine->frame;
    for (struct wer_pass *pass = frame->passes.items; pass < WER_END(&frame->passes); pass++) {
        float *time = reads_time(pass) ? WER_NEW(&frame->arena, float, 1) : NULL;
        if (!time)
            continue;
        *time = (float)(wer_engine_seconds(engine) * speed_of(engine, speeds, pass));
        wer_pass_override(&frame->arena, pass,
                          (struct wer_value){ "g_Time", time, .count = 1, .varies = true });
    }
}

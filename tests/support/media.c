#include "tests/support/media.h"

#include "core/plugins/plugins.h"

#include <math.h>

const char *run_ffmpeg(const char *name, const char *arguments)
{
    const char *path = wallpaper_path(name);
    put_text(name, ""); // for its folder
    assert_int_equal(system(TEXT("ffmpeg -nostdin -v error -y %s '%s'", arguments, path)), 0);
    return path;
}

const char *put_counting_video(const char *name, int frames)
{
    return run_ffmpeg(
        name, TEXT("-f lavfi -i 'color=s=64x32:r=30,geq=20+3*N:128:128' -frames:v %d -c:v libx264 -qp 1 "
                   "-x264-params keyint=20:scenecut=0:b-adapt=0 -movflags +faststart",
                   frames));
}

int counted_frame(int level)
{
    return (int)lround((level * 219.0 / 255 - 4) / 3);
}

const char *put_sound(const char *name, const char *formula, double seconds)
{
    return run_ffmpeg(name, TEXT("-f lavfi -i \"aevalsrc='%s':s=48000:d=%g\" -c:a pcm_f32le", formula, seconds));
}

static void close_scene(void *scene)
{
    wer_scene_close(&(struct wer_scene *){ scene });
}

static void destroy_engine(void *engine)
{
    wer_engine_destroy(&(struct wer_engine *){ engine });
}

struct wer_engine *start_engine(const struct wer_scene_opts *scene_opts, const struct wer_render_opts *opts)
{
    struct wer_error err;
    struct wer_engine_config config = { .scene = wer_scene_open(wallpaper_path(""), scene_opts, &err), .opts = *opts };
    config.opts.width = config.opts.height = 64;
    struct wer_engine *engine = config.scene && wer_arena_own(&test_arena, close_scene, config.scene) ? wer_engine_create(&config, &err) : NULL;
    if (!engine || !wer_arena_own(&test_arena, destroy_engine, engine) || !wer_add_builtin_plugins(engine, &err) ||
        !wer_engine_start(engine, &err))
        fail_msg("%s", err.message);
    return engine;
}

void run_until(struct wer_engine *engine, double seconds)
{
    struct wer_error err;
    if (!wer_engine_tick(engine, llround(seconds * (double)WER_SECOND) - engine->time, &err))
        fail_msg("%s", err.message);
}

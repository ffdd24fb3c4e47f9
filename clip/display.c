#include "clip/display.h"

static void destroy_rasteriser(void *resource)
{
    struct wer_rasteriser *rasteriser = resource;
    wer_rasteriser_destroy(&rasteriser);
}

static bool attach_rasteriser(struct wer_engine *engine, struct wer_diags *diags, struct wer_error *err)
{
    struct wer_rasteriser *rasteriser = wer_rasteriser_create(&engine->config.opts, diags, err);
    if (!rasteriser)
        return false;
    if (!wer_arena_own(&engine->arena, destroy_rasteriser, rasteriser))
        return wer_fail_memory(err);
    engine->config.compiler = wer_rasteriser_compiler(rasteriser);
    return true;
}

struct wer_engine *wer_engine_open(struct wer_scene *scene, const struct wer_render_opts *opts,
                                   struct wer_error *err)
{
    int size[2];
    if (!wer_render_size(scene, opts, size, err))
        return NULL;
    struct wer_engine_config config = { .scene = scene,
                                        .opts = *opts,
                                        .display = { .open = wer_engine_open, .read = wer_engine_read },
                                        .frame_seconds = opts->speed * opts->fps.den / opts->fps.num };
    config.opts.width = size[0];
    config.opts.height = size[1];
    struct wer_engine *engine = wer_engine_create(&config, err);
    if (engine && !attach_rasteriser(engine, &scene->diags, err))
        wer_engine_destroy(&engine);
    return engine;
}

struct wer_rasteriser *wer_engine_rasteriser(const struct wer_engine *engine)
{
    return engine->config.compiler.user;
}

bool wer_engine_read(struct wer_engine *engine, struct wer_picture *picture, struct wer_error *err)
{
    const struct wer_frame *frame = wer_engine_draw(engine, err);
    if (!frame)
        return false;
    if (frame->output == WER_NONE)
        return wer_fail(err, WER_E_USAGE, "nothing is drawn without the scene's plugins");
    struct wer_rasteriser *rasteriser = wer_engine_rasteriser(engine);
    const bool with_output = true;
    if (!wer_rasteriser_draw(rasteriser, frame, with_output, err))
        return false;
    return wer_rasteriser_read(rasteriser, picture, err);
}

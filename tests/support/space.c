#include "tests/support/space.h"

#include "core/plugins/plugins.h"

struct running {
    struct wer_scene *scene;
    struct wer_engine *engine;
};

void put_space(const char *camera, const char *general, const char *objects)
{
    put_json("scene.json", TEXT("{'camera': {%s}, 'general': {%s%s 'bloom': false}, 'objects': [%s]}", camera,
                                general, *general ? "," : "", objects));
}

static void stop(void *state)
{
    struct running *running = state;
    wer_engine_destroy(&running->engine);
    wer_scene_close(&running->scene);
}

struct wer_engine *start_engine(void)
{
    struct wer_error err;
    struct running *running = WER_NEW(&test_arena, struct running, 1);
    assert_true(wer_arena_own(&test_arena, stop, running));
    struct wer_engine_config config = { .opts = wer_render_defaults() };
    config.opts.width = 320;
    config.opts.height = 180;
    if (!(config.scene = running->scene =
              wer_scene_open(wallpaper_path(""), &(struct wer_scene_opts){ 0 }, &err)) ||
        !(running->engine = wer_engine_create(&config, &err)) ||
        !wer_add_builtin_plugins(running->engine, &err) || !wer_engine_start(running->engine, &err))
        fail_msg("%s", err.message);
    return running->engine;
}

mat4s world_after(struct wer_engine *engine, double seconds, int id)
{
    struct wer_error err;
    if (!wer_engine_tick(engine, llround(seconds * (double)WER_SECOND), &err) ||
        !wer_engine_draw(engine, &err))
        fail_msg("%s", err.message);
    const struct wer_node *node = wer_world_get(&engine->world, wer_entity_of_id(engine, id),
                                                wer_world_find(&engine->world, WER_NODE, &err));
    return node->world;
}

struct shot shoot_space(int width, int height, double time)
{
    struct wer_render_opts opts = still_options();
    opts.native_size = false;
    opts.width = width;
    opts.height = height;
    opts.start = time;
    return shoot_with(&opts);
}

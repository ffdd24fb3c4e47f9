// Compares the plans, backends and start times on real wallpapers, and prints a row for each.
//
// usage: check_corpus WALLPAPER...
#include "core/format/scene.h"
#include "tests/support/shot.h"

#include <libgen.h>

static const char *path;

static int largest_difference(const struct shot *shot, const struct wer_render_opts *opts)
{
    struct shot other = shoot_path(path, opts, NULL);
    return wer_compare(&shot->picture, &other.picture).max;
}

static void check_wallpaper(void **state)
{
    (void)state;
    struct wer_error err;
    struct wer_scene *scene = wer_scene_open(path, &(struct wer_scene_opts){ 0 }, &err);
    if (!scene)
        fail_msg("%s", err.message);
    int authored_width = scene->width, authored_height = scene->height;
    wer_scene_close(&scene);
    if (authored_width == 0)
        skip();

    struct wer_render_opts base = still_options();
    base.native_size = false;
    base.start = 0.1;
    base.frames = 2;
    struct shot fast = shoot_path(path, &base, NULL);
    struct wer_render_opts from_zero = base, osmesa = base, full = base, naive = base;
    from_zero.start = 0;
    from_zero.frames = 5;
    osmesa.backend = WER_BACKEND_OSMESA;
    full.plan = WER_PLAN_FULL;
    naive.plan = WER_PLAN_NAIVE;
    naive.native_size = authored_width >= fast.picture.width && authored_height >= fast.picture.height;
    int start = largest_difference(&fast, &from_zero), backend = largest_difference(&fast, &osmesa),
        plan = largest_difference(&fast, &full);

    struct shot reference = shoot_path(path, &naive, NULL);
    struct wer_picture reduced = reduce_by_area(&reference.picture, fast.picture.width, fast.picture.height);
    struct wer_difference difference = wer_compare(&fast.picture, &reduced);
    printf("%-22s largest difference: start %d, OSMesa %d, full %d; from naive reduced: MAD %5.2f, worst "
           "tile %5.2f at %d,%d\n",
           basename(TEXT("%s", path)), start, backend, plan, difference.mad, difference.worst_tile_mad,
           difference.worst_tile_x, difference.worst_tile_y);
    assert_int_equal(start, 0);
    assert_in_range(backend, 0, 1);
    assert_in_range(plan, 0, 1);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = { TEST(check_wallpaper) };
    int failures = 0;
    cmocka_set_message_output(CM_OUTPUT_TAP);
    for (int i = 1; i < argc; i++) {
        path = argv[i];
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    }
    printf("%d of %d wallpapers failed\n", failures, argc - 1);
    return failures > 0;
}

// Puppets on the screen. The scene is 200x200, with the layer at its centre. The sheet is 40x20: red on the
// left, and green on the right.
#include "tests/support/mdl.h"
#include "tests/support/particles.h"

#include <string.h>

#define RED                    \
    {                          \
        0.1f, 0.1f, 0.4f, 0.9f \
    }
#define GREEN                  \
    {                          \
        0.6f, 0.1f, 0.9f, 0.9f \
    }
#define PUPPET \
    "'id': 1, 'image': 'models/puppet.json', 'origin': '100 100', 'animationlayers': [{'animation': 7}]"

// In a second, the clip takes the second bone and its red square from 20 to 80 right of the centre.
static const struct mdl_sample slide[] = { { { 20, 0, 0 }, .scale = 1 }, { { 80, 0, 0 }, .scale = 1 } };
static const struct mdl slider = {
    .quads = { { { -20, -20, 20, 20 }, GREEN }, { { 10, -10, 30, 10 }, RED, 1 } },
    .bones = { { "body", -1, 0, 0 }, { "hand", 0, 20, 0 } },
    .clips = { { 7, "single", 1, 1, 1, .samples = slide } },
    .attachment = { 0, 50 },
    .box = 10,
};

static void put_puppet(const struct mdl *file, const char *pass, int stored_width)
{
    uint8_t *pixels = WER_NEW(&test_arena, uint8_t, (size_t)stored_width * 20 * 4);
    for (int i = 0; i < stored_width * 20; i++)
        memcpy(pixels + 4 * i,
               (uint8_t[]){ i % stored_width < 20 ? 255 : 0, i % stored_width / 20 == 1 ? 255 : 0, 0, 255 },
               4);
    put_tex("sheet", &(struct tex){ 3, 0, 2, stored_width, 20, 40, 20,
                                    .pages = { { pixels, (size_t)stored_width * 20 * 4 } } });
    put_json(
        "materials/sheet.json",
        TEXT("{'passes': [{%s 'shader': 'genericimage4', 'textures': ['sheet'], 'blending': 'translucent'}]}",
             pass));
    put_json("models/puppet.json",
             "{'autosize': true, 'material': 'materials/sheet.json', 'puppet': 'models/p.mdl'}");
    put_mdl("models/p.mdl", file);
}

static struct shot shoot_at(double time, const char *objects)
{
    struct wer_render_opts opts = still_options();
    opts.start = time;
    put_scene(200, 200, "'ambientcolor': '1 1 1'", objects);
    return shoot_with(&opts);
}

static void the_mesh_replaces_the_quad_and_may_leave_it(void **state)
{
    (void)state;
    for (int variant = 0; variant < 4;
         variant++) { // a lit one is drawn straight from its texture, unless that is padded
        put_puppet(&slider, variant / 2 ? "'combos': {'LIGHTING': 1}," : "", variant % 2 ? 64 : 40);
        struct shot shot = shoot_at(1, "{" PUPPET "}");
        ASSERT_BOX(&shot, 170, 90, 189, 109);
        ASSERT_PIXEL(&shot, 85, 85, 0, 255, 0);
        ASSERT_PIXEL(&shot, 115, 115, 0, 255, 0);
    }
}

static void it_is_posed_at_the_frames_exact_time(void **state)
{
    (void)state;
    put_puppet(&slider, "", 40);
    struct shot shot =
        shoot_at(0.125, "{'scale': '8 1', 'origin': '-100 100', " PUPPET "}"); // half way through a step
    ASSERT_BOX(&shot, 40, 90, 199, 109);
}

static void each_plan_filters_it_alike(void **state)
{
    (void)state;
    put_puppet(&slider, "", 40);
    put_image("sheet", 40, 20, noise_pixels(40, 20));
    put_scene(200, 200, "", "{'angles': '0 0 0.3', 'scale': '2.3 2.3', " PUPPET "}");
    struct wer_render_opts opts = still_options();
    const struct shot fast = shoot_with(&opts);
    opts.plan = WER_PLAN_FULL;
    const struct shot full = shoot_with(&opts);
    assert_true(wer_sharpness(&full.picture) > 0);
    assert_int_equal(wer_compare(&fast.picture, &full.picture).max, 0);
}

static void effects_run_on_the_flat_sheet(void **state)
{
    (void)state;
    put_puppet(&slider, "", 40);
    put_effect("e", NULL,
               FRAGMENT_INPUTS "void main() { gl_FragColor = texSample2D(g_Texture0, v_TexCoord); "
                               "gl_FragColor.b = step(v_TexCoord.x, 0.5); }");
    struct shot shot = shoot_at(1, "{" PUPPET ", 'effects': [{'file': 'effects/e.json'}]}");
    ASSERT_PIXEL(&shot, 180, 100, 255, 0, 255);
    ASSERT_PIXEL(&shot, 85, 100, 0, 255, 0);
}

static void a_mirrored_puppet_is_culled(void **state)
{
    (void)state;
    put_puppet(&slider, "", 40);
    struct shot shot = shoot_at(0, "{" PUPPET ", 'scale': '-1 1 1'}");
    ASSERT_PIXEL(&shot, 100, 100, 0, 0, 0);
}

static void an_attachment_follows_its_bone_if_its_parent_comes_first(void **state)
{
    (void)state;
    put_puppet(&slider, "", 40);
    struct shot shot = shoot_at(
        0.5, "{" SOLID
             ", 'size': '10 10', 'color': '1 0 1', 'origin': '0 -60', 'parent': 1, 'attachment': 'hand'},"
             "{" PUPPET "},"
             "{" SOLID
             ", 'size': '10 10', 'color': '0 0 1', 'origin': '-20 0', 'parent': 1, 'attachment': 'hand'},"
             "{" SOLID
             ", 'size': '10 10', 'color': '0 1 1', 'origin': '-60 0', 'parent': 1, 'attachment': 'foot'}");
    ASSERT_PIXEL(&shot, 126, 46, 0, 0, 255);
    ASSERT_PIXEL(&shot, 134, 54, 0, 0, 255);
    ASSERT_PIXEL(&shot, 40, 100, 0, 255, 255);
    ASSERT_PIXEL(&shot, 100, 160, 255, 0, 255);
}

static void bones_fade_and_change_places(void **state)
{
    (void)state;
    struct mdl file = slider;
    file.flags = 4 | 8;
    file.clips[0] = (struct mdl_clip){
        7, "single", 1, 1, 1, .opacity = (const float[]){ 0, 1 }, .depth = (const float[]){ 1, -1 }
    };
    put_puppet(&file, "", 40);
    struct shot shot = shoot_at(0.75, "{" PUPPET "}"); // depth goes in steps
    ASSERT_PIXEL(&shot, 115, 100, 191, 64, 0);
    shot = shoot_at(1, "{" PUPPET "}");
    ASSERT_PIXEL(&shot, 115, 100, 0, 255, 0);
    ASSERT_PIXEL(&shot, 125, 100, 255, 0, 0);
}

static void masks_clip_other_parts(void **state)
{
    (void)state;
    static const struct {
        const char *pass;
        uint32_t flags;
        double body_green, inside[2], outside_red;
    } cases[] = {
        { "", 0, 255, { 255, 0 }, 0 },
        { "", 1, 255, { 255, 255 }, 0 },
        { "", 2, 255, { 0, 255 }, 255 },
        { "", 4, 0, { 255, 0 }, 0 },
        { "'shader': 'genericimage2',", 0, 255, { 255, 0 }, 255 },
    };
    for (int i = 0; i < WER_COUNT(cases); i++) {
        struct mdl file = slider;
        file.masked = true;
        file.mask_flags = cases[i].flags;
        put_puppet(&file, cases[i].pass, 40);
        struct shot shot = shoot_at(0, "{" PUPPET "}");
        ASSERT_PIXEL(&shot, 90, 100, 0, cases[i].body_green, 0);
        ASSERT_PIXEL(&shot, 115, 100, cases[i].inside[0], cases[i].inside[1], 0);
        ASSERT_PIXEL(&shot, 125, 100, cases[i].outside_red, 0, 0);
    }
}

static void a_texture_channel_is_laid_over_the_sheet(void **state)
{
    (void)state;
    struct mdl file = slider;
    file.channel = true;
    file.clips[0].channel = (const float[]){ 0, 1 };
    put_puppet(&file, "", 40);
    put_image("eyes", 1, 1, (uint8_t[]){ 0, 0, 255, 255 });
    struct shot shot = shoot_at(0.25, "{" PUPPET "}");
    ASSERT_PIXEL(&shot, 135, 100, 191, 0, 64);
    ASSERT_PIXEL(&shot, 90, 100, 0, 255, 0);
}

static void particles_collide_with_bones_even_hidden_ones(void **state)
{
    (void)state;
    put_puppet(&slider, "", 40);
    put_particles("p", BURST(1) ", 'initializer': [" FIXED("lifetimerandom", 9) ", " FIXED(
                           "sizerandom", 8) "],"
                                            "'operator': [{'name': 'collisionmodel', 'collisionbehavior': "
                                            "'stop'}], 'renderer': [{'name': 'sprite'}]");
    struct shot shot =
        shoot_at(2, "{" PUPPET ", 'visible': false}, {'particle': 'particles/p.json', 'origin': '150 100',"
                    "'dependencies': [{'type': 'collisionmodel', 'index': 0, 'id': 1}]}");
    ASSERT_BOX(&shot, 188, 98, 191, 101); // pushed ahead of a ball of radius 10, which ends at x = 180
}

static void a_broken_puppet_is_named_and_left_out(void **state)
{
    (void)state;
    struct mdl file = slider;
    file.spoilt_index = 99;
    put_puppet(&file, "", 40);
    put_scene(200, 200, "", "{" PUPPET "}");
    struct wer_render_opts opts = still_options();
    struct shot shot = shoot_path(wallpaper_path(""), &opts, NULL);
    assert_int_equal(shot.left_out, 1);
    assert_non_null(strstr(shot.last_left_out.message, "models/p.mdl: mesh 0: it refers to vertex 99"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_mesh_replaces_the_quad_and_may_leave_it),
        TEST(it_is_posed_at_the_frames_exact_time),
        TEST(each_plan_filters_it_alike),
        TEST(effects_run_on_the_flat_sheet),
        TEST(a_mirrored_puppet_is_culled),
        TEST(an_attachment_follows_its_bone_if_its_parent_comes_first),
        TEST(bones_fade_and_change_places),
        TEST(masks_clip_other_parts),
        TEST(a_texture_channel_is_laid_over_the_sheet),
        TEST(particles_collide_with_bones_even_hidden_ones),
        TEST(a_broken_puppet_is_named_and_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

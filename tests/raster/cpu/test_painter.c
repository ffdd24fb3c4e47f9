// The painter against an independent reference, GL, and against geometry.
#include "tests/support/space.h"

#include <math.h>
#include <string.h>

enum { WIDTH = 200, HEIGHT = 120 };
enum { EVEN_WIDTH = 192 }; // of a picture that passes can read in one sweep

static void put_smooth_image(const char *name, int width, int height, int flags)
{
    uint8_t *pixels = noise_pixels(width, height);
    for (int i = 0; i < 4 * width * height; i++) {
        int x = i / 4 % width, y = i / 4 / width, c = i % 4;
        pixels[i] =
            (uint8_t)(128 + 120 * sin(2 * M_PI * x * (c + 1) / width) * cos(2 * M_PI * y * (4 - c) / height));
    }
    for (int i = 0; i < width * height; i++) // clear on one side, where a sprite is trimmed
        pixels[4 * i + 3] *= i % width < width * 0.6;
    put_image(name, width, height, pixels);
    put_tex(name, &(struct tex){ .container = 3,
                                 .flags = flags,
                                 .width = width,
                                 .height = height,
                                 .pages = { { pixels, (size_t)4 * width * height } } });
}

// A draw that the painter refuses is left out, which fails the test.
static void compare_with_gl(const char *what, double mad, int p99)
{
    struct wer_render_opts opts = still_options();
    opts.native_size = false;
    opts.width = opts.screen[0] = WIDTH;
    opts.height = opts.screen[1] = HEIGHT;
    opts.start = 0.7;
    opts.plan = WER_PLAN_FULL;
    opts.backend = WER_BACKEND_CPU;
    struct shot painted = shoot_with(&opts);
    opts.backend = WER_BACKEND_EGL;
    struct shot drawn = shoot_with(&opts);
    assert_string_equal(painted.stats.backend, "cpu");
    assert_string_equal(drawn.stats.backend, "egl");
    struct wer_difference difference = wer_compare(&painted.picture, &drawn.picture);
    if (difference.mad > mad || difference.p99 > p99 || wer_sharpness(&drawn.picture) == 0)
        fail_msg("%s: MAD %g, 99th percentile %d", what, difference.mad, difference.p99);
}

static void shaders_give_what_gl_does(void **state)
{
    (void)state;
    static const char *const bodies[] = {
        "c = texSample2D(g_Texture0, uv + 0.03 * sin(g_Time + uv.yx * 9))",
        "c = texSample2D(g_Texture0, vec2(uv.y * 3 - 1, uv.x * uv.y))",
        "c = texSample2D(g_Texture1, uv * vec2(3.3, -2.1) + g_Time)",
        "c = texSample2D(g_Texture1, uv * 40 * uv.yx)",
        "c = -c; for (int i = -3; i < 3; i++) c += texSample2D(g_Texture0, uv + vec2(0.013, 0.007) * i).bgra "
        "/ 3",
        "c = texSample2D(g_Texture1, uv.yx * vec2(7.3, -1.4))",
        "c.rg = vec2(texSample2D(g_Texture1, uv * 9 * uv.yx).b, texSample2D(g_Texture1, uv * uv.yx).a)",
        "c.rgb = sign(c.rgb - 0.5) * pow(abs(c.rgb - 0.5), 1) + 0.4; c = saturate(max(c, 0))",
        "c = texSample2DLod(g_Texture1, uv, 1.5)",
        "vec2 d = vec2(0.3, 0.6) - uv; float l = length(d); d = d / l * min(l, l * 0.4) / 9; c = 0;"
        "for (int i = 0; i < 10; i++) c += texSample2D(g_Texture0, uv + d * i) * (i / 45.0)",
        "c.rgb = vec3(atan2(uv.y - 0.501, uv.x - 0.3) / 7 + 0.5, asin(c.r) / 2, acos(c.g * 2 - 1) / 4)",
        "c.rgb = vec3(pow(c.r, 2.2), pow(c.g - 0.5, 3) + 0.5, exp(-3 * c.b) * log(1 + c.a))",
        "c.rgb = vec3(smoothstep(0.8, 0.2, c.r), tan(c.g), (c.b * 5 - 2) % 1.5 / 3 + 0.5)",
        "c.rgb = normalize(cross(c.rgb + 0.1, reflect(c.gba, vec3(0, 1, 0)))) * 0.5 + distance(uv, c.xy)",
        "c.rgb = mul(c.rgb, mul(mat3(c.a, 0.1, 0.2, 0.3, uv.x, 0, 0, 0.4, 0.5), transpose(mat3(1, 0.2, 0, 0, "
        "1, 0, 0.3, 0, 1))))",
        "if (c.r > 0.5) { if (c.g < 0.4) { gl_FragColor = c.abgr; return; } c.b = 0; } else if (any(c.gb > "
        "0.8)) c.r = 1",
        "for (int i = 0; i < 5; i++) { if (c[i % 4] > 0.7) continue; c.r += 0.05 * i; }",
        "float w[3] = { 0.2, c.a, 0.5 }; for (int i = 0; i < 3; i++) c[i] *= w[2 - i]",
        "switch (int(uv.x * 3)) { case 0: c.r = 0; break; case 1: c.g = 1; default: c.b = 0.5; }",
        "c.r = g_Table[int(uv.x * 3)].y; c.g = ceil(c.g * 4) / 4 * sign(c.b - 0.3); c.b = round(uv.y * 3) / "
        "3",
        "if (c.r > 0.6) discard; c.gb = gl_FragCoord.xy / 256 + 20 * vec2(ddx(uv.x), ddy(uv.y))",
    };
    put_smooth_image("i", WIDTH, HEIGHT, WER_TEX_CLAMP);
    put_smooth_image("tiled", 64, 32, 0);
    for (int i = 0; i < WER_COUNT(bodies); i++) {
        put_effect("e", NULL,
                   TEXT(FRAGMENT_INPUTS
                        "uniform sampler2D g_Texture1; // {\"default\":\"tiled\"}\n"
                        "uniform vec2 g_Table[3]; // {\"material\":\"t\",\"default\":\"0 0.2 0 0.9 0 0.5\"}\n"
                        "void main() { vec2 uv = v_TexCoord; vec4 c = texSample2D(g_Texture0, uv); %s; "
                        "gl_FragColor = c; }",
                        bodies[i]));
        put_scene(WIDTH, HEIGHT, i % 3 ? "" : "'bloom': true, 'hdr': true",
                  "{'image': 'models/i.json', 'origin': '100 60', 'effects': [{'file': 'effects/e.json'}]}");
        compare_with_gl(bodies[i], 0.25, 2);
    }
}

static void shapes_cover_what_gl_does(void **state)
{
    (void)state;
    static const char *const layers[] = {
        "'image': 'models/i.json', 'angles': '0 0 0.4', 'scale': '-1.3 1.1 1'",
        "'image': 'models/i.json', 'angles': '0.5 0.6 0.1', 'perspective': true, 'scale': 2",
        "'image': 'models/i.json', 'angles': '1.45 0 0', 'perspective': true, 'scale': 40", // passes the eye
        "'image': 'models/i.json', 'angles': '0 0 0.3', 'scale': '1e6 2 1'",
        "'particle': 'particles/sprite.json'",
        "'particle': 'particles/rope.json'",
    };
    put_smooth_image("i", 64, 32, WER_TEX_CLAMP);
    for (int rope = 0; rope < 2; rope++) {
        const char *name = rope ? "rope" : "sprite";
        put_particles(name, TEXT("'emitter': [{'name': 'boxrandom', 'rate': 0, 'instantaneous': %d, "
                                 "'distancemax': '110 70 0'}], 'renderer': [{'name': '%s'}],"
                                 "'initializer': [{'name': 'sizerandom', 'min': 1, 'max': 140}, {'name': "
                                 "'colorrandom'}, {'name': 'rotationrandom'}," FIXED("lifetimerandom", 2) "]",
                                 rope ? 9 : 300, name));
    }
    for (int i = 0; i < 2 * WER_COUNT(layers); i++) {
        put_material("white", TEXT("'shader': 'genericparticle', 'blending': '%s', 'textures': ['i']",
                                   i % 2 ? "additive" : "translucent"));
        put_scene(WIDTH, HEIGHT, i % 2 ? "'bloom': true, 'hdr': true" : "",
                  TEXT("{%s, 'origin': '100 60 0'}", layers[i / 2]));
        // GL rounds a sample to bytes up to three times, and the sprite kernel does not.
        compare_with_gl(layers[i / 2], strstr(layers[i / 2], "sprite") ? 0.35 : 0.25, 2);
    }
}

// Each pass reads the one before, which may still be waiting in the same sweep.
static void a_pass_waits_for_the_rows_that_it_reads(void **state)
{
    (void)state;
    static const char *const places[] = {
        "uv",
        "vec2(1 - uv.x, uv.y)",
        "vec2(uv.x, uv.y + 1.0 / 120)",
        "1 - uv",
        "uv.yx",
        "vec2(0.3, 0.9)",
        "vec2(uv.x, 0.9)",
        "vec2(0.3, 1 - uv.y)",
    };
    put_smooth_image("i", EVEN_WIDTH, HEIGHT, WER_TEX_CLAMP);
    put_effect("turn", NULL,
               FRAGMENT_INPUTS
               "void main() { gl_FragColor = vec4(texSample2D(g_Texture0, v_TexCoord).gbr, 1); }");
    for (int i = 0; i < WER_COUNT(places); i++) {
        put_effect("e", NULL,
                   TEXT(FRAGMENT_INPUTS
                        "void main() { vec2 uv = v_TexCoord; gl_FragColor = "
                        "0.2 * texSample2D(g_Texture0, uv) + 0.8 * texSample2D(g_Texture0, %s); }",
                        places[i]));
        put_scene(
            WIDTH, HEIGHT, "",
            "{'image': 'models/i.json', 'origin': '100 60', 'effects': [{'file': 'effects/turn.json'},"
            "{'file': 'effects/e.json'}, {'file': 'effects/turn.json'}, {'file': 'effects/turn.json'}]}");
        compare_with_gl(places[i], 0.25, 2);
    }
}

// Two frames, each a soft spot in a place of its own.
static void put_sheet(int side)
{
    const float size = (float)side;
    const float frames[][8] = { { 0, 1, 0, 0, size, 0, 0, size }, { 0, 1, size, 0, size, 0, 0, size } };
    const size_t count = (size_t)2 * side * side;
    uint8_t *levels = WER_NEW(&test_arena, uint8_t, count);
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < 2 * side; x++) {
            const double centre = x < side ? 0.55 : 0.45;
            const double distance = hypot((double)(x % side) / side - centre, (double)y / side - centre);
            levels[y * 2 * side + x] = (uint8_t)(255 * exp(-40 * distance * distance));
        }
    }
    put_tex("sheet", &(struct tex){ .container = 3,
                                    .format = 9,
                                    .flags = 6,
                                    .width = 2 * side,
                                    .height = side,
                                    .pages = { { levels, count } },
                                    .sheet_version = 3,
                                    .frame_count = WER_COUNT(frames),
                                    .frames = frames });
}

static void sheets_dissolve_as_in_gl(void **state)
{
    (void)state;
    const struct {
        const char *what;
        int side, count;
        double least_size, most_alpha, mad;
    } cases[] = { { "frames that are mixed beforehand", 32, 12, 80, 0.6, 0.35 },
                  { "faint sprites, which are trimmed further", 128, 30, 280, 0.15, 0.25 } };
    put_scene(WIDTH, HEIGHT, "", "{'particle': 'particles/p.json', 'origin': '100 60 0'}");
    for (int i = 0; i < WER_COUNT(cases); i++) {
        put_sheet(cases[i].side);
        put_particles("p", TEXT("'emitter': [{'name': 'boxrandom', 'rate': 0, 'instantaneous': %d, "
                                "'distancemax': '90 50 0'}], 'initializer': [{'name': 'rotationrandom'},"
                                "{'name': 'sizerandom', 'min': %g, 'max': 300}, {'name': 'lifetimerandom', "
                                "'min': 1, 'max': 9}, {'name': 'alpharandom', 'min': 0.05, 'max': %g}]",
                                cases[i].count, cases[i].least_size, cases[i].most_alpha));
        put_material("white", "'shader': 'genericparticle', 'blending': 'additive', 'textures': ['sheet']");
        compare_with_gl(cases[i].what, cases[i].mad, 2);
    }
}

#define MODEL_VERTEX(body)                                                                             \
    "uniform mat4 g_ModelMatrix; uniform mat4 g_ViewProjectionMatrix; uniform sampler2D g_Texture0;\n" \
    "attribute vec3 a_Position; attribute vec2 a_TexCoord; varying vec2 v_TexCoord;\n"                 \
    "void main() { vec3 p = a_Position; v_TexCoord = a_TexCoord; " body ";"                            \
    "gl_Position = mul(mul(vec4(p, 1), g_ModelMatrix), g_ViewProjectionMatrix); }"

#define PRIMITIVE(kind, material) \
    "'model': {'primitive': '" kind "', 'material': 'materials/" material ".json'}"

static void meshes_are_drawn_as_gl_draws_them(void **state)
{
    (void)state;
    static const struct {
        const char *vertex, *fragment, *pass, *object;
    } cases[] = {
        { .pass = "'blending': 'normal'" },
        { .pass = "'blending': 'translucent', 'cullmode': 'nocull'" },
        { .pass = "'blending': 'additive', 'depthwrite': 'disabled'" },
        { .pass = "'depthtest': 'disabled'" },
        { .fragment = "if (c.r > 0.6) discard", .pass = "'cullmode': 'nocull'" },
        { .fragment =
              "c.rgb = vec3(gl_FragCoord.xy / 256, saturate(ddx(v_TexCoord.x) + ddy(v_TexCoord.y)))" },
        { .vertex = MODEL_VERTEX("p *= 0.7 + 0.5 * texSample2DLod(g_Texture0, a_TexCoord, 0).g") },
        { .vertex = MODEL_VERTEX("p.x *= -1") },
        { .object = "'origin': '0.3 0.9 3.9'", .pass = "'cullmode': 'nocull'" }, // cut by the near plane
    };
    put_smooth_image("i", 64, 32, 0);
    put_shader("floor", MODEL_VERTEX("v_TexCoord *= 90"), DO_NOTHING);
    put_material("floor", "'shader': 'floor', 'textures': ['i']");
    for (int i = 0; i < 2 * WER_COUNT(cases); i++) {
        const char *vertex = cases[i / 2].vertex, *fragment = cases[i / 2].fragment;
        const char *pass = cases[i / 2].pass, *object = cases[i / 2].object;
        put_shader("m", vertex ? vertex : MODEL_VERTEX(""),
                   TEXT(FRAGMENT_INPUTS
                        "void main() { vec4 c = texSample2D(g_Texture0, v_TexCoord); %s; gl_FragColor = c; }",
                        fragment ? fragment : ""));
        put_json("materials/m.json", TEXT("{'passes': [{'shader': 'm', 'textures': ['i'], %s}]}",
                                          pass ? pass : "'blending': 'normal'"));
        // The floor reaches behind the eye and past the far plane, and the three cut through each other.
        put_space(
            "'eye': '0 1 5'",
            i % 2 ? "'bloom': true, 'hdr': true, 'farz': 60, 'nearz': 0.5" : "'farz': 60, 'nearz': 0.5",
            TEXT("{" PRIMITIVE(
                     "cube",
                     "floor") ", 'origin': '0 -1 0', 'scale': '200 1 200'},"
                              "{" PRIMITIVE(
                                  "sphere",
                                  "m") ", 'scale': 2, %s},"
                                       "{" PRIMITIVE(
                                           "cube",
                                           "m") ", 'origin': '1 0 0', 'angles': '0.3 0.5 0.2', 'scale': 1.6}",
                 object ? object : "'origin': '-0.4 0 0'"));
        compare_with_gl(TEXT("case %d", i), 0.6, 6);
    }
}

static void shadows_fall_as_in_gl(void **state)
{
    (void)state;
    static const char *const lights[] = { "point", "spot", "directional" };
    put_material("m", "'shader': 'generic4'");
    for (int i = 0; i < WER_COUNT(lights); i++) {
        put_space(
            "'eye': '0 3 6'", TEXT("'lightconfig': {'%s': 1, '%sshadow': 1}", lights[i], lights[i]),
            TEXT("{" PRIMITIVE(
                     "cube", "m") ", 'origin': '0 -1 0', 'scale': '20 1 20'},"
                                  "{" PRIMITIVE(
                                      "sphere",
                                      "m") ", 'origin': '0 0.6 0', 'castshadow': true},"
                                           "{'light': 'l%s', 'origin': '0.5 4 0', 'angles': '0 0 -1.7', "
                                           "'castshadow': true,"
                                           "'color': '1 1 1', 'intensity': 3, 'radius': 30, 'outercone': 50}",
                 lights[i]));
        compare_with_gl(lights[i], 0.25, 2);
    }
}

static void every_target_format_holds_what_gl_does(void **state)
{
    (void)state;
    static const char *const formats[] = { "r8", "rg88", "r16f", "rg1616f" };
    put_smooth_image("i", WIDTH, HEIGHT, WER_TEX_CLAMP);
    put_shader("copy", NULL, DO_NOTHING);
    for (int i = 0; i < WER_COUNT(formats); i++) {
        put_json("effects/e.json",
                 TEXT("{'fbos': [{'name': 'b', 'format': '%s', 'scale': 2}], 'passes': ["
                      "{'material': 'materials/copy.json', 'target': 'b'},"
                      "{'material': 'materials/copy.json', 'bind': [{'name': 'b', 'index': 0}]}]}",
                      formats[i]));
        put_scene(WIDTH, HEIGHT, "",
                  "{'image': 'models/i.json', 'origin': '100 60', 'effects': [{'file': 'effects/e.json'}]}");
        compare_with_gl(formats[i], 0.6, 2); // newer llvmpipe is half a level off in rg88
    }
}

static void put_volume(const char *name, int flags)
{
    enum { SIDE = 4, BYTES = 4 * SIDE * SIDE * SIDE };
    const int32_t header[] = { 0, flags | WER_TEX_VOLUME, SIDE, SIDE, SIDE, SIDE, SIDE, 0 };
    const int32_t level[] = { 1, 1, SIDE, SIDE, SIDE, BYTES };
    FILE *file = fopen(wallpaper_path(TEXT("materials/%s.tex", name)), "wb");
    assert_non_null(file);
    fwrite("TEXV0005\0TEXI0001", 1, 18, file);
    fwrite(header, 1, sizeof(header), file);
    fwrite("TEXB0001", 1, 9, file);
    fwrite(level, 1, sizeof(level), file);
    fwrite(noise_pixels(SIDE, SIDE * SIDE), 1, BYTES, file);
    fclose(file);
}

static void volumes_are_filtered_as_in_gl(void **state)
{
    (void)state;
    static const int flags[] = { WER_TEX_CLAMP, 0, WER_TEX_NEAREST };
    put_smooth_image("i", WIDTH, HEIGHT, WER_TEX_CLAMP);
    put_effect("e", NULL,
               FRAGMENT_INPUTS "uniform sampler3D g_Texture1; // {\"default\":\"volume\"}\n"
                               "void main() { vec3 at = texSample2D(g_Texture0, v_TexCoord).rgb * 1.7 - 0.33;"
                               "gl_FragColor = vec4(texSample3D(g_Texture1, at).rgb, 1); }");
    put_scene(WIDTH, HEIGHT, "",
              "{'image': 'models/i.json', 'origin': '100 60', 'effects': [{'file': 'effects/e.json'}]}");
    for (int i = 0; i < WER_COUNT(flags); i++) {
        put_volume("volume", flags[i]);
        compare_with_gl(TEXT("flags %d", flags[i]), 0.5, 2);
    }
}

// Seen from inside, a sphere's triangles tile the view, and many are clipped. A sample that two of them
// cover, or none, would show as a brighter or a darker pixel.
static void neighbouring_triangles_share_no_sample_and_miss_none(void **state)
{
    (void)state;
    put_shader("m", MODEL_VERTEX(""),
               FRAGMENT_INPUTS "void main() { gl_FragColor = vec4(0.4, 0.4, 0.4, 1); }");
    put_material("m", "'shader': 'm', 'blending': 'additive', 'depthtest': 'disabled'");
    for (int fov = 20; fov < 180; fov += 50) {
        put_space("'eye': '0.1 0.2 0.3'", TEXT("'fov': %d, 'clearcolor': '0 0 0'", fov),
                  "{" PRIMITIVE("sphere", "m") ", 'scale': 9, 'angles': '1 2 3'}");
        struct shot shot = shoot_space(333, 211, 0);
        for (int i = 0; i < 333 * 211; i++)
            assert_int_equal(shot.picture.pixels[4 * i], 102);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(shaders_give_what_gl_does),
        TEST(shapes_cover_what_gl_does),
        TEST(a_pass_waits_for_the_rows_that_it_reads),
        TEST(sheets_dissolve_as_in_gl),
        TEST(meshes_are_drawn_as_gl_draws_them),
        TEST(shadows_fall_as_in_gl),
        TEST(every_target_format_holds_what_gl_does),
        TEST(volumes_are_filtered_as_in_gl),
        TEST(neighbouring_triangles_share_no_sample_and_miss_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// The painter against two independent references: GL, which draws the naive plan, and the C library.
#include "core/base/random.h"
#include "raster/cpu/painter.h"
#include "tests/support/particles.h"

#include <math.h>
#include <string.h>

enum { WIDTH = 200, HEIGHT = 120 };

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

// At the scene's own size the full plan has nothing to reduce, so only who draws it differs.
static void compare_with_gl(const char *what, double mad, int p99)
{
    struct wer_render_opts opts = still_options();
    opts.start = 0.7;
    opts.plan = WER_PLAN_FULL;
    struct shot painted = shoot_with(&opts);
    opts.plan = WER_PLAN_NAIVE;
    struct shot drawn = shoot_with(&opts);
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
        "for (int i = 0; i < 20; i++) { if (c.r > 0.8) break; c.rg += 0.03; }", // which it leaves to GL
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
        compare_with_gl(layers[i / 2], 0.25, 2);
    }
}

enum { OUT = WER_OPERANDS };

static void run_kernel(const struct wer_kernels *kernels, enum wer_op op, const void *data,
                       float bank[OUT + 1][WER_BATCH])
{
    struct wer_instruction instruction = { .out = { WER_BY_PIXEL, OUT * WER_BATCH }, .data = data };
    for (int i = 0; i < WER_OPERANDS; i++)
        instruction.in[i] = (struct wer_register){ WER_BY_PIXEL, i * WER_BATCH };
    kernels->operations[op](&instruction, (wer_banks){ [WER_BY_PIXEL] = bank[0] }, WER_ROWS);
}

static void functions_match_the_c_library(void **state)
{
    (void)state;
    const struct {
        enum wer_op op;
        double (*exact)(double), from, to;
    } cases[] = { { WER_OP_SIN, sin, -2000, 2000 },
                  { WER_OP_COS, cos, -9, 9 },
                  { WER_OP_EXP2, exp2, -30, 30 },
                  { WER_OP_LOG2, log2, 1e-3, 5 } };
    static float bank[OUT + 1][WER_BATCH];
    if (!wer_best_kernels())
        skip();
    for (int i = 0; i < WER_COUNT(cases); i++) {
        for (int n = 0; n < WER_BATCH; n++)
            bank[0][n] = (float)(cases[i].from + (cases[i].to - cases[i].from) * n / WER_BATCH);
        run_kernel(wer_best_kernels(), cases[i].op, NULL, bank);
        for (int n = 0; n < WER_BATCH; n++)
            ASSERT_NEAR(bank[OUT][n], cases[i].exact(bank[0][n]),
                        5e-7 * fmax(fabs(cases[i].exact(bank[0][n])), 1));
    }
}

// Coordinates that creep, so that texels are shuffled; or that leap, and are sometimes not numbers.
static void fill_operands(float bank[OUT + 1][WER_BATCH], uint64_t *stream, bool wild)
{
    for (int i = 0; i < WER_OPERANDS; i++) {
        float start = wer_random_unit(stream) * 2 - 0.5f,
              step = wer_random_unit(stream) * (i == 0 ? 0.02f : 0.002f);
        for (int n = 0; n < WER_BATCH; n++)
            bank[i][n] = !wild         ? start + step * (float)n
                         : n % 97 == i ? (n % 2 ? NAN : INFINITY)
                                       : wer_random_unit(stream) * 6 - 2;
    }
}

static struct wer_sampler random_sampler(int kind)
{
    struct wer_sampler sampler = { .level_count = kind & 1 ? 3 : 1,
                                   .nearest = kind & 2,
                                   .repeat = kind & 4,
                                   .halves = kind / 8 == 3,
                                   .texel_bytes = 1 << WER_MIN(kind / 8, 2) };
    for (int i = 0; i < sampler.level_count; i++) {
        uint8_t *pixels = noise_pixels(200, 60);
        for (int n = 0; sampler.halves && n < 200 * 60 * 2; n++)
            pixels[2 * n + 1] &= 0x3f;
        pixels = i ? sampler.levels[0].pixels + 100 * i : pixels;
        sampler.level_offsets[i] = 100 * i;
        sampler.levels[i] = (struct wer_level){ pixels,
                                                { 90 >> i, 50 >> i },
                                                (90 >> i) * (sampler.halves ? 8 : sampler.texel_bytes) };
    }
    return sampler;
}

static void every_width_gives_the_same_bits(void **state)
{
    (void)state;
    const struct wer_kernels *widths[] = { wer_avx2_kernels(), wer_avx512_kernels() };
    static float bank[OUT + 1][WER_BATCH], narrow[WER_BATCH];
    if (!widths[0] || !widths[1])
        skip();
    uint64_t stream = 1;
    for (int round = 0; round < 64; round++) {
        const struct wer_sampler sampler = random_sampler(round / 2);
        fill_operands(bank, &stream, round % 2);
        for (enum wer_op op = 0; op < WER_OP_CONSTANT; op++) {
            if (op == WER_OP_LOOK_UP)
                continue;
            run_kernel(widths[0], op, &sampler, bank);
            memcpy(narrow, bank[OUT], sizeof(narrow));
            run_kernel(widths[1], op, &sampler, bank);
            size_t bytes = op >= WER_OP_SAMPLE ? (size_t)sampler.texel_bytes : sizeof(float);
            for (int n = 0; n < WER_BATCH; n++)
                if (!wer_same_bytes(&narrow[n], &bank[OUT][n], bytes) &&
                    !(op < WER_OP_PACK_BYTES && isnan(narrow[n]) && isnan(bank[OUT][n])))
                    fail_msg("operation %d differs in round %d", op, round);
        }
    }
    for (int mode = 0; mode < 32; mode++) {
        uint32_t *pixels = (uint32_t *)noise_pixels(4, 50), results[2][2][50];
        for (int i = 0; mode >= 16 && i < 200; i++)
            pixels[i] &= 0x3bff3bff;
        for (int i = 0; i < 2; i++) {
            memcpy(results[i], pixels + 100, sizeof(results[i]));
            widths[i]->blend[mode / 16](&(struct wer_stroke){ { results[i][0], results[i][1] },
                                                              { pixels, pixels + 50 },
                                                              .count = 43 },
                                        mode % 4, mode / 4 % 4);
        }
        assert_memory_equal(results[0], results[1], sizeof(results[0]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(shaders_give_what_gl_does),
        TEST(shapes_cover_what_gl_does),
        TEST(functions_match_the_c_library),
        TEST(every_width_gives_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// The stand-ins for stock particle textures, against measurements of the originals.
#include "core/scene/texture.h"
#include "core/stock/stock_texture.h"
#include "tests/support/shot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RED, GREEN, BLUE, ALPHA };

struct layout {
    const char *name;
    int width, height, frames;
};

// One mean alpha over all frames, or several at even times from the first frame to the last.
static const struct {
    struct layout layout;
    int count;
    double means[5];
} originals[] = {
    { { "halo", 64, 64, 1 }, 1, { 0.152 } },
    { { "halo_2", 64, 64, 1 }, 1, { 0.076 } },
    { { "halo_3", 64, 64, 1 }, 1, { 0.07 } },
    { { "halo_4", 128, 128, 1 }, 1, { 0.04 } },
    { { "halo_5", 64, 64, 1 }, 1, { 0.342 } },
    { { "halo_6", 128, 128, 1 }, 1, { 0.464 } },
    { { "sharp_halo", 64, 64, 1 }, 1, { 0.685 } },
    { { "ring", 64, 64, 1 }, 1, { 0.172 } },
    { { "drop", 32, 128, 1 }, 1, { 0.188 } },
    { { "star", 64, 64, 1 }, 1, { 0.154 } },
    { { "sickle", 64, 64, 1 }, 1, { 0.071 } },
    { { "swirl_0", 256, 256, 1 }, 1, { 0.092 } },
    { { "beam/beam_0", 32, 4, 1 }, 1, { 0.441 } },
    { { "beam/beam_1", 32, 128, 1 }, 1, { 0.249 } },
    { { "beam/beam_2", 32, 128, 1 }, 1, { 0.117 } },
    { { "beam/beam_2_fade", 32, 128, 1 }, 1, { 0.063 } },
    { { "beam/beam_flower_0", 128, 512, 1 }, 1, { 0.182 } },
    { { "beam/hose_1", 128, 256, 1 }, 1, { 0.47 } },
    { { "beam/hose_2", 256, 1024, 1 }, 1, { 0.47 } },
    { { "beam/hose_3", 256, 256, 1 }, 1, { 0.18 } },
    { { "beam/hose_4", 256, 256, 1 }, 1, { 0.39 } },
    { { "beam/hose_4_bright", 256, 256, 1 }, 1, { 0.39 } },
    { { "light/flare_0", 256, 256, 1 }, 1, { 0.11 } },
    { { "light/flare_1", 256, 256, 1 }, 1, { 0.009 } },
    { { "light/flare_2", 256, 256, 1 }, 1, { 0.092 } },
    { { "light/light_shafts_0", 256, 512, 1 }, 1, { 0.107 } },
    { { "light/light_shafts_1", 256, 512, 1 }, 1, { 0.022 } },
    { { "light/light_shafts_2", 256, 256, 1 }, 1, { 0.073 } },
    { { "light/light_shafts_3", 128, 512, 1 }, 1, { 0.041 } },
    { { "light/light_shafts_4", 256, 256, 1 }, 1, { 0.087 } },
    { { "light/light_shafts_5", 256, 256, 1 }, 1, { 0.028 } },
    { { "light/light_shafts_6", 128, 512, 1 }, 1, { 0.084 } },
    { { "magic/glyph_0", 1024, 1024, 1 }, 1, { 0.155 } },
    { { "magic/glyph_1", 1024, 1024, 1 }, 1, { 0.16 } },
    { { "magic/glyph_2", 1024, 1024, 1 }, 1, { 0.1 } },
    { { "magic/glyph_3", 1024, 1024, 1 }, 1, { 0.11 } },
    { { "magic/glyph_4", 1024, 1024, 1 }, 1, { 0.036 } },
    { { "tech/tech_0", 256, 256, 1 }, 1, { 0.46 } },
    { { "tech/tech_1", 256, 256, 1 }, 1, { 0.055 } },
    { { "misc/arrow_0", 32, 64, 1 }, 1, { 0.45 } },
    { { "misc/star_0", 128, 128, 1 }, 1, { 0.36 } },
    { { "misc/lambda", 256, 256, 1 }, 1, { 0.33 } },
    { { "fog/fog1", 128, 128, 64 }, 1, { 0.05 } },
    { { "fog/fog2", 128, 128, 64 }, 1, { 0.169 } },
    { { "fog/fog3", 128, 128, 64 }, 5, { 0, 0.013, 0.027, 0.016, 0 } },
    { { "smoke/smoke1", 128, 128, 64 }, 1, { 0.01 } },
    { { "smoke/smoke2", 128, 128, 64 }, 1, { 0.458 } },
    { { "smoke/smoke2light", 64, 64, 64 }, 1, { 0.458 } },
    { { "smoke/smoke3", 128, 128, 64 }, 5, { 0.001, 0.004, 0.006, 0, 0 } },
    { { "fire/fire1", 128, 128, 64 }, 5, { 0, 0.02, 0.028, 0.006, 0 } },
    { { "fire/fire2", 128, 128, 32 }, 5, { 0.004, 0.086, 0.082, 0.013, 0 } },
    { { "fire/fire3", 64, 128, 128 }, 5, { 0, 0.072, 0.01, 0, 0 } },
    { { "explosion/explosion1", 85, 73, 72 }, 5, { 0.02, 0.41, 0.36, 0.07, 0 } },
    { { "debris/debris1", 128, 128, 8 }, 1, { 0.04 } },
    { { "lightning/lightning1", 128, 64, 64 }, 1, { 0.005 } },
    { { "lightning/lightning2", 256, 64, 32 }, 1, { 0.011 } },
    { { "lightning/lightning3", 205, 102, 50 }, 1, { 0.01 } },
    { { "nature/leaves1", 85, 102, 30 }, 1, { 0.24 } },
    { { "nature/leaves2", 85, 102, 30 }, 1, { 0.13 } },
    { { "nature/leaves3", 85, 102, 30 }, 1, { 0.24 } },
    { { "nature/leaves4", 85, 102, 30 }, 1, { 0.25 } },
    { { "nature/leaves5", 85, 51, 30 }, 1, { 0.25 } },
    { { "nature/leaves6", 85, 51, 30 }, 1, { 0.33 } },
    { { "nature/leaves7", 85, 102, 30 }, 1, { 0.28 } },
    { { "nature/leaves8", 85, 102, 30 }, 1, { 0.21 } },
    { { "nature/leaves9", 85, 102, 30 }, 1, { 0.21 } },
    { { "nature/leaves10", 85, 51, 30 }, 1, { 0.3 } },
    { { "nature/rosepetals", 102, 128, 5 }, 1, { 0.342 } },
    { { "nature/snow", 128, 128, 4 }, 1, { 0.162 } },
    { { "nature/rain1", 512, 512, 4 }, 1, { 0.006 } },
    { { "nature/waterplants1", 128, 128, 64 }, 1, { 0.14 } },
    { { "bubbles/bubble1", 85, 102, 30 }, 1, { 0.181 } },
    { { "bubbles/bubble2", 102, 85, 30 }, 1, { 0.39 } },
    { { "animals/fish1", 256, 256, 16 }, 1, { 0.167 } },
    { { "shape/confetti_sheet", 128, 128, 16 }, 1, { 0.186 } },
    { { "shape/electricity_sheet", 128, 128, 8 }, 1, { 0.078 } },
    { { "shape/sparks_sheet", 128, 128, 4 }, 4, { 0.16, 0.08, 0.02, 0 } },
    { { "shape/sparks_thick_sheet", 128, 128, 4 }, 4, { 0.21, 0.09, 0.03, 0.005 } },
    { { "shape/star_4_thick_glow", 128, 128, 1 }, 1, { 0.06 } },
    { { "shape/square_inner", 256, 256, 1 }, 1, { 0.34 } },
    { { "shape/strings", 500, 500, 1 }, 1, { 0.04 } },
    { { "water/rain_drops_sheet", 64, 64, 16 }, 1, { 0.138 } },
    { { "water/ripple_single", 32, 32, 14 }, 1, { 0.072 } },
    { { "water/ripple_group", 64, 64, 16 }, 1, { 0.062 } },
    { { "water/small_splash", 128, 128, 4 }, 1, { 0.162 } },
    { { "water/shower_stream_0", 256, 256, 1 }, 1, { 0.016 } },
    { { "water/sprinkles_0", 256, 256, 1 }, 1, { 0.011 } },
    { { "water/splash_2", 128, 128, 1 }, 1, { 0.05 } },
    { { "water/splash_3", 256, 256, 1 }, 1, { 0.1 } },
    { { "water/splash_4", 128, 128, 1 }, 1, { 0.17 } },
    { { "water/splash_5", 128, 256, 1 }, 1, { 0.26 } },
    { { "water/splash_6", 256, 256, 1 }, 1, { 0.31 } },
    { { "water/splash_7", 256, 256, 1 }, 1, { 0.3 } },
    { { "water/splash_8", 256, 256, 1 }, 1, { 0.12 } },
    { { "shape/circle_outline", 512, 512, 1 }, 1, { 0.05 } },
    { { "shape/circle_outline_2", 512, 512, 1 }, 1, { 0.08 } },
    { { "shape/circle_outline_glow", 512, 512, 1 }, 1, { 0.07 } },
    { { "shape/circle_halo", 512, 512, 1 }, 1, { 0.014 } },
    { { "shape/circle_halo_mid", 512, 512, 1 }, 1, { 0.095 } },
    { { "shape/circle_invert", 512, 512, 1 }, 1, { 0.155 } },
    { { "shape/circle_aura", 512, 512, 1 }, 1, { 0.11 } },
    { { "shape/circle_flame", 512, 512, 1 }, 1, { 0.12 } },
    { { "shape/circle_ripple", 512, 512, 1 }, 1, { 0.12 } },
    { { "shape/circle_wind", 512, 512, 1 }, 1, { 0.33 } },
    { { "shape/circle_wind_line", 512, 512, 1 }, 1, { 0.014 } },
    { { "shape/star_4", 512, 512, 1 }, 1, { 0.013 } },
    { { "shape/star_4_glow", 512, 512, 1 }, 1, { 0.06 } },
    { { "shape/star_4_thick", 512, 512, 1 }, 1, { 0.09 } },
    { { "shape/star_8", 512, 512, 1 }, 1, { 0.036 } },
    { { "shape/star_16", 512, 512, 1 }, 1, { 0.08 } },
    { { "shape/star_diamond", 512, 512, 1 }, 1, { 0.035 } },
    { { "shape/star_diamond_glow", 512, 512, 1 }, 1, { 0.044 } },
    { { "shape/star_thick_glow", 512, 512, 1 }, 1, { 0.19 } },
    { { "shape/diamond_glow", 512, 512, 1 }, 1, { 0.3 } },
    { { "shape/triangle_glow", 512, 512, 1 }, 1, { 0.17 } },
    { { "shape/triangle_inner", 512, 512, 1 }, 1, { 0.13 } },
    { { "shape/crescent", 512, 512, 1 }, 1, { 0.11 } },
    { { "shape/crescent_mid", 512, 512, 1 }, 1, { 0.08 } },
    { { "shape/arrow_sharp", 512, 512, 1 }, 1, { 0.03 } },
    { { "shape/glass", 512, 512, 1 }, 1, { 0.2 } },
    { { "shape/glass_shine", 512, 512, 1 }, 1, { 0.2 } },
    { { "shape/embers_group", 512, 512, 1 }, 1, { 0.02 } },
    { { "shape/impact", 512, 512, 1 }, 1, { 0.08 } },
    { { "shape/shockwave", 512, 512, 1 }, 1, { 0.02 } },
    { { "shape/shockwave_mid", 512, 512, 1 }, 1, { 0.07 } },
    { { "shape/shockwave_center", 512, 512, 1 }, 1, { 0.135 } },
    { { "shape/shockwave_fill", 512, 512, 1 }, 1, { 0.36 } },
};

static struct wer_texture make(const char *name)
{
    struct wer_texture texture = { 0 };
    struct wer_error err;
    bool approximate = false;
    if (!wer_stock_texture_make(&test_arena, TEXT("particle/%s", name), &texture, &approximate, &err))
        fail_msg("%s: %s", name, err.message);
    assert_true(approximate && texture.wants_mips && texture.pages.count == 1);
    assert_string_equal(texture.name, TEXT("particle/%s", name));
    return texture;
}

static struct wer_texture make_with_layout(struct layout want)
{
    struct wer_texture t = make(want.name);
    if (t.picture_size[0] != want.width || t.picture_size[1] != want.height ||
        WER_MAX(t.frames.count, 1) != want.frames)
        fail_msg("%s has %d frames of %dx%d", want.name, t.frames.count, t.picture_size[0],
                 t.picture_size[1]);
    assert_int_equal((t.flags & WER_TEX_SHEET) != 0, want.frames > 1);
    assert_int_equal(t.image_size[0] * t.image_size[1], want.width * want.height * want.frames);
    int columns = t.image_size[0] / want.width;
    for (int i = 0; i < t.frames.count; i++) {
        assert_int_equal(t.frames.items[i].origin[0], i % columns * want.width);
        assert_int_equal((int)t.frames.items[i].origin[1] / want.height, i / columns);
    }
    return t;
}

static const uint8_t *texel(const struct wer_texture *t, int frame, int x, int y)
{
    const float *origin = t->frames.count ? t->frames.items[frame].origin : (const float[]){ 0, 0 };
    return wer_tex_top_level(t, 0)->data.data +
           ((y + (int)origin[1]) * t->image_size[0] + x + (int)origin[0]) * 4;
}

// Over `count` frames, in 0..1.
static double mean_of(const struct wer_texture *t, int channel, int first, int count)
{
    double sum = 0;
    for (int frame = first; frame < first + count; frame++)
        for (int y = 0; y < t->picture_size[1]; y++)
            for (int x = 0; x < t->picture_size[0]; x++)
                sum += texel(t, frame, x, y)[channel];
    return sum / (255.0 * count * t->picture_size[0] * t->picture_size[1]);
}

// Filtered, at a place in -1..1 of the first frame.
static double level_at(const struct wer_texture *t, int channel, double u, double v)
{
    double x = (u + 1) / 2 * t->picture_size[0] - 0.5, y = (v + 1) / 2 * t->picture_size[1] - 0.5, sum = 0;
    for (int row = (int)floor(y); row <= (int)floor(y) + 1; row++)
        for (int column = (int)floor(x); column <= (int)floor(x) + 1; column++)
            sum += (1 - fabs(x - column)) * (1 - fabs(y - row)) *
                   texel(t, 0, WER_CLAMP(column, 0, t->picture_size[0] - 1),
                         WER_CLAMP(row, 0, t->picture_size[1] - 1))[channel];
    return sum;
}

static void check_near(const char *name, double value, double expected, double tolerance)
{
    if (!(fabs(value - expected) <= tolerance))
        fail_msg("%s gives %g, not %g", name, value, expected);
}

static void pictures_have_the_measured_size_and_mean_alpha(void **state)
{
    (void)state;
    for (int i = 0; i < WER_COUNT(originals); i++) {
        struct wer_texture t = make_with_layout(originals[i].layout);
        int frames = originals[i].layout.frames, last = originals[i].count - 1;
        for (int n = 0; n <= last; n++) {
            double mean = last ? mean_of(&t, ALPHA, (int)lround((frames - 1.0) * n / last), 1)
                               : mean_of(&t, ALPHA, 0, frames);
            check_near(t.name, mean, originals[i].means[n], fmax(0.1 * originals[i].means[n], 1e-4));
        }
    }
}

static void roughly_measured_pictures_are_in_range(void **state)
{
    (void)state;
    const struct {
        struct layout layout;
        double low, high;
    } cases[] = { { { "water/splash_0", 128, 128, 64 }, 0.04, 0.1 },
                  { { "water/splash_1", 128, 128, 64 }, 0.04, 0.1 },
                  { { "water/splash_9", 128, 128, 4 }, 0.04, 0.1 },
                  { { "water/splash_10", 128, 128, 3 }, 0.04, 0.1 },
                  { { "shape/diamond_invert", 512, 512, 1 }, 0.115, 0.165 },
                  { { "shape/square_invert", 512, 512, 1 }, 0.115, 0.165 },
                  { { "shape/triangle_invert", 512, 512, 1 }, 0.115, 0.165 } };
    for (int i = 0; i < WER_COUNT(cases); i++) {
        struct wer_texture t = make_with_layout(cases[i].layout);
        ASSERT_BETWEEN(mean_of(&t, ALPHA, 0, cases[i].layout.frames), cases[i].low, cases[i].high);
    }
}

static void opaque_pictures_have_the_measured_level(void **state)
{
    (void)state;
    const struct {
        struct layout layout;
        double level;
    } cases[] = { { { "smoke/smoke4", 128, 128, 32 }, 5 },
                  { { "bubbles/bubble3", 128, 128, 64 }, 3 },
                  { { "animals/jellyfish1", 171, 171, 36 }, 7 },
                  { { "misc/energyball", 64, 64, 64 }, 19 },
                  { { "misc/wave", 64, 64, 24 }, 4 } };
    for (int i = 0; i < WER_COUNT(cases); i++) {
        struct wer_texture t = make_with_layout(cases[i].layout);
        check_near(t.name, mean_of(&t, ALPHA, 0, t.frames.count), 1, 0);
        check_near(t.name, 255 * mean_of(&t, GREEN, 0, t.frames.count), cases[i].level, 0.1 * cases[i].level);
    }
    struct wer_texture dot = make_with_layout((struct layout){ "chromaticdot", 64, 64, 1 });
    const double greys[] = { 178, 162, 139, 111, 82, 53, 27, 7, 0 };
    for (int i = 0; i < WER_COUNT(greys); i++)
        check_near(dot.name, level_at(&dot, GREEN, i / 8.0, 0), greys[i], 3);
    assert_true(level_at(&dot, RED, -0.5, 0) > level_at(&dot, BLUE, -0.5, 0));
}

static void profiles_follow_the_measurements(void **state)
{
    (void)state;
    const struct {
        const char *name;
        bool downwards; // from top to bottom, and not from the middle to the right
        double levels[11];
    } cases[] = {
        { "halo", false, { 235, 226, 202, 167, 124, 69, 38, 18, 8, 3, 1 } },
        { "halo_2", false, { 255, 216, 91, 66, 50, 30, 18, 10, 5, 3, 2 } },
        { "halo_3", false, { 255, 255, 99, 37, 9, 8, 19, 24, 16, 3, 0 } },
        { "halo_4", false, { 225, 60, 41, 33, 26, 18, 12, 7, 4, 2, 1 } },
        { "halo_5", false, { 0, 10, 36, 71, 107, 159, 194, 214, 142, 24, 0 } },
        { "halo_6", false, { 255, 255, 255, 255, 255, 255, 250, 201, 76, 18, 0 } },
        { "beam/beam_0", false, { 245, 231, 197, 177, 137, 96, 77, 43, 30, 0, 0 } },
        { "beam/beam_1", true, { 0, 43, 103, 174, 230, 245, 231, 174, 102, 43, 0 } },
        { "beam/beam_2_fade", true, { 0, 21, 61, 135, 219, 255, 219, 135, 61, 21, 0 } },
        { "drop", true, { 2, 187, 254, 243, 207, 164, 125, 70, 30, 5, 1 } },
        { "light/light_shafts_0", true, { 0, 186, 186, 146, 108, 71, 46, 28, 17, 8, 0 } },
    };
    for (int i = 0; i < WER_COUNT(cases); i++) {
        struct wer_texture t = make(cases[i].name);
        for (int n = 0; n <= 10; n++) {
            double level =
                cases[i].downwards ? level_at(&t, ALPHA, 0, n / 5.0 - 1) : level_at(&t, ALPHA, n / 10.0, 0);
            check_near(t.name, level, cases[i].levels[n], 4 + 0.1 * cases[i].levels[n]);
        }
        assert_memory_equal(texel(&t, 0, 0, 0), ((uint8_t[]){ 255, 255, 255, 0 }), 4);
    }
}

static double frame_difference(const struct wer_texture *t, int a, int b)
{
    double sum = 0;
    for (int y = 0; y < t->picture_size[1]; y++)
        for (int x = 0; x < t->picture_size[0]; x++)
            sum += abs(texel(t, a, x, y)[ALPHA] - texel(t, b, x, y)[ALPHA]);
    return sum;
}

struct statistics {
    double detail;     // the change in alpha over four pixels, as a share of all alpha
    double brightness; // the mean alpha, weighted by itself
    double coverage;   // the share of pixels with an alpha above 2
    int edge;          // the greatest alpha in the outermost pixels
    bool plain;        // all texels have one colour
};

static struct statistics statistics_of(const struct wer_texture *t)
{
    const int width = t->picture_size[0], height = t->picture_size[1], frames = WER_MAX(t->frames.count, 1);
    struct statistics s = { .plain = true };
    double sum = 0;
    for (int i = 0; i < frames * width * height; i++) {
        int x = i % width, y = i / width % height, frame = i / (width * height);
        const uint8_t *here = texel(t, frame, x, y);
        sum += here[ALPHA];
        s.brightness += here[ALPHA] * here[ALPHA];
        s.coverage += here[ALPHA] > 2;
        if (x >= 4)
            s.detail += abs(here[ALPHA] - texel(t, frame, x - 4, y)[ALPHA]) / 2.0;
        if (y >= 4)
            s.detail += abs(here[ALPHA] - texel(t, frame, x, y - 4)[ALPHA]) / 2.0;
        if (x == 0 || y == 0 || x == width - 1 || y == height - 1)
            s.edge = WER_MAX(s.edge, here[ALPHA]);
        s.plain &= memcmp(here, texel(t, 0, 0, 0), 3) == 0;
    }
    s.detail /= sum;
    s.brightness /= sum;
    s.coverage /= frames * width * height;
    return s;
}

// One colour and clear edges also let the painter take its fastest path.
static void wisps_and_rays_have_the_measured_detail_brightness_and_coverage(void **state)
{
    (void)state;
    const struct {
        const char *name;
        double detail, brightness, coverage;
    } cases[] = {
        { "fog/fog1", 0.64, 71, 0.39 },
        { "fog/fog2", 0.56, 193, 0.3 },
        { "fog/fog3", 0.75, 41, 0.14 },
        { "fire/fire1", 0.69, 65, 0.09 },
        { "fire/fire2", 0.57, 90, 0.23 },
        { "fire/fire3", 0.73, 118, 0.07 },
        { "light/flare_1", 0.84, 76, 0.11 },
        { "light/light_shafts_4", 0.33, 77, 0.5 },
        { "light/light_shafts_5", 0.68, 80, 0.19 },
        { "lightning/lightning2", 1.36, 198, 0.02 },
        { "water/splash_1", 1.25, 212, 0.08 },
    };
    for (int i = 0; i < WER_COUNT(cases); i++) {
        struct wer_texture t = make(cases[i].name);
        struct statistics s = statistics_of(&t);
        check_near(t.name, s.detail, cases[i].detail, 0.4 * cases[i].detail);
        check_near(t.name, s.brightness, cases[i].brightness, 0.3 * cases[i].brightness);
        check_near(t.name, s.coverage, cases[i].coverage, 0.35 * cases[i].coverage);
        check_near(t.name, s.edge, 0, 1);
        assert_true(s.plain);
    }
}

static void loops_have_no_jump(void **state)
{
    (void)state;
    const char *const names[] = { "fog/fog1", "fog/fog2", "smoke/smoke1", "smoke/smoke2", "nature/leaves1" };
    for (int i = 0; i < WER_COUNT(names); i++) {
        struct wer_texture t = make(names[i]);
        double largest = 0;
        for (int frame = 1; frame < t.frames.count; frame++)
            largest = fmax(largest, frame_difference(&t, frame - 1, frame));
        ASSERT_BETWEEN(largest, 1, 0.7 * frame_difference(&t, 0, t.frames.count / 4));
        ASSERT_BETWEEN(frame_difference(&t, t.frames.count - 1, 0), 1, 1.1 * largest);
    }
}

static void normal_maps_point_the_measured_way(void **state)
{
    (void)state;
    const struct {
        struct layout layout;
        double at[2], normal[2], mask;
    } cases[] = {
        { { "normal_pinch", 64, 64, 1 }, { 0.5, 0 }, { 0.93, 0 }, 169 },
        { { "normal_pinch", 64, 64, 1 }, { 0, 0.2 }, { 0, 0.8 }, 254 },
        { { "normal_pinch_rotate", 64, 64, 1 }, { 0.5, 0 }, { 0, 0.93 }, 169 },
        { { "halo_normal_sharp", 64, 64, 1 }, { -0.2, 0 }, { -0.9, 0 }, 254 },
        { { "halo_normal_blunt", 64, 64, 1 }, { 0, -0.4 }, { 0, -0.5 }, 231 },
        { { "sharp_halo_normal", 64, 64, 1 }, { 0.8, 0 }, { 0.8, 0 }, 255 },
        { { "normal_ring", 64, 64, 1 }, { 0.68, 0 }, { -0.95, 0 }, 157 },
        { { "normal_ring_rotate", 64, 64, 1 }, { 0.82, 0 }, { 0, 0.95 }, 157 },
        { { "normal_ring_smooth", 64, 64, 1 }, { 0.4, 0 }, { -0.46, 0 }, 132 },
        { { "normal_ring_smooth", 64, 64, 1 }, { 0, 0.8 }, { 0, 0.7 }, 69 },
        { { "normal_splash", 128, 128, 1 }, { 0, 0 }, { 0, 0 }, 255 },
        { { "normal_swirl", 256, 256, 1 }, { 0, 0 }, { 0, 0 }, 255 },
        { { "drop_normal", 32, 128, 1 }, { 0.2, -0.6 }, { -0.95, 0 }, 225 },
        { { "drop_normal_lighting", 32, 128, 1 }, { 0.2, -0.6 }, { 0.95, 0 }, 225 },
        { { "beam/hose_0_normal", 256, 256, 1 }, { 0.5, 0 }, { 0.5, 0 }, 255 },
    };
    for (int i = 0; i < WER_COUNT(cases); i++) {
        struct wer_texture t = make_with_layout(cases[i].layout);
        const double *at = cases[i].at;
        check_near(t.name, level_at(&t, ALPHA, at[0], at[1]) / 127.5 - 1, cases[i].normal[0], 0.08);
        check_near(t.name, level_at(&t, GREEN, at[0], at[1]) / 127.5 - 1, cases[i].normal[1], 0.08);
        check_near(t.name, level_at(&t, RED, at[0], at[1]), cases[i].mask, 20);
    }
}

static void other_normal_maps_follow_their_picture(void **state)
{
    (void)state;
    struct wer_texture picture = make("water/rain_drops_sheet");
    struct wer_texture normals =
        make_with_layout((struct layout){ "water/rain_drops_sheet_normal", 64, 64, 16 });
    check_near(normals.name, mean_of(&normals, RED, 5, 1), mean_of(&picture, ALPHA, 5, 1), 0);
    for (int x = 0; x < 32; x++)
        assert_true(texel(&normals, 0, x, 32)[ALPHA] <= 128 && texel(&normals, 0, 32, 63 - x)[GREEN] >= 128);
    make_with_layout((struct layout){ "beam/hose_1_normal", 128, 256, 1 });
    make_with_layout((struct layout){ "bubbles/bubble1normal", 85, 102, 30 });
    make_with_layout((struct layout){ "water/rain_drops_0", 32, 128, 8 });
    assert_int_equal(make_with_layout((struct layout){ "smoke/smoke2normal", 128, 128, 64 }).format,
                     WER_TEX_RG88);
}

static struct wer_texture make_plain(const char *name)
{
    struct wer_texture texture = { 0 };
    struct wer_error err;
    bool approximate = false;
    assert_true(wer_stock_texture_make(&test_arena, name, &texture, &approximate, &err));
    return texture;
}

static void gradients_follow_their_formulas(void **state)
{
    (void)state;
    const struct {
        const char *name;
        int x, colour[4];
        double tolerance;
    } cases[] = {
        { "rainbow", 0, { 255, 0, 0, 255 }, 0 },
        { "rainbow", 21, { 0, 255, 0, 255 }, 0 },
        { "rainbow", 42, { 0, 0, 255, 255 }, 0 },
        { "swipe_wide", 21, { 170, 170, 170, 255 }, 0 },
        { "fire_3", 0, { 0, 0, 0, 255 }, 0 },
        // Black bodies at 5000 K and 7000 K in sRGB, from the CIE observer. Three wavelengths come within 6%.
        { "fire_3", 63, { 255, 228, 206, 255 }, 15 },
        { "ice", 63, { 245, 243, 255, 255 }, 15 },
    };
    for (int i = 0; i < WER_COUNT(cases); i++) {
        struct wer_texture t = make_plain(TEXT("gradient/gradient_%s", cases[i].name));
        for (int channel = RED; channel <= ALPHA; channel++)
            check_near(t.name, texel(&t, 0, cases[i].x, 1)[channel], cases[i].colour[channel],
                       cases[i].tolerance);
    }
}

static void the_noise_that_light_shafts_read_has_the_measured_mean(void **state)
{
    (void)state;
    struct wer_texture t = make_plain("util/noise");
    double sum = 0;
    for (int x = 0; x < 16; x++)
        sum += texel(&t, 0, x, 0)[RED] + texel(&t, 0, x, 255)[RED];
    check_near(t.name, sum / 32, 141, 7);
}

static void only_streams_tile(void **state)
{
    (void)state;
    assert_int_equal(make("beam/hose_3").flags, 0);
    assert_int_equal(make("beam/beam_1").flags, WER_TEX_CLAMP);
}

static void names_ignore_case_and_unknown_ones_get_the_halo(void **state)
{
    (void)state;
    struct wer_scene scene = { .diags.arena = &scene.arena };
    struct wer_texture texture = { 0 }, halo = make("HALO");
    struct wer_error err;
    bool approximate = false;
    assert_false(wer_stock_texture_make(&test_arena, "util/unheard_of", &texture, &approximate, &err));
    assert_int_equal(err.status, WER_E_MISSING);

    scene.wallpaper.files.arena = &scene.arena;
    const struct wer_texture *unknown = wer_texture_load(&scene, "Particle/unheard_of", &err);
    assert_non_null(unknown);
    assert_memory_equal(texel(unknown, 0, 0, 0), texel(&halo, 0, 0, 0), 64 * 64 * 4);
    assert_int_equal(count_diags(&scene.diags, WER_DIAG_TEXTURE_SKIPPED), 1);
    assert_non_null(strstr(scene.diags.list.items[0].message, "Particle/unheard_of"));
    wer_arena_free(&scene.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(pictures_have_the_measured_size_and_mean_alpha),
        TEST(roughly_measured_pictures_are_in_range),
        TEST(opaque_pictures_have_the_measured_level),
        TEST(profiles_follow_the_measurements),
        TEST(wisps_and_rays_have_the_measured_detail_brightness_and_coverage),
        TEST(loops_have_no_jump),
        TEST(normal_maps_point_the_measured_way),
        TEST(other_normal_maps_follow_their_picture),
        TEST(gradients_follow_their_formulas),
        TEST(the_noise_that_light_shafts_read_has_the_measured_mean),
        TEST(only_streams_tile),
        TEST(names_ignore_case_and_unknown_ones_get_the_halo),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

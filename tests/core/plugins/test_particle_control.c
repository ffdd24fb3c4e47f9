// What the rest of the scene does to a particle layer: hiding it, scripts, the cursor, and image emitters.
#include "core/plugins/particles.h"
#include "tests/support/running.h"

#define TWO_A_SECOND \
    "'emitter': [{'name': 'boxrandom', 'rate': 2}], 'initializer': [" FIXED("lifetimerandom", 100) "]"
#define LAYER "{'id': 1, 'particle': 'particles/p.json', 'origin': '50 50 0'"

// A field's wrapper, whose script has this body for update().
static const char *updated(const char *value, const char *body)
{
    return TEXT(
        "{'value': %s, %s}", value,
        script_of(TEXT("let done; export function update(value) { const t = engine.runtime; %s }", body)));
}

static struct wer_engine *start_cold(const char *members, const char *objects)
{
    put_particles("p", members);
    put_scene(100, 100, "", objects);
    struct wer_render_opts opts = still_options();
    opts.cold = true;
    return start_running_with(NULL, opts);
}

static const struct wer_store *store_of(const struct wer_engine *engine, int entity)
{
    struct wer_error err;
    const struct wer_drawable *drawable =
        wer_world_get(&engine->world, entity, wer_world_find(&engine->world, WER_DRAWABLE, &err));
    const struct wer_particle_layer *layer = drawable->state;
    return &layer->present->root->store;
}

static const struct wer_store *store_at(struct wer_engine *engine, double seconds)
{
    return store_of(run_until(engine, seconds), wer_entity_of_id(engine, 1));
}

static int passes_at(struct wer_engine *engine, double seconds)
{
    return run_until(engine, seconds)->frame.passes.count;
}

static void a_hidden_layer_is_cleared_and_starts_again_empty(void **state)
{
    (void)state;
    const char *blink = updated("true", "return t < 1.2 || t > 1.99");
    const char *scenes[] = { TEXT(LAYER ", 'visible': %s}", blink),
                             TEXT("{'id': 2, 'visible': %s}," LAYER ", 'parent': 2}", blink) };
    for (int i = 0; i < WER_COUNT(scenes); i++) {
        struct wer_engine *engine = start_cold(TWO_A_SECOND ", 'starttime': 19.99", scenes[i]);
        assert_int_equal(store_at(engine, 1.1)->count, 42);
        int with_none = passes_at(engine, 1.5);
        assert_int_equal(passes_at(engine, 2), with_none);
        assert_int_equal(store_at(engine, 5.2)->count, 6);
    }
}

static void only_a_new_layer_is_prewarmed(void **state)
{
    (void)state;
    const char *file = TWO_A_SECOND ", 'starttime': 19.99";
    struct wer_engine *engine =
        start_cold(file, TEXT(LAYER ", 'visible': %s}", updated("false", "return t > 1")));
    assert_int_equal(store_at(engine, 2.2)->count, 2);
    const char *maker = "if (t > 1) done ||= thisScene.createLayer({particle: 'particles/p.json'});";
    engine = run_until(start_cold(file, TEXT("{'id': 1, 'visible': %s}", updated("true", maker))), 2.2);
    assert_int_equal(store_of(engine, engine->world.entity_count - 1)->count, 42);
}

static struct shot shoot_loop_at(double start)
{
    struct wer_render_opts opts = still_options();
    opts.loop.seconds = 3;
    opts.start = start;
    return shoot_with(&opts);
}

static void a_loop_closes_although_its_layer_was_hidden(void **state)
{
    (void)state;
    put_particles("p", "'emitter': [{'name': 'boxrandom', 'rate': 90, 'distancemax': 40}], 'initializer': "
                       "[{'name': 'colorrandom'}," FIXED("sizerandom", 30) "]");
    put_material("white", "'shader': 'genericparticle', 'blending': 'translucent'");
    put_scene(100, 100, "", TEXT(LAYER ", 'visible': %s}", updated("true", "return t < 0.5 || t > 0.74")));
    struct shot first = shoot_loop_at(0), returned = shoot_loop_at(0.75), last = shoot_loop_at(3);
    assert_true(wer_sharpness(&first.picture) > 0 && wer_sharpness(&returned.picture) == 0);
    assert_memory_equal(first.picture.pixels, last.picture.pixels, 40000);
}

// It fills at once, so its particles die and are replaced in waves. Each adds one level to the same pixel.
static void a_loop_of_a_full_system_keeps_its_count(void **state)
{
    (void)state;
    put_material("white", "'shader': 'genericparticle', 'blending': 'additive'");
    put_json(
        "particles/p.json",
        "{'material': 'materials/white.json', 'maxcount': 150, 'starttime': 6, 'emitter': [{'name': "
        "'boxrandom', 'rate': 5000, 'distancemax': 0}], 'initializer': [{'name': 'lifetimerandom', 'min': 8, "
        "'max': 9}," FIXED("sizerandom", 20) "," FIXED("alpharandom", 0.004) "]}");
    put_scene(100, 100, "", LAYER "}");
    const struct shot plain = shoot(), looped = shoot_loop_at(0);
    ASSERT_PIXEL(&plain, 50, 50, 150, 150, 150);
    ASSERT_PIXEL(&looped, 50, 50, 150, 150, 150);
}

// Each is red, and later blue. The third takes the slot of the first, and so lies under the second.
static void old_and_new_take_turns_on_top(void **state)
{
    (void)state;
    put_particles(
        "p", "'emitter': [{'name': 'boxrandom', 'rate': 1, 'distancemax': 0}], 'initializer': [{'name': "
             "'lifetimerandom', 'min': 1.5, 'max': 1.5}, {'name': 'sizerandom', 'min': 40}], 'operator': "
             "[{'name': 'colorchange', 'starttime': 0.5, 'endtime': 0.5, 'startvalue': '1 0 0', "
             "'endvalue': '0 0 1'}]");
    put_material("white", "'shader': 'genericparticle', 'blending': 'translucent'");
    put_scene(100, 100, "", LAYER "}");
    struct wer_render_opts opts = still_options();
    opts.cold = true;
    for (int second = 2; second <= 5; second++) {
        opts.start = second + 0.2;
        struct shot shot = shoot_with(&opts);
        ASSERT_PIXEL(&shot, 50, 50, second % 2 ? 0 : 255, 0, second % 2 ? 255 : 0);
    }
}

static void particles_that_a_script_emits_are_a_debt(void **state)
{
    (void)state;
    const char *emit = "if (!done) thisLayer.emitParticles(10); done = true;";
    struct wer_engine *engine =
        start_cold(TWO_A_SECOND, TEXT(LAYER ", 'visible': %s}", updated("true", emit)));
    assert_int_equal(store_at(engine, 3.2)->count, 10);
    assert_int_equal(store_at(engine, 6.2)->count, 12);

    emit = "if (!done) { thisLayer.pause(); thisLayer.emitParticles(10); } done = true; if (t > 1) "
           "thisLayer.play();";
    engine = start_cold(TWO_A_SECOND, TEXT(LAYER ", 'visible': %s}", updated("true", emit)));
    assert_int_equal(store_at(engine, 3.2)->count, 14); // a paused emitter owes nothing

    emit = "if (t > 2 && !done) { done = true; thisLayer.emitParticles(10); } return t < 1 || t > 2;";
    engine = start_cold(TWO_A_SECOND, TEXT(LAYER ", 'visible': %s}", updated("true", emit)));
    assert_int_equal(store_at(engine, 2.2)->count, 10); // in the very step that shows it
}

static double drift(const char *overrides, const char *script)
{
    struct wer_engine *engine = start_cold(
        BURST(1) ", 'starttime': 0.01, 'operator': [{'name': 'movement'}], 'initializer': [" FIXED(
            "lifetimerandom", 100) "," FIXED_VECTOR("velocityrandom", "100 0 0") "]",
        TEXT(LAYER ", 'instanceoverride': {%s}, 'visible': %s}", overrides, updated("true", script)));
    float before = wer_channel(store_at(engine, 2), WER_POSITION)[0];
    return wer_channel(store_at(engine, 4), WER_POSITION)[0] - before;
}

static void a_rate_of_0_from_a_script_freezes(void **state)
{
    (void)state;
    ASSERT_NEAR(drift("", "if (t > 1) thisLayer.instance.rate = 0;"), 0, 0);
    ASSERT_NEAR(drift("", "thisLayer.instance.rate = 0.001;"), 0.2, 1e-2);
    ASSERT_NEAR(drift("'rate': 0", ""), 2, 1e-2);
    ASSERT_NEAR(drift("", "if (!done) thisLayer.instance.rate = 0; done = true; if (t > 1) "
                          "thisLayer.instance.alpha = 0.5;"),
                2, 1e-2);
}

static void the_cursor_pushes_once_it_has_been_moved(void **state)
{
    (void)state;
    struct wer_error err;
    struct wer_engine *engine =
        start_cold(BURST(1) ", 'controlpoint': [{'offset': '10 0 0'}, {'flags': 1}], 'operator': [{'name': "
                            "'controlpointattract', 'controlpoint': 1, 'scale': -60, 'threshold': 1e9}]",
                   LAYER "}");
    ASSERT_VECTOR(wer_store_get(store_at(engine, 0.2), WER_VELOCITY, 0), 0, 0, 0);
    assert_true(wer_move_cursor(engine, 0.25f, 0.5f, false, &err));
    ASSERT_VECTOR(wer_store_get(store_at(engine, 0.7), WER_VELOCITY, 0), 30, 0, 0);
}

#define FROM_IMAGE                                                         \
    "{'id': 1, 'particle': 'particles/p.json', 'dependencies': [{'type': " \
    "'emitterimage', 'index': 0, 'id': 3}]}, {'id': 3, 'visible': false"

// Its right half is green, and makes one site, 2 to the right of its centre.
static void put_half_image(void)
{
    uint8_t pixels[4][8][4] = { 0 };
    for (int i = 0; i < 16; i++)
        pixels[i / 4][4 + i % 4][1] = pixels[i / 4][4 + i % 4][3] = 255;
    put_image("i", 8, 4, &pixels[0][0][0]);
}

static void an_image_emitter_follows_its_layer(void **state)
{
    (void)state;
    put_half_image();
    struct wer_engine *engine =
        start_cold("'starttime': 5, 'emitter': [{'name': 'layerimage', 'rate': 60, 'flags': 327680, "
                   "'speedmin': 0.5, 'speedmax': 0.5}]",
                   TEXT(FROM_IMAGE ", 'image': 'models/i.json', 'scale': 10, 'origin': %s}",
                        updated("'0 50 0'", "return new Vec3(60 * t, 50, 0)")));
    assert_int_equal(store_at(engine, 0)->count, 0); // nothing during prewarm
    const struct wer_store *store = store_at(engine, 0.5);
    assert_int_equal(store->count, 30);
    ASSERT_VECTOR(wer_store_get(store, WER_POSITION, 29), 29 + 20, 50, 0); // where the last step left it
    ASSERT_VECTOR(wer_store_get(store, WER_VELOCITY, 29), 30, 0, 0);
    ASSERT_VECTOR(wer_store_get(store, WER_COLOUR, 29), 0, 1, 0);
    assert_string_equal(left_out_of(engine), "");
}

static double width_of(const struct wer_store *store)
{
    struct spread spread = spread_of(&(struct rig){ .store = store }, WER_POSITION);
    ASSERT_NEAR(spread.mean, 500, 10);
    return spread.most - spread.least;
}

static void an_image_emitter_traces_a_text_or_a_solid(void **state)
{
    (void)state;
    const char *file = "'emitter': [{'name': 'layerimage', 'rate': 6000}]";
    struct wer_engine *engine =
        start_cold(file, FROM_IMAGE ", " SOLID ", 'size': '40 8', 'origin': '500 0', 'color': '1 0 0'}");
    ASSERT_NEAR(width_of(store_at(engine, 0.1)), 36, 1e-3);
    ASSERT_VECTOR(wer_store_get(store_at(engine, 0.1), WER_COLOUR, 0), 1, 0, 0);

    engine = start_cold(file, TEXT(FROM_IMAGE ", 'origin': '500 0', 'pointsize': 24, 'text': %s}",
                                   updated("'H'", "return t < 1 ? 'H' : 'HHHH'")));
    double one = width_of(store_at(engine, 0.9));
    ASSERT_BETWEEN(one, 40, 80); // of an em of 100
    ASSERT_BETWEEN(width_of(store_at(engine, 2.5)), 4 * one, 6 * one);
}

// Keeps the left quarter of a layer in the first half second, and then the right one, in blue.
#define QUARTER                                                                               \
    FRAGMENT_INPUTS "void main() { float x = g_Time < 0.5 ? v_TexCoord.x : 1 - v_TexCoord.x;" \
                    " gl_FragColor = vec4(0, 0, 1, x < 0.25); }"

// Fills the 5 by 5 pixels about each site of a hidden layer in the middle of the scene.
static struct shot shoot_sites(int flags, const char *dependency, const char *layer, enum wer_backend backend)
{
    const char *emitter = TEXT("{'name': 'layerimage', 'rate': 6000, 'flags': %d}", flags);
    const char *initializers = FIXED("lifetimerandom", 0.3) "," FIXED("sizerandom", 10);
    put_particles("p", TEXT("'emitter': [%s], 'initializer': [%s]", emitter, initializers));
    put_scene(100, 100, "'clearcolor': '0 0 0'",
              TEXT("{'id': 1, 'particle': 'particles/p.json',"
                   " 'dependencies': [{'type': 'emitterimage', 'id': 3%s}]},"
                   "{'id': 3, 'visible': false, 'origin': '50 50', %s}",
                   dependency, layer));
    struct wer_render_opts opts = still_options();
    opts.start = 1.5;
    opts.backend = backend;
    return shoot_with(&opts);
}

static void an_image_emitter_sees_effects(void **state)
{
    (void)state;
    const char *bar = SOLID ", 'size': '80 8', 'effects': [{'file': 'effects/quarter.json'}]";
    put_effect("quarter", NULL, QUARTER);
    const enum wer_backend backends[] = { WER_BACKEND_CPU, WER_BACKEND_EGL };
    for (int i = 0; i < WER_COUNT(backends); i++) {
        struct shot once = shoot_sites(0, "", bar, backends[i]);
        ASSERT_BOX(&once, 10, 46, 29, 53);
        struct shot each_second = shoot_sites(0x20000, "", bar, backends[i]);
        ASSERT_BOX(&each_second, 70, 46, 89, 53);
        struct shot coloured = shoot_sites(0x10000, "", bar, backends[i]);
        ASSERT_PIXEL(&coloured, 20, 48, 0, 0, 255);
    }
}

static void an_image_emitter_has_a_mask(void **state)
{
    (void)state;
    const uint8_t top_half[] = { 255, 0, 0, 255, 0, 0, 0, 255 };
    put_tex(
        "m",
        &(struct tex){
            .container = 2, .flags = WER_TEX_CLAMP, .width = 1, .height = 2, .pages = { { top_half, 8 } } });
    struct shot shot = shoot_sites(0, ", 'mask': 'm'", SOLID ", 'size': '16 40'", WER_BACKEND_AUTO);
    ASSERT_BOX(&shot, 42, 30, 57, 49);
}

static void a_text_with_effects_is_drawn_again_for_new_words(void **state)
{
    (void)state;
    put_effect("none", NULL, DO_NOTHING);
    const char *text = TEXT("'pointsize': 24, 'text': %s, 'effects': [{'file': 'effects/none.json'}]",
                            updated("''", "return t < 1 ? '' : 'H'"));
    struct shot shot = shoot_sites(0, "", text, WER_BACKEND_AUTO);
    // Arial's H has its stems at 0.13 and 0.59 em, and is centred from the pen's start to 0.64 em.
    ASSERT_PIXEL(&shot, 18 + 13, 80, 255, 255, 255);
    ASSERT_PIXEL(&shot, 18 + 36, 80, 0, 0, 0);
    ASSERT_PIXEL(&shot, 18 + 59, 80, 255, 255, 255);
}

static void an_image_emitter_with_no_picture_is_named(void **state)
{
    (void)state;
    struct wer_engine *engine = start_cold("'emitter': [{'name': 'layerimage'}]", FROM_IMAGE "}");
    assert_int_equal(store_at(engine, 1)->count, 0);
    ASSERT_CONTAINS(left_out_of(engine), "no image or text");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_hidden_layer_is_cleared_and_starts_again_empty),
        TEST(only_a_new_layer_is_prewarmed),
        TEST(a_loop_closes_although_its_layer_was_hidden),
        TEST(a_loop_of_a_full_system_keeps_its_count),
        TEST(old_and_new_take_turns_on_top),
        TEST(particles_that_a_script_emits_are_a_debt),
        TEST(a_rate_of_0_from_a_script_freezes),
        TEST(the_cursor_pushes_once_it_has_been_moved),
        TEST(an_image_emitter_follows_its_layer),
        TEST(an_image_emitter_traces_a_text_or_a_solid),
        TEST(an_image_emitter_sees_effects),
        TEST(an_image_emitter_has_a_mask),
        TEST(a_text_with_effects_is_drawn_again_for_new_words),
        TEST(an_image_emitter_with_no_picture_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

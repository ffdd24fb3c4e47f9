// Emitters and initializers, against their formulas and distributions.
#include "tests/support/particles.h"

static struct rig *emit(const char *emitter, const char *initializers)
{
    return run_particles(
        start_particles(TEXT("'emitter': [{%s, 'rate': 0, 'instantaneous': 20000}], 'initializer': [%s]",
                             emitter, initializers),
                        ""),
        1);
}

static struct rig *initialize(const char *initializers)
{
    return emit("'name': 'boxrandom', 'distancemax': 0", initializers);
}

#define ASSERT_SPREAD(rig, channel, low, high, average)           \
    do {                                                          \
        struct spread spread = spread_of(rig, channel);           \
        double slack = ((high) - (low)) * 0.02 + 1e-4;            \
        ASSERT_BETWEEN(spread.least, (low)-1e-3, (low) + slack);  \
        ASSERT_BETWEEN(spread.most, (high)-slack, (high) + 1e-3); \
        ASSERT_NEAR(spread.mean, average, slack / 2);             \
    } while (0)

static void a_sphere_is_a_ball_seen_from_the_front(void **state)
{
    (void)state;
    struct rig *rig = emit("'name': 'sphererandom', 'distancemin': 10, 'distancemax': 110, 'origin': '0 0 "
                           "5', 'sign': '0 -1 0', 'speedmin': 7, 'speedmax': 7",
                           "");
    double mean = 0;
    for (int i = 0; i < rig->store->count; i++) {
        vec3s position = wer_store_get(rig->store, WER_POSITION, i);
        double radius = hypotf(position.x, position.y);
        assert_true(radius >= 9.99 && radius <= 110.01 && position.y <= 0 && position.z == 5);
        ASSERT_VECTOR(wer_store_get(rig->store, WER_VELOCITY, i), 7 * position.x / radius,
                      7 * position.y / radius, 0);
        mean += radius / rig->store->count;
    }
    ASSERT_NEAR(mean, 10 + 100 * 0.75 * M_PI / 4, 0.5);
    assert_true(spread_of(emit("'name': 'sphererandom', 'cone': 0.5", ""), WER_POSITION).least >= 0);
}

static void a_box_fills_its_corner_blocks(void **state)
{
    (void)state;
    struct rig *rig = emit(
        "'name': 'boxrandom', 'distancemin': '50 40 5', 'distancemax': '100 60 9', 'directions': '1 2 0'",
        "");
    ASSERT_SPREAD(rig, WER_POSITION, -100, 100, 0);
    ASSERT_SPREAD(rig, WER_POSITION + 1, -80, 80, 0); // 40 + 2 * (60 - 40)
    ASSERT_SPREAD(rig, WER_POSITION + 2, 0, 0, 0);
    vec3s nearest = glms_vec3_fill(INFINITY);
    for (int i = 0; i < rig->store->count; i++)
        nearest = glms_vec3_minv(nearest, glms_vec3_abs(wer_store_get(rig->store, WER_POSITION, i)));
    ASSERT_VECTOR(nearest, 50, 40, 0);
}

// The rule itself, with no cleverness: each birth takes the lowest slot that no living particle has.
static void a_birth_takes_the_lowest_free_slot(void **state)
{
    (void)state;
    struct rig *rig = start_particles("'emitter': [{'name': 'boxrandom', 'rate': 900}], 'initializer': "
                                      "[{'name': 'lifetimerandom', 'min': 0.1, 'max': 1}]",
                                      "");
    static int slots[4000]; // by serial
    for (int step = 0; step < 240; step++) {
        uint32_t old = rig->system->births;
        bool taken[WER_COUNT(slots)] = { false };
        run_particles(rig, 1);
        for (int i = 0; i < rig->store->count; i++) {
            uint32_t serial = wer_store_serial(rig->store, i);
            while (serial >= old && taken[slots[serial]])
                slots[serial]++;
            taken[slots[serial]] = true;
            assert_int_equal(wer_store_slot(rig->store, i), slots[serial]);
        }
    }
    const int *order = wer_store_by_slot(&test_arena, rig->store);
    for (int i = 1; i < rig->store->count; i++)
        assert_true(wer_store_slot(rig->store, order[i - 1]) < wer_store_slot(rig->store, order[i]));
    int lowest[8];
    assert_int_equal(wer_store_lowest_slots(rig->store, lowest, 8), 8);
    assert_memory_equal(lowest, order, sizeof(lowest));
}

static void emitters_keep_their_timing(void **state)
{
    (void)state;
    const struct {
        const char *emitter;
        int after[4]; // births after 1, 2, 3 and 4 seconds
    } cases[] = {
        { "'rate': null", { 10, 20, 30, 40 } },
        { "'rate': 30, 'delay': 1, 'duration': 1.5", { 0, 30, 45, 45 } },
        { "'rate': 10, 'instantaneous': 25", { 25, 25, 30, 40 } },
        { "'rate': 600, 'flags': 2", { 60, 120, 180, 240 } },
        { "'rate': 20, 'flags': 4, 'minperiodicduration': 0.5, 'maxperiodicduration': 0.5, "
          "'minperiodicdelay': 1, 'maxperiodicdelay': 1",
          { 10, 20, 20, 30 } },
        { "'rate': 0, 'instantaneous': 3, 'flags': 4, 'minperiodicduration': 1, 'maxperiodicduration': 1, "
          "'minperiodicdelay': 1, 'maxperiodicdelay': 1",
          { 3, 3, 6, 6 } },
        { "'rate': 60, 'flags': 4, 'maxtoemitperperiod': 7, 'minperiodicduration': 2, 'maxperiodicduration': "
          "2, 'minperiodicdelay': 1, 'maxperiodicdelay': 1",
          { 7, 7, 7, 14 } },
        { "'rate': 60, 'audioprocessingmode': 3", { 0, 0, 0, 0 } },
    };
    for (int i = 0; i < WER_COUNT(cases); i++) {
        struct rig *rig =
            start_particles(TEXT("'emitter': [{'name': 'sphererandom', %s}]", cases[i].emitter), "");
        for (int second = 0; second < 4; second++)
            if ((int)run_particles(rig, 60)->system->births != cases[i].after[second])
                fail_msg("%s: %u births after %d s", cases[i].emitter, rig->system->births, second + 1);
    }
}

static void random_initializers_have_their_ranges(void **state)
{
    (void)state;
    struct rig *rig = initialize(
        "{'name': 'lifetimerandom', 'min': 4, 'max': 1, 'exponent': 2}, {'name': 'sizerandom'}, {'name': "
        "'alpharandom', 'min': null},"
        "{'name': 'colorrandom', 'min': '255 0 51'}, {'name': 'velocityrandom'}, {'name': 'rotationrandom'},"
        "{'name': 'angularvelocityrandom', 'min': '1 0 0', 'max': 2}");
    ASSERT_SPREAD(rig, WER_LIFETIME, 1, 4, 3);
    ASSERT_SPREAD(rig, WER_SIZE, 2.5, 25, 13.75);
    ASSERT_SPREAD(rig, WER_ALPHA, 0.05, 1, 0.525);
    ASSERT_SPREAD(rig, WER_VELOCITY + 1, -32, 32, 0);
    ASSERT_SPREAD(rig, WER_ROTATION, 0, 0, 0);
    ASSERT_SPREAD(rig, WER_ROTATION + 2, 0, 2 * M_PI, M_PI);
    ASSERT_SPREAD(rig, WER_SPIN, 0, 1, 0.5);
    ASSERT_SPREAD(rig, WER_SPIN + 2, 0, 2, 1);
    vec3s colour = wer_store_get(rig->store, WER_COLOUR, 5); // one random number serves all three
    ASSERT_VECTOR(colour, 1, colour.y, 0.2 + 0.8 * colour.y);
}

// Each is a colour and the share of the particles that have it.
static void check_colours(const struct rig *rig, const double (*expected)[4], int count)
{
    int found = 0;
    for (const double(*colour)[4] = expected; colour < expected + count; colour++) {
        vec3s wanted = { { (float)(*colour)[0], (float)(*colour)[1], (float)(*colour)[2] } };
        int matches = 0;
        for (int i = 0; i < rig->store->count; i++)
            matches += glms_vec3_distance(wer_store_get(rig->store, WER_COLOUR, i), wanted) < 2e-3f;
        ASSERT_NEAR((double)matches / rig->store->count, (*colour)[3], 0.03);
        found += matches;
    }
    assert_int_equal(found, rig->store->count);
}

#define ASSERT_COLOURS(rig, ...)                           \
    check_colours(rig, (const double[][4]){ __VA_ARGS__ }, \
                  sizeof((const double[][4]){ __VA_ARGS__ }) / sizeof(double[4]))

#define HUES(fields) "{'name': 'hsvcolorrandom', " fields ", 'saturationmin': 1, 'valuemin': 1}"

static void colours_come_from_hues_or_a_list(void **state)
{
    (void)state;
    ASSERT_COLOURS(initialize(HUES("'huesteps': 3")), { 1, 0, 0, 0.5 }, { 0, 1, 0, 0.25 }, { 0, 0, 1, 0.25 });
    ASSERT_COLOURS(initialize(HUES("'huemax': 0.5, 'huesteps': 3")), { 1, 0, 0, 0.25 }, { 0.5, 1, 0, 0.25 },
                   { 0, 1, 1, 0.25 }, { 0.5, 0, 1, 0.25 });
    ASSERT_COLOURS(initialize(HUES("'huemin': 0.3, 'huemax': 0.3, 'huesteps': 4")), { 0.2, 1, 0, 0.4 },
                   { 0, 0.7, 1, 0.2 }, { 0.8, 0, 1, 0.2 }, { 1, 0.3, 0, 0.2 });
    ASSERT_COLOURS(initialize(HUES("'huemin': 0.5, 'huesteps': 1")), { 0, 1, 1, 1 });
    ASSERT_COLOURS(
        initialize("{'name': 'hsvcolorrandom', 'huemin': -0.2, 'huesteps': 0, 'saturationmin': 0.25,"
                   " 'saturationmax': 0.25, 'valuemin': 1}"),
        { 0.75, 0.75, 0.75, 1 });
    ASSERT_COLOURS(initialize("{'name': 'colorlist'}"), { 1, 0, 0, 1 });
    struct rig *rig =
        initialize("{'name': 'colorlist', 'colors': ['0.5 0 0', '0 0 0.5'], 'valuenoise': 0.1}");
    ASSERT_SPREAD(rig, WER_COLOUR, 0, 0.6, 0.25);
    ASSERT_SPREAD(rig, WER_COLOUR + 1, 0, 0, 0);
    rig = initialize("{'name': 'colorlist', 'colors': ['1 0 0'], 'valuenoise': 0.5}");
    ASSERT_SPREAD(rig, WER_COLOUR, 0.5, 1, 0.75);
}

// In a scene new enough not to be tinted as well.
static struct rig *under_blue(const char *initializers)
{
    struct rig *rig = start_particles(TEXT(BURST(5000) ", 'initializer': [%s]", initializers),
                                      "'instanceoverride': {'colorn': '0 0 1'}");
    cJSON_AddNumberToObject((cJSON *)rig->scene->root, "version", 5);
    for (int again = 0; again < 2; again++) // shifts never add up
        wer_designs_override(rig->scene, rig->scene->objects.items, false,
                             (struct wer_design *)rig->system->design);
    return run_particles(rig, 1);
}

static void a_layers_colour_shifts_lists_and_hues(void **state)
{
    (void)state;
    ASSERT_COLOURS(under_blue("{'name': 'colorlist', 'colors': ['1 0 0', '0 1 0']}"), { 0, 0, 1, 0.5 },
                   { 1, 0, 0, 0.5 });
    // The hues 0, 1/6, 1/3 and 1/2 move by 1/2, since the middle of their range is 1/6.
    ASSERT_COLOURS(under_blue(HUES("'huemax': 0.3333333, 'huesteps': 3")), { 0, 1, 1, 0.25 },
                   { 0, 0, 1, 0.25 }, { 1, 0, 1, 0.25 }, { 1, 0, 0, 0.25 });
    // The last colour is the system's own. That is blue already, so nothing is shifted.
    ASSERT_COLOURS(
        under_blue(FIXED_VECTOR("colorrandom", "255 255 51") ", {'name': 'colorlist', 'colors': ['0 0 1']}"),
        { 0, 0, 0.2, 1 });
}

static void line_noise_is_0_at_whole_numbers(void **state)
{
    (void)state;
    double squares = 0;
    for (int knot = -500; knot < 500; knot++) {
        assert_true(wer_line_noise((float)knot) == 0);
        double slope = wer_line_noise((float)knot + 1.0f / 256) * 256 / 0.395;
        ASSERT_BETWEEN(fabs(slope), 0.99, 8.01);
        ASSERT_NEAR(slope, round(slope), 0.01);
        for (int part = 0; part < 10; part++)
            squares += pow(wer_line_noise((float)knot + (float)part / 10), 2);
    }
    ASSERT_NEAR(sqrt(squares / 10000), 0.37, 0.02); // as measured in Wallpaper Engine
    struct rig *rig =
        initialize("{'name': 'turbulentvelocityrandom', 'speedmin': 10, 'speedmax': 10, 'timescale': 0}");
    ASSERT_VECTOR(wer_store_get(rig->store, WER_VELOCITY, 7), 0, 10, 0);
}

static void a_point_of_the_parent_ignores_its_override(void **state)
{
    (void)state;
    struct rig *rig = start_particles(BURST(1) ", 'controlpoint': [{'flags': 4, 'offset': '50 0 0'}]",
                                      "'instanceoverride': {'controlpoint0': '0 80 0'}");
    ASSERT_VECTOR(wer_store_get(run_particles(rig, 1)->store, WER_POSITION, 0), 50, 0, 0);
}

static void noise_is_smooth_and_fills_its_range(void **state)
{
    (void)state;
    double least = 0, most = 0, mean = 0;
    for (int i = 0; i < 100000; i++) {
        float x = (float)i * 0.0137f - 500, y = x * 0.31f, value = wer_noise(x, y, -x * 0.77f);
        ASSERT_NEAR(wer_noise(x + 0.001f, y, -x * 0.77f), value, 0.02);
        least = fmin(least, value);
        most = fmax(most, value);
        mean += value / 100000;
    }
    assert_true(least >= -1.01 && least < -0.85 && most <= 1.01 && most > 0.85 && fabs(mean) < 0.03);
}

static void noise_turns_velocities_and_shifts_positions(void **state)
{
    (void)state;
    struct rig *rig = initialize("{'name': 'turbulentvelocityrandom', 'speedmin': 10, 'speedmax': 10, "
                                 "'scale': 0.5, 'offset': 1, 'timescale': 30, 'phasemax': 0}");
    double angle = M_PI * 0.5 * wer_line_noise(0.5f) + 1;
    ASSERT_VECTOR(wer_store_get(rig->store, WER_VELOCITY, 7), -10 * sin(angle), 10 * cos(angle), 0);

    rig = emit("'name': 'boxrandom', 'distancemax': 0, 'origin': '300 400 0'",
               "{'name': 'positionoffsetrandom', 'octaves': 2, 'timescale': 0, 'sign': '0 1 0'}");
    double across = (wer_noise(0.3f, 0, 0.37f) + wer_noise(0.6f, 0, 0.37f) / 2) / 1.5,
           up = (wer_noise(0, 0.4f, 0.37f) + wer_noise(0, 0.8f, 0.37f) / 2) / 1.5;
    ASSERT_VECTOR(wer_store_get(rig->store, WER_POSITION, 7), 300 + 100 * across, 400 + 100 * fabs(up), 0);
}

static void a_moving_point_lends_its_velocity(void **state)
{
    (void)state;
    struct rig *rig = start_particles(BURST(1) ", 'controlpoint': [{'flags': 1}], 'initializer': [" FIXED(
                                          "inheritcontrolpointvelocity", 0.5) "]",
                                      "");
    rig->simulation.cursor.x += 2;
    ASSERT_VECTOR(wer_store_get(run_particles(rig, 1)->store, WER_VELOCITY, 0), 60, 0, 0);
    ASSERT_VECTOR(wer_store_get(rig->store, WER_POSITION, 0), 502, 500, 0);
}

static void sequences_go_around_and_between_points(void **state)
{
    (void)state;
    struct rig *rig = emit(
        "'name': 'boxrandom', 'distancemax': 0, 'origin': '6 8 3'",
        "{'name': 'mapsequencearoundcontrolpoint', 'count': 4, 'speedmin': '1 2 3', 'speedmax': '1 2 3'}");
    for (int i = 0; i < 7; i++)
        ASSERT_VECTOR(wer_store_get(rig->store, WER_POSITION, i), 10 * sin(i * M_PI / 2),
                      10 * cos(i * M_PI / 2), 3);
    ASSERT_VECTOR(wer_store_get(rig->store, WER_VELOCITY, 0), 1, 2, 3);

    for (int mirror = 0; mirror < 2; mirror++) {
        rig = run_particles(start_particles(TEXT("'controlpoint': [null, {'offset': '100 0 0'}], 'emitter': "
                                                 "[{'name': 'boxrandom', 'distancemax': 0, 'origin': '7 0 4',"
                                                 " 'instantaneous': 9}], 'initializer': [{'name': "
                                                 "'mapsequencebetweencontrolpoints', 'count': 5, 'flags': 13,"
                                                 " 'limitbehavior': '%s'}]",
                                                 mirror ? "mirror" : "repeat"),
                                            ""),
                            1);
        for (int i = 0; i < 9; i++) {
            double place = (mirror && i > 4 ? 8 - i : i % 5) / 4.0, middle = 1 - pow(2 * place - 1, 2);
            ASSERT_VECTOR(wer_store_get(rig->store, WER_POSITION, i), 100 * place, 30 * middle, 4 * middle);
            ASSERT_NEAR(wer_channel(rig->store, WER_SIZE)[i], 0.5 * (1 - 0.9 * (1 - middle)), 1e-5);
        }
    }
}

static void birth_values_can_be_remapped(void **state)
{
    (void)state;
    struct rig *rig = initialize(FIXED(
        "lifetimerandom",
        3) ", {'name': 'remapinitialvalue', 'inputrangemax': 4, 'outputrangemin': 10, 'outputrangemax': 50}");
    ASSERT_SPREAD(rig, WER_BIRTH_SIZE, 20, 20, 20);
}

static void world_space_turns_births_but_not_the_origin(void **state)
{
    (void)state;
    struct rig *rig =
        start_particles("'flags': 1, 'controlpoint': [{'offset': '10 0 0'}], 'emitter': [{'name': "
                        "'boxrandom', 'distancemax': 0, 'origin': '1 0 0', 'instantaneous': 1}],"
                        " 'initializer': [" FIXED_VECTOR("velocityrandom", "3 0 0") "]",
                        "'origin': '100 100 0', 'scale': 2, 'angles': '0 0 1.5707963'");
    ASSERT_VECTOR(wer_store_get(run_particles(rig, 1)->store, WER_POSITION, 0), 101, 120, 0);
    ASSERT_VECTOR(wer_store_get(rig->store, WER_VELOCITY, 0), 0, 6, 0);
}

static void an_emitters_speed_is_turned_by_its_layer_but_not_scaled(void **state)
{
    (void)state;
    struct rig *rig = start_particles(
        "'flags': 1, 'emitter': [{'name': 'sphererandom', 'instantaneous': 1, 'directions': '1 0 0',"
        " 'sign': '1 0 0', 'distancemin': 10, 'distancemax': 10, 'speedmin': 7, 'speedmax': 7}]",
        "'scale': 3, 'angles': '0 0 1.5707963'");
    ASSERT_VECTOR(wer_store_get(run_particles(rig, 1)->store, WER_POSITION, 0), 0, 30, 0);
    ASSERT_VECTOR(wer_store_get(rig->store, WER_VELOCITY, 0), 0, 7, 0);
}

static void overrides_scale_the_file(void **state)
{
    (void)state;
    const char *file =
        "'emitter': [{'name': 'boxrandom', 'distancemax': 0, 'controlpoint': 2}], 'initializer': [" FIXED(
            "lifetimerandom", 2) "," FIXED("sizerandom",
                                           10) "," FIXED_VECTOR("velocityrandom",
                                                                "1 0 0") "," FIXED_VECTOR("colorrandom",
                                                                                          "102 51 51") "]";
    const char *overrides = "'instanceoverride': {'count': 3, 'rate': 2, 'alpha': 0.5, 'lifetime': 4, "
                            "'size': {'value': 3}, 'speed': 5, 'colorn': '0 0 0.8',"
                            " 'controlpoint2': '7 0 0', 'controlpointangle2': '0 0 1.5707963'}";
    struct rig *rig = run_particles(start_particles(file, overrides), 60);
    assert_int_equal(rig->store->count, 60);
    ASSERT_VECTOR(((vec3s){ { wer_channel(rig->store, WER_ALPHA)[0], wer_channel(rig->store, WER_LIFETIME)[0],
                              wer_channel(rig->store, WER_SIZE)[0] } }),
                  0.5, 8, 15);
    ASSERT_VECTOR(wer_store_get(rig->store, WER_POSITION, 0), 7, 0, 0);
    ASSERT_VECTOR(wer_store_get(rig->store, WER_VELOCITY, 0), 0, 5, 0);
    ASSERT_VECTOR(wer_store_get(rig->store, WER_COLOUR, 0), 0, 0,
                  0.64); // shifted to the override, and in an old scene tinted too

    rig = run_particles(start_particles(TEXT("'flags': 248, %s", file), overrides), 30);
    assert_int_equal(rig->store->count, 10);
    ASSERT_VECTOR(
        ((vec3s){ { wer_channel(rig->store, WER_VELOCITY + 1)[0], wer_channel(rig->store, WER_LIFETIME)[0],
                    wer_channel(rig->store, WER_SIZE)[0] } }),
        1, 2, 5);
    ASSERT_VECTOR(wer_store_get(rig->store, WER_COLOUR, 0), 0.4, 0.2, 0.2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_sphere_is_a_ball_seen_from_the_front),
        TEST(a_box_fills_its_corner_blocks),
        TEST(a_birth_takes_the_lowest_free_slot),
        TEST(emitters_keep_their_timing),
        TEST(random_initializers_have_their_ranges),
        TEST(colours_come_from_hues_or_a_list),
        TEST(a_layers_colour_shifts_lists_and_hues),
        TEST(line_noise_is_0_at_whole_numbers),
        TEST(a_point_of_the_parent_ignores_its_override),
        TEST(noise_is_smooth_and_fills_its_range),
        TEST(noise_turns_velocities_and_shifts_positions),
        TEST(a_moving_point_lends_its_velocity),
        TEST(sequences_go_around_and_between_points),
        TEST(birth_values_can_be_remapped),
        TEST(world_space_turns_births_but_not_the_origin),
        TEST(an_emitters_speed_is_turned_by_its_layer_but_not_scaled),
        TEST(overrides_scale_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

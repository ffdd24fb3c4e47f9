// Operators and children, against their formulas.
#include "tests/support/particles.h"

#define DT (1.0 / 60)

// One particle at (30, 40, 0), moving at (6, 0, 0), that lives for a second. Point 1 is at (100, 0, 0).
static struct rig *start_one(const char *operators, const char *layer_fields)
{
    return start_particles(TEXT("'controlpoint': [{}, {'offset': '100 0 0'}, {'flags': 1}], 'emitter': "
                                "[{'name': 'boxrandom', 'distancemax': 0, 'origin': '30 40 0',"
                                " 'rate': 0, 'instantaneous': 1}], 'initializer': [" FIXED_VECTOR(
                                    "velocityrandom", "6 0 0") "], 'operator': [%s]",
                                operators),
                           layer_fields);
}

static vec3s after(const char *operators, int steps, int channel)
{
    return wer_store_get(run_particles(start_one(operators, ""), steps)->store, channel, 0);
}

static double luck(void)
{
    return after("", 1, WER_LUCK).x;
}

static void movement_integrates_gravity_and_drag(void **state)
{
    (void)state;
    ASSERT_VECTOR(after("", 30, WER_POSITION), 30, 40, 0);
    ASSERT_VECTOR(after("{'name': 'movement', 'gravity': '0 -120 0'}", 30, WER_POSITION), 33,
                  40 - 120 * DT * DT * 30 * 31 / 2, 0);
    ASSERT_VECTOR(after("{'name': 'movement', 'drag': 6}", 10, WER_VELOCITY), 6 * pow(0.9, 10), 0, 0);
    ASSERT_VECTOR(after("{'name': 'angularmovement', 'force': '0 0 60'}", 2, WER_ROTATION), 0, 0, 3 * DT);
    struct rig *rig = run_particles(
        start_one("{'name': 'movement', 'gravity': '0 -60 0', 'flags': 1}", "'angles': '0 0 1.5707963'"), 1);
    ASSERT_VECTOR(wer_store_get(rig->store, WER_VELOCITY, 0), 5, 0, 0);
}

static void appearance_follows_life(void **state)
{
    (void)state;
    const char *fade = "{'name': 'alphafade', 'fadeintime': 0.2, 'fadeouttime': 0.6}";
    ASSERT_NEAR(after(fade, 7, WER_ALPHA).x, 0.5, 1e-4);
    ASSERT_NEAR(after(fade, 31, WER_ALPHA).x, 1, 1e-4);
    ASSERT_NEAR(after(fade, 55, WER_ALPHA).x, 0.25, 1e-4);
    ASSERT_NEAR(after("{'name': 'sizechange', 'starttime': 0.25, 'endvalue': 4}", 31, WER_SIZE).x, 1, 1e-4);
    ASSERT_NEAR(after("{'name': 'alphachange'}", 16, WER_ALPHA).x, 0.75, 1e-4);
    ASSERT_VECTOR(after("{'name': 'colorchange', 'endtime': 0.5, 'endvalue': '1 0.5 0'}", 16, WER_COLOUR), 1,
                  0.75, 0.5);
    assert_int_equal(run_particles(start_one("", ""), 62)->store->count, 0);
}

static void the_sine_is_close_to_the_true_one(void **state)
{
    (void)state;
    for (int i = -20000; i <= 20000; i++) {
        float angle = (float)i / 100;
        ASSERT_NEAR(wer_sine(angle), sin(angle), 1e-6 + 1.2e-7 * fabsf(angle));
    }
}

// Steps that are never drawn do less, unless a child or a remap can see the difference.
static void unseen_steps_change_nothing_later(void **state)
{
    (void)state;
    static const char *const files[] = {
        "]",
        ", {'name': 'remapvalue', 'input': 'opacity', 'output': 'position', 'operation': 'add'}]",
        "], 'children': [{'name': 'particles/child.json', 'type': 'eventdeath'}]",
    };
    put_particles("child", BURST(1) ", 'operator': [{'name': 'inheritvaluefromevent'}]");
    for (int i = 0; i < WER_COUNT(files); i++) {
        float results[2][3];
        for (int unseen = 0; unseen < 2; unseen++) {
            struct rig *rig =
                start_particles(TEXT("'emitter': [{'name': 'boxrandom'}], 'operator': [{'name': "
                                     "'alphachange', 'endvalue': 0.5}, {'name': 'movement'}%s",
                                     files[i]),
                                "");
            for (int step = 0; step < 80; step++)
                wer_particles_step(
                    &rig->simulation, rig->system,
                    (struct wer_particle_step){ .seconds = DT, .unseen = unseen && step < 79 });
            results[unseen][0] = wer_channel(rig->store, WER_ALPHA)[0];
            results[unseen][1] = wer_channel(rig->store, WER_POSITION)[0];
            results[unseen][2] = i == 2 ? wer_channel(&rig->system->broods[0].first->store, WER_ALPHA)[0] : 0;
        }
        assert_memory_equal(results[0], results[1], sizeof(results[0]));
    }
}

static void oscillators_share_the_particles_luck(void **state)
{
    (void)state;
    double r = luck(), wave = r * (1 + sin((1 + 9 * r) * (0.5 + 2 * M_PI * r))) / 2, f = 1 + 4 * r,
           a = 2 * M_PI * r;
    ASSERT_NEAR(after("{'name': 'oscillatealpha'}", 31, WER_ALPHA).x, wave, 1e-4);
    ASSERT_NEAR(after("{'name': 'oscillatesize'}", 31, WER_SIZE).x, 0.5 * (0.8 + 0.4 * wave), 1e-4);
    ASSERT_NEAR(after("{'name': 'oscillatealpha', 'blendinstart': 0.4, 'blendinend': 0.8}", 31, WER_ALPHA).x,
                1 + (wave - 1) * 0.25, 1e-4);
    ASSERT_VECTOR(after("{'name': 'oscillateposition'}", 31, WER_POSITION),
                  30 + 10 * r * (sin(f * (a + 0.5)) - sin(f * (a - DT))),
                  40 + 10 * r * (sin(f * (2 * a + 0.5)) - sin(f * (2 * a - DT))), 0);
}

static void forces_follow_their_formulas(void **state)
{
    (void)state;
    float x = (30 + 20.0f / 60) * 0.01f, y = (40 + 20.0f / 60) * 0.01f, z = 20.0f / 60 * 0.01f;
    double gust = (500 + 500 * luck()) * DT;
    ASSERT_VECTOR(after("{'name': 'turbulence'}", 1, WER_VELOCITY), 6 + gust * wer_noise(x, y, z),
                  gust * wer_noise(z, x, y), 0);
    ASSERT_VECTOR(after("{'name': 'controlpointattract', 'scale': 600, 'threshold': 100}", 1, WER_VELOCITY),
                  6 - 3, -4, 0);
    ASSERT_VECTOR(after("{'name': 'controlpointattract', 'scale': 1e6}", 1, WER_VELOCITY), 6 - 30, -40, 0);
    ASSERT_VECTOR(
        after("{'name': 'controlpointattract', 'controlpoint': 2, 'threshold': 9999}", 1, WER_VELOCITY), 6, 0,
        0); // an idle cursor
    assert_int_equal(
        run_particles(start_one("{'name': 'controlpointattract', 'flags': 1, 'deletethreshold': 60}", ""), 2)
            ->store->count,
        0);

    const char *fields = "'distanceinner': 0, 'distanceouter': 100, 'speedinner': 600";
    ASSERT_VECTOR(after(TEXT("{'name': 'vortex', %s}", fields), 1, WER_VELOCITY), 6 + 4, -3, 0);
    ASSERT_VECTOR(after(TEXT("{'name': 'vortex_v2', %s}", fields), 1, WER_VELOCITY), 6 + 4, -3, 0);
    double hold = (50 / hypot(30.1, 40) - 1) * 60, pull = 0.5 * 6 * DT;
    ASSERT_VECTOR(after("{'name': 'vortex_v2', 'speedinner': 0, 'flags': 2}", 1, WER_VELOCITY),
                  6 + 30.1 * hold, 40 * hold, 0);
    ASSERT_VECTOR(
        after("{'name': 'vortex_v2', 'speedinner': 0, 'flags': 4, 'ringradius': 125, 'ringpullforce': 6}", 1,
              WER_VELOCITY),
        6 + 30.1 * pull, 40 * pull, 0);
}

static void limits_on_speed_and_distance(void **state)
{
    (void)state;
    ASSERT_VECTOR(after("{'name': 'capvelocity', 'maxspeed': 2}", 1, WER_VELOCITY), 2, 0, 0);
    ASSERT_VECTOR(after("{'name': 'reducemovementnearcontrolpoint', 'distanceinner': 0, 'distanceouter': "
                        "100, 'reductioninner': 60}",
                        1, WER_VELOCITY),
                  3, 0, 0);
    ASSERT_VECTOR(after("{'name': 'maintaindistancetocontrolpoint', 'distance': 10}", 1, WER_POSITION), 6, 8,
                  0);
    ASSERT_VECTOR(after("{'name': 'maintaindistancetocontrolpoint', 'distance': 10, 'variablestrength': 30}",
                        1, WER_POSITION),
                  18, 24, 0);
    struct rig *rig = start_one("{'name': 'maintaindistancebetweencontrolpoints', 'controlpointend': 2}", "");
    rig->simulation.cursor.x += 100;
    ASSERT_VECTOR(wer_store_get(run_particles(rig, 1)->store, WER_POSITION, 0), 30 + 100 * 0.07, 40, 0);
}

static void forces_act_from_a_cursor_once_it_moves(void **state)
{
    (void)state;
    static const char *const forces[] = { "controlpointattract", "vortex", "vortex_v2",
                                          "reducemovementnearcontrolpoint" };
    for (int i = 0; i < WER_COUNT(forces); i++) {
        vec3s from_point = after(TEXT("{'name': '%s', 'controlpoint': 1}", forces[i]), 1, WER_VELOCITY);
        assert_true(glms_vec3_distance(from_point, (vec3s){ { 6, 0, 0 } }) > 1);
        struct rig *rig = start_one(TEXT("{'name': '%s', 'controlpoint': 2}", forces[i]), "");
        rig->simulation.cursor = (vec3s){ { 100, 0, 0 } };
        ASSERT_VECTOR(wer_store_get(run_particles(rig, 1)->store, WER_VELOCITY, 0), 6, 0, 0);
        rig->simulation.cursor_rests = false;
        ASSERT_VECTOR(wer_store_get(run_particles(rig, 1)->store, WER_VELOCITY, 0), from_point.x,
                      from_point.y, 0);
    }
    put_particles("child", BURST(1) ", 'controlpoint': [{}, {'flags': 4}], 'operator': [{'name': "
                                    "'controlpointattract', 'controlpoint': 1, 'threshold': 9999}]");
    struct rig *rig =
        start_particles("'controlpoint': [{'flags': 1}], 'children': [{'name': 'particles/child.json'}]", "");
    const struct wer_store *inheriting = &run_particles(rig, 1)->system->broods[0].first->store;
    ASSERT_VECTOR(wer_store_get(inheriting, WER_VELOCITY, 0), 0, 0, 0);
    rig->simulation.cursor_rests = false;
    run_particles(rig, 1);
    assert_true(wer_store_get(inheriting, WER_VELOCITY, 0).x > 1);
}

static void a_kept_distance_has_the_layers_scale_in_world_space(void **state)
{
    (void)state;
    struct rig *rig =
        start_particles("'flags': 1, 'emitter': [{'name': 'sphererandom', 'instantaneous': 500}], "
                        "'operator': [{'name': 'maintaindistancetocontrolpoint', 'distance': 40}]",
                        "'scale': '2 1', 'origin': '100 0 0'");
    run_particles(rig, 1);
    for (int i = 0; i < rig->store->count; i++) {
        vec3s position = wer_store_get(rig->store, WER_POSITION, i);
        ASSERT_NEAR(hypot((position.x - 100) / 2, position.y), 40, 1e-2);
    }
    assert_int_equal(rig->store->count, 500);
}

static void a_turning_vortex_has_the_layers_scale_in_world_space(void **state)
{
    (void)state;
    struct rig *rig =
        start_particles("'flags': 1, 'emitter': [{'name': 'boxrandom', 'distancemax': 0, 'origin': '50 0 0',"
                        " 'instantaneous': 1}], 'operator': [{'name': 'vortex_v2', 'speedinner': 600}]",
                        "'scale': 0.5");
    ASSERT_VECTOR(wer_store_get(run_particles(rig, 1)->store, WER_VELOCITY, 0), 0, -5, 0);
}

static void particles_past_the_ends_are_drawn_onto_the_end_planes(void **state)
{
    (void)state;
    struct rig *rig = run_particles(start_one("{'name': 'maintaindistancebetweencontrolpoints'}", ""), 1);
    static const float places[][2] = { { -70, 0 }, { 30, 30 }, { 250, 100 } };
    for (int i = 0; i < WER_COUNT(places); i++) {
        wer_store_set(rig->store, WER_POSITION, 0, (vec3s){ { places[i][0], 40, 5 } });
        ASSERT_VECTOR(wer_store_get(run_particles(rig, 1)->store, WER_POSITION, 0), places[i][1], 40, 5);
    }
}

static void only_the_initializer_reads_the_systems_own_time(void **state)
{
    (void)state;
    const char *remap = "'input': 'particlesystemtime', 'operation': 'remap', 'flags': 0";
    struct rig *rig = start_particles(
        TEXT("'starttime': 2.99, 'emitter': [{'name': 'boxrandom', 'rate': 60}], 'initializer': [{'name': "
             "'remapinitialvalue', %s}], 'operator': [{'name': 'remapvalue', 'output': 'rotation', %s}]",
             remap, remap),
        "");
    int newest = run_particles(rig, 30)->store->count - 1;
    ASSERT_NEAR(wer_channel(rig->store, WER_SIZE)[newest], 3.5, 1e-3);
    ASSERT_NEAR(wer_channel(rig->store, WER_ROTATION + 2)[newest], 0.5, 1e-3);
}

static void boids_steer_by_their_neighbours(void **state)
{
    (void)state;
    struct rig *rig = run_particles(start_particles(BURST(2) ", 'operator': [{'name': 'boids'}]", ""), 1);
    wer_store_set(rig->store, WER_POSITION, 1, (vec3s){ { 10, 0, 0 } });
    wer_store_set(rig->store, WER_VELOCITY, 1, (vec3s){ { 0, 60, 0 } });
    ASSERT_VECTOR(wer_store_get(run_particles(rig, 1)->store, WER_VELOCITY, 0), DT * (15 * -10 + 2 * 10), 1,
                  0);
}

static void collisions_push_out_and_respond(void **state)
{
    (void)state;
    const char *wall = "{'name': 'collisionplane', 'plane': '-1 0 0', 'distance': -20";
    ASSERT_VECTOR(after(TEXT("%s}", wall), 1, WER_POSITION), 20, 40, 0);
    ASSERT_VECTOR(after(TEXT("%s}", wall), 1, WER_VELOCITY), -3, 0, 0);
    ASSERT_VECTOR(after(TEXT("%s, 'collisionbehavior': 'stop'}", wall), 1, WER_VELOCITY), 0, 0, 0);
    assert_int_equal(
        run_particles(start_one(TEXT("%s, 'collisionbehavior': 'delete'}", wall), ""), 2)->store->count, 0);
    const char *ball = "{'name': 'collisionsphere', 'origin': '-40 0 0', 'radius': 60, 'flags': 1, "
                       "'controlpoint': 1, 'collisionbehavior': 'slide'}";
    ASSERT_VECTOR(after(ball, 1, WER_POSITION), 60 - 36, 48, 0);
    ASSERT_VECTOR(after(ball, 1, WER_VELOCITY), 6 - 0.6 * 3.6, 0.8 * 3.6, 0);
    for (int size = 20; size <= 100; size += 80)
        ASSERT_NEAR(after(TEXT("{'name': 'movement'}, {'name': 'collisionquad', 'origin': '31 0 0', 'plane': "
                               "'-1 0 0', 'size': '%d 10'}",
                               size),
                          30, WER_VELOCITY)
                        .x,
                    size == 100 ? -3 : 6, 1e-4);
    ASSERT_VECTOR(
        wer_store_get(
            run_particles(start_one("{'name': 'collisionbounds'}", "'origin': '990 0 0'"), 1)->store,
            WER_POSITION, 0),
        10, 40, 0);
    ASSERT_VECTOR(after("{'name': 'collisionbox'}", 1, WER_POSITION), 30, 40, 0);
}

static void values_can_be_remapped(void **state)
{
    (void)state;
    const struct {
        const char *fields;
        int channel;
        double expected;
    } cases[] = {
        { "'inputrangemax': 0.125", WER_SIZE, 0.5 },
        { "'inputrangemax': 0.125, 'flags': 0", WER_SIZE, 1 },
        { "'output': 'opacity', 'transformfunction': 'sine'", WER_ALPHA, 0.5 },
        { "'output': 'opacity', 'transformfunction': 'square', 'transforminputscale': 3", WER_ALPHA, 1 },
        { "'output': 'opacity', 'transformfunction': 'saw', 'transforminputscale': 5", WER_ALPHA, 0.25 },
        { "'output': 'opacity', 'transformfunction': 'triangle', 'transforminputscale': 3.2", WER_ALPHA,
          0.4 },
        { "'input': 'distancetocontrolpoint', 'inputrangemax': 100, 'operation': 'add'", WER_SIZE, 1 },
        { "'input': 'positionbetweentwocontrolpoints', 'operation': 'subtract'", WER_SIZE, 0.2 },
        { "'input': 'position', 'inputcomponent': 'sum', 'inputrangemax': 100, 'output': 'color', "
          "'outputcomponent': 'y'",
          WER_COLOUR + 1, 0.7 },
        { "'output': 'speed', 'operation': 'remap', 'outputrangemin': 1, 'outputrangemax': 9", WER_VELOCITY,
          3 },
        { "'input': 'runtime', 'output': 'rotation', 'operation': 'remap'", WER_ROTATION + 2, 16 * DT },
    };
    for (int i = 0; i < WER_COUNT(cases); i++)
        ASSERT_NEAR(after(TEXT("{'name': 'remapvalue', %s}", cases[i].fields), 16, cases[i].channel).x,
                    cases[i].expected, 1e-3);
}

// Three red particles that move right at 60 a second, and live for half of one.
static struct rig *start_parent(const char *entry, const char *child)
{
    put_particles("child", child);
    return start_particles(
        TEXT(BURST(3) ", 'initializer': [" FIXED("lifetimerandom", 0.505) "," FIXED_VECTOR(
                 "velocityrandom",
                 "60 0 0") "," FIXED_VECTOR("colorrandom",
                                            "255 0 0") "], 'operator': [{'name': 'movement'}], 'children': "
                                                       "[{'name': 'particles/child.json', %s}]",
             entry),
        "'origin': '100 0 0'");
}

static void children_start_where_and_when_their_type_says(void **state)
{
    (void)state;
    const struct {
        const char *entry;
        int counts[3]; // instances after 10, 40 and 200 steps
        double x;      // of the first, after 40
    } cases[] = {
        { "'origin': '5 0 0'", { 1, 1, 1 }, 105 },
        { "'type': 'eventspawn', 'maxcount': 2", { 2, 2, 0 }, 100 },
        { "'type': 'eventfollow'", { 3, 3, 0 }, 131 },
        { "'type': 'eventdeath', 'origin': '5 0 0'", { 0, 3, 0 }, 136 },
        { "'type': 'eventspawn', 'probability': 0", { 0, 0, 0 }, 0 },
    };
    for (int i = 0; i < WER_COUNT(cases); i++) {
        struct rig *rig =
            start_parent(cases[i].entry, i == 2 ? "'emitter': [{'name': 'boxrandom'}]" : BURST(1));
        const struct wer_brood *brood = &rig->system->broods[0];
        for (int check = 0; check < 3; check++) {
            run_particles(rig, (int[]){ 10, 30, 160 }[check]);
            assert_int_equal(brood->count, cases[i].counts[check]);
            if (check == 1 && brood->first)
                ASSERT_NEAR(brood->first->matrix.raw[3][0], cases[i].x, 1e-3);
        }
    }
}

static void children_inherit_values_and_points(void **state)
{
    (void)state;
    struct rig *rig = start_parent(
        "'type': 'eventfollow'",
        BURST(1) ", 'initializer': [{'name': 'inheritinitialvaluefromevent', 'input': 'addvelocity'}],"
                 " 'operator': [{'name': 'inheritvaluefromevent'}]");
    const struct wer_particles *child = run_particles(rig, 2)->system->broods[0].first;
    ASSERT_VECTOR(wer_store_get(&child->store, WER_VELOCITY, 0), 60, 0, 0);
    ASSERT_VECTOR(wer_store_get(&child->store, WER_COLOUR, 0), 1, 0, 0);

    rig = start_parent("'origin': '1 0 0'",
                       "'controlpoint': [{'flags': 4}, {'flags': 12}, {'flags': 2, 'offset': '111 0 0'}]");
    child = run_particles(rig, 10)->system->broods[0].first;
    ASSERT_VECTOR(((vec3s){ { child->points[0].position.x, child->points[1].position.x,
                              child->points[2].position.x } }),
                  -1, 0, 10);
}

// The parent's three particles are 10 from its origin, which is at 100.
static void points_ride_on_the_parents_particles(void **state)
{
    (void)state;
    const struct {
        const char *entry, *child;
        double x[3]; // of points 5 to 7
    } cases[] = {
        { "'origin': '1 0 0'", "'flags': 0", { 10, 10, 10 } },
        { "'type': 'eventfollow'", BURST(1), { 10, 10, 10 } },
        { "'origin': '1 0 0'", "'flags': 1", { 110, 110, 110 } },
        { "'origin': '1 0 0'", "'controlpoint': [{}, {}, {}, {}, {}, {}, {'flags': 4}]", { 10, -1, 0 } },
    };
    for (int i = 0; i < WER_COUNT(cases); i++) {
        struct rig *rig =
            start_parent(TEXT("'flags': 1, 'controlpointstartindex': 5, %s", cases[i].entry), cases[i].child);
        const struct wer_particles *child = run_particles(rig, 10)->system->broods[0].first;
        for (int point = 0; point < 3; point++)
            ASSERT_VECTOR(child->points[5 + point].position, cases[i].x[point], 0, 0);
    }
    // They die after 31 steps, and leave the points where they were.
    struct rig *rig = run_particles(start_parent("'flags': 1", "'flags': 0"), 60);
    ASSERT_VECTOR(rig->system->broods[0].first->points[0].position, 31, 0, 0);
}

static void a_point_of_the_parent_brings_its_turn(void **state)
{
    (void)state;
    put_particles(
        "child",
        BURST(1) ", 'controlpoint': [{'flags': 4, 'parentcontrolpoint': 1}], 'initializer': [" FIXED_VECTOR(
            "velocityrandom", "6 0 0") "]");
    struct rig *rig = start_particles("'children': [{'name': 'particles/child.json', 'scale': 2}]",
                                      "'instanceoverride': {'controlpointangle1': '0 0 1.5707963'}");
    const struct wer_particles *child = run_particles(rig, 1)->system->broods[0].first;
    ASSERT_VECTOR(wer_store_get(&child->store, WER_VELOCITY, 0), 0, 3, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(movement_integrates_gravity_and_drag),
        TEST(appearance_follows_life),
        TEST(the_sine_is_close_to_the_true_one),
        TEST(unseen_steps_change_nothing_later),
        TEST(oscillators_share_the_particles_luck),
        TEST(forces_follow_their_formulas),
        TEST(limits_on_speed_and_distance),
        TEST(forces_act_from_a_cursor_once_it_moves),
        TEST(a_kept_distance_has_the_layers_scale_in_world_space),
        TEST(a_turning_vortex_has_the_layers_scale_in_world_space),
        TEST(particles_past_the_ends_are_drawn_onto_the_end_planes),
        TEST(only_the_initializer_reads_the_systems_own_time),
        TEST(boids_steer_by_their_neighbours),
        TEST(collisions_push_out_and_respond),
        TEST(values_can_be_remapped),
        TEST(children_start_where_and_when_their_type_says),
        TEST(children_inherit_values_and_points),
        TEST(points_ride_on_the_parents_particles),
        TEST(a_point_of_the_parent_brings_its_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Runs a particle file with no GL.
#pragma once

#include "core/particles/system.h"
#include "tests/support/shot.h"

struct rig {
    struct wer_scene *scene;
    struct wer_simulation simulation;
    struct wer_particles *system;
    const struct wer_store *store;
};

// Writes particles/<name>.json from its members, with a white, additive material and room for 100,000.
void put_particles(const char *name, const char *members);

// Starts such a file cold, in a 1000x1000 scene, on a layer with these further fields. Freed with the test.
struct rig *start_particles(const char *members, const char *layer_fields);

// Steps at 60 Hz.
struct rig *run_particles(struct rig *rig, int steps);

struct spread {
    double least, most, mean;
};

struct spread spread_of(const struct rig *rig, int channel);

#define BURST(count) \
    "'emitter': [{'name': 'boxrandom', 'distancemax': 0, 'rate': 0, 'instantaneous': " #count "}]"
#define FIXED(name, value) "{'name': '" name "', 'min': " #value ", 'max': " #value "}"
#define FIXED_VECTOR(name, value) "{'name': '" name "', 'min': '" value "', 'max': '" value "'}"

#define ASSERT_NEAR(value, expected, tolerance) \
    ASSERT_BETWEEN(value, (expected) - (tolerance), (expected) + (tolerance))

void check_vector(vec3s vector, const double expected[3], const char *file, int line);
#define ASSERT_VECTOR(vector, x, y, z) check_vector(vector, (const double[]){ x, y, z }, __FILE__, __LINE__)

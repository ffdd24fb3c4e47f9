// Bone physics: a bone that swings, or trails, behind its animation.
#pragma once

#include "core/base/arena.h"

#include <cglm/struct.h>

// One way in which a bone can stray. A turn is a vector along its axis, in radians.
struct wer_slack {
    bool on;
    float stiffness, friction, inertia;
    vec3s axes;          // 1 for each that is free
    vec3s offset, speed; // an impulse adds to the speed; zeroing both resets it
};

struct wer_spring {
    struct wer_slack turn;  // in the bone's own space; its speed is for 1/60 s
    struct wer_slack shift; // in the scene
    vec3s tip, gravity, limits[2];
    bool limited;
    float reach;

    bool started;
    vec3s last_tip, last_origin; // in the scene
};

// `settings` is the bone's JSON text. With anything else, the bone is not simulated.
struct wer_spring wer_spring_read(struct wer_arena *arena, const char *settings, bool flat);

// `frame` is where animation alone puts the bone in the scene, and `scale` its object's. Returns what physics
// adds to it, in its own space.
mat4s wer_spring_step(struct wer_spring *spring, mat4s frame, float scale, float seconds);

// Perspective scenes: writing one, and running its engine with no GL.
#pragma once

#include "core/plugins/objects.h"
#include "tests/support/particles.h"

// Each argument is the members of that part, without brackets. Bloom is off.
void put_space(const char *camera, const char *general, const char *objects);

// The wallpaper's engine, started at 320x180. Freed with the test.
struct wer_engine *start_engine(void);

// Moves time on, describes a frame, and gives the world matrix of the object with this id.
mat4s world_after(struct wer_engine *engine, double seconds, int id);

// One frame of the wallpaper at `time`, in which nothing may be left out.
struct shot shoot_space(int width, int height, double time);

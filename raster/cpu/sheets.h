// A sprite that dissolves from one frame of a sheet into the next has a tap for each. If it has many more
// pixels than a frame has texels, the frames are mixed first, and each pixel then needs only one tap.
#pragma once

#include "raster/cpu/shapes.h"
#include "raster/cpu/sprite.h"

// The arguments are as for wer_set_up_sprite(). The mixed frame is in the arena. False if that has failed.
bool wer_mix_frames(struct wer_arena *arena, const struct wer_shape *shape, struct wer_sprite *sprite);

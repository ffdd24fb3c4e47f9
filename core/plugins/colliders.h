// What the particle operator `collisionmodel` collides with: a capsule for each bone of another object, or
// one around all of an object that has no bones.
#pragma once

#include "core/particles/system.h"
#include "core/plugins/objects.h"

// Replaces the list with the capsules, as they are now, of the objects that `object` depends on for this. One
// that cannot be had is reported.
void wer_gather_capsules(struct wer_engine *engine, const struct wer_object *object, wer_capsules *capsules);

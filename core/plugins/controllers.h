// The engine's side of werender/controller.h. An object with a `controller` in scene.json is bound at the
// start.
#pragma once

#include "core/plugins/objects.h"
#include "werender/controller.h"

// From `offset`, `scale`, `rotation`, `speed` and `facing`. That is a direction, or true for -z, as a camera
// has unless it says otherwise.
struct wer_controller_opts wer_controller_read(struct wer_fields settings, const struct wer_object *object);

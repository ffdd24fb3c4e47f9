// The engine's side of werender/controller.h. An object with a `controller` in scene.json is bound at the
// start.
#pragma once

#include "core/plugins/objects.h"
#include "werender/controller.h"

// The names of the keys, by enum wer_key, and then NULL.
extern const char *const wer_key_names[];

// From `offset`, `scale`, `rotation`, `speed` and `facing`. That is a direction, or true for -z, as a camera
// has unless it says otherwise.
struct wer_controller_opts wer_controller_read(struct wer_fields settings, const struct wer_object *object);

// Binding an entity again starts its controller afresh, under the same digit.
bool wer_bind_controller(struct wer_engine *engine, int entity, const struct wer_controller_opts *opts,
                         struct wer_error *err);

// Hands the event to the active controller. With none, or for a digit that has none, nothing happens.
bool wer_press_key(struct wer_engine *engine, struct wer_key_event event, struct wer_error *err);

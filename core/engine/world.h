// Entities, and the components that they have. werender/engine.h has the calls.
#pragma once

#include "core/base/arena.h"
#include "core/base/error.h"
#include "werender/engine.h"

struct wer_world {
    struct wer_arena *arena;
    int entity_count;
    WER_LIST(struct wer_component) components;
};

struct wer_component {
    const char *name;
    size_t size;
    const void *defaults;  // NULL for zeros
    WER_LIST(void *) data; // by entity
};

// Entities, and the components that they have.
//
// An entity is a number, counted from 0. A component is a struct that a plugin registers under a name.
// Its data never moves, so a pointer to it stays valid for the life of the world.
#pragma once

#include "core/base/arena.h"
#include "core/base/error.h"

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

// Returns the component's id, or -1. Registering a name again gives the same id, if the size agrees.
int wer_world_register(struct wer_world *world, const char *name, size_t size, const void *defaults,
                       struct wer_error *err);

// Returns the id of a registered component, or -1.
int wer_world_find(const struct wer_world *world, const char *name, struct wer_error *err);

// Returns a new entity, or -1 past WER_MAX_ENTITIES.
int wer_world_spawn(struct wer_world *world, struct wer_error *err);

// Gives the entity the component, with its default values, unless it has it already.
void *wer_world_add(struct wer_world *world, int entity, int component, struct wer_error *err);

// NULL if the entity does not have the component.
void *wer_world_get(const struct wer_world *world, int entity, int component);

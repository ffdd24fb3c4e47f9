// One owner for many small allocations, released together.
//
// A zeroed arena is ready. Running out of memory returns NULL and also sets `failed`, so that code which
// carries on past a broken part of a scene can still tell afterwards that the machine was at fault.
#pragma once

#include "core/base/util.h"

struct wer_arena {
    struct wer_arena_block *blocks;
    struct wer_arena_cleanup *cleanups;
    struct wer_inputs *inputs; // or NULL: see inputs.h
    bool failed;
};

// Zeroed, and aligned for cglm's matrices.
void *wer_arena_alloc(struct wer_arena *arena, size_t count, size_t size);
#define WER_NEW(arena, type, count) ((type *)wer_arena_alloc(arena, count, sizeof(type)))

char *wer_arena_strndup(struct wer_arena *arena, const char *text, size_t length);
char *wer_arena_printf(struct wer_arena *arena, const char *format, ...) WER_PRINTF(2, 3);

// Has release(resource) called when the arena is freed; or at once, if this fails.
bool wer_arena_own(struct wer_arena *arena, void (*release)(void *), void *resource);

// Leaves the arena empty and usable.
void wer_arena_free(struct wer_arena *arena);

size_t wer_arena_used(const struct wer_arena *arena); // bytes

// Empties it, but keeps room for as much again, which spares the page faults of fresh memory.
void wer_arena_reset(struct wer_arena *arena);

// A growing array in an arena; zeroed, it is empty. Growing moves the items. Lowering the count keeps the
// room.
#define WER_LIST(type) \
    struct {           \
        type *items;   \
        int count;     \
    }

// Past the last item. An empty list has none to count from.
#define WER_END(list) ((list)->count > 0 ? (list)->items + (list)->count : (list)->items)

// Appends a zeroed item and returns it, or NULL.
#define WER_PUSH(arena, list)                                                                 \
    (wer_arena_grow(arena, &(list)->items, (list)->count, sizeof(__typeof__(*(list)->items))) \
         ? &(list)->items[(list)->count++]                                                    \
         : NULL)

// Appends a value; false if there is no memory.
#define WER_APPEND(arena, list, ...)                                                             \
    (wer_arena_grow(arena, &(list)->items, (list)->count, sizeof(__typeof__(*(list)->items))) && \
     ((list)->items[(list)->count] = (__VA_ARGS__), ++(list)->count))

bool wer_arena_grow(struct wer_arena *arena, void *items_address, int count, size_t size);

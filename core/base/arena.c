#include "core/base/arena.h"

#include "core/base/error.h"
#include "core/base/pages.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 32 << 10, ALIGNMENT = 16, FIRST_CAPACITY = 8 };

struct wer_arena_block {
    struct wer_arena_block *next;
    size_t used, size;
    _Alignas(ALIGNMENT) unsigned char data[];
};

struct wer_arena_cleanup {
    struct wer_arena_cleanup *next;
    void (*release)(void *);
    void *resource;
};

static void *fail(struct wer_arena *arena)
{
    arena->failed = true;
    wer_note_lack_of_memory();
    return NULL;
}

static struct wer_arena_block *add_block(struct wer_arena *arena, size_t bytes)
{
    size_t capacity = WER_MAX(bytes, (size_t)BLOCK_BYTES);
    struct wer_arena_block *block = wer_alloc_large(sizeof(*block) + capacity);
    if (block) {
        *block = (struct wer_arena_block){ .next = arena->blocks, .size = capacity };
        arena->blocks = block;
    }
    return block;
}

void *wer_arena_alloc(struct wer_arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        return fail(arena);
    bytes = (bytes + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);

    struct wer_arena_block *block = arena->blocks;
    if ((!block || block->size - block->used < bytes) && !(block = add_block(arena, bytes)))
        return fail(arena);
    void *memory = block->data + block->used;
    block->used += bytes;
    return memset(memory, 0, bytes);
}

char *wer_arena_strndup(struct wer_arena *arena, const char *text, size_t length)
{
    char *copy = wer_arena_alloc(arena, length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

char *wer_arena_printf(struct wer_arena *arena, const char *format, ...)
{
    char *text;
    va_list args;
    va_start(args, format);
    int length = vasprintf(&text, format, args);
    va_end(args);
    if (length < 0)
        return fail(arena);
    char *copy = wer_arena_strndup(arena, text, length);
    free(text);
    return copy;
}

bool wer_arena_own(struct wer_arena *arena, void (*release)(void *), void *resource)
{
    struct wer_arena_cleanup *cleanup = WER_NEW(arena, struct wer_arena_cleanup, 1);
    if (!cleanup) {
        release(resource);
        return false;
    }
    *cleanup = (struct wer_arena_cleanup){ arena->cleanups, release, resource };
    arena->cleanups = cleanup;
    return true;
}

void wer_arena_free(struct wer_arena *arena)
{
    for (struct wer_arena_cleanup *cleanup = arena->cleanups; cleanup; cleanup = cleanup->next)
        cleanup->release(cleanup->resource);
    while (arena->blocks) {
        struct wer_arena_block *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
    *arena = (struct wer_arena){ 0 };
}

size_t wer_arena_used(const struct wer_arena *arena)
{
    size_t used = 0;
    for (const struct wer_arena_block *block = arena->blocks; block; block = block->next)
        used += block->used;
    return used;
}

void wer_arena_reset(struct wer_arena *arena)
{
    const size_t used = wer_arena_used(arena);
    if (arena->blocks && !arena->blocks->next && !arena->cleanups) {
        arena->blocks->used = 0;
        arena->failed = false;
    } else {
        wer_arena_free(arena);
        add_block(arena, used + used / 4);
    }
}

bool wer_arena_grow(struct wer_arena *arena, void *items_address, int count, size_t size)
{
    // The capacity is kept just before the items.
    unsigned char *old;
    size_t capacity = 0;
    memcpy(&old, items_address, sizeof(old));
    if (old)
        memcpy(&capacity, old - ALIGNMENT, sizeof(capacity));
    if ((size_t)count < capacity)
        return true;
    capacity = WER_MAX(2 * capacity, (size_t)FIRST_CAPACITY);
    unsigned char *grown = wer_arena_alloc(arena, 1, ALIGNMENT + capacity * size);
    if (!grown)
        return false;
    memcpy(grown, &capacity, sizeof(capacity));
    grown += ALIGNMENT;
    if (old)
        memcpy(grown, old, count * size);
    memcpy(items_address, &grown, sizeof(grown));
    return true;
}

#include "core/base/table.h"

#include "core/base/error.h"

#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <string.h>

struct pair {
    const char *key;
    void *value;
};

static int compare_keys(const void *a, const void *b)
{
    return strcmp(((const struct pair *)a)->key, ((const struct pair *)b)->key);
}

static void leave_to_arena(void *entry)
{
    (void)entry;
}

static void destroy_nodes(void *table)
{
    tdestroy(((struct wer_table *)table)->root, leave_to_arena);
    ((struct wer_table *)table)->root = NULL;
}

void *wer_table_get(const struct wer_table *table, const char *key)
{
    struct pair **found = tfind(&(struct pair){ .key = key }, &table->root, compare_keys);
    return found ? (*found)->value : NULL;
}

bool wer_table_set(struct wer_table *table, struct wer_arena *arena, const char *key, void *value)
{
    struct pair *entry = WER_NEW(arena, struct pair, 1);
    if (!entry || !(entry->key = wer_arena_strndup(arena, key, strlen(key))))
        return false;
    if (!table->root && !wer_arena_own(arena, destroy_nodes, table))
        return false;
    struct pair **found = tsearch(entry, &table->root, compare_keys);
    if (!found) {
        arena->failed = true;
        wer_note_lack_of_memory();
        return false;
    }
    (*found)->value = value;
    return true;
}

struct wer_number_key wer_number_key(uint64_t number)
{
    struct wer_number_key key;
    snprintf(key.text, sizeof(key.text), "%016" PRIx64, number);
    return key;
}

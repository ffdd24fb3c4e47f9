// A map from strings to pointers, owned by an arena. Zeroed, it is empty.
#pragma once

#include "core/base/arena.h"

struct wer_table {
    void *root;
};

void *wer_table_get(const struct wer_table *table, const char *key);

// Copies the key, and replaces any earlier value. The table must live as long as the arena.
bool wer_table_set(struct wer_table *table, struct wer_arena *arena, const char *key, void *value);

// The key for a hash or an address.
struct wer_number_key {
    char text[17];
};
struct wer_number_key wer_number_key(uint64_t number);

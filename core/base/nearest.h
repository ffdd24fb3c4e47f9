// Finds the name that a mistyped one was most likely meant to be.
#pragma once

// Zeroed, apart from `typed`.
struct wer_nearest {
    const char *typed;
    const char *best; // NULL until a name has been considered
    int distance;
};

void wer_nearest_consider(struct wer_nearest *nearest, const char *name);

// Of a list that ends with NULL.
const char *wer_nearest_of(const char *typed, const char *const *names);

// Prints what a command finds in a library, and counts it.
#pragma once

#include "cli/cli.h"

enum { MOST_STATUSES = 16 };

struct tally {
    struct request *request;
    FILE *out;
    bool lists_all; // and not only what needs a look
    struct {
        char name[16];
        int count;
    } statuses[MOST_STATUSES];
    int total, needing_look;
};

struct wer_batch_listener listener_of(struct tally *tally);

int count_of(const struct tally *tally, const char *status);

// A line such as "40 scenes: 2 changed, 38 identical".
void print_totals(const struct tally *tally);

// A line of `lead`, a path that the user gave, and `tail`.
void print_path(const struct tally *tally, const char *lead, const char *path, const char *tail);

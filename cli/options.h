// The options, from tables that both the parser and --help read.
#pragma once

#include "cli/cli.h"

enum kind { SET, CLEAR, TEXT, LIST, NUMBER, COUNT, SEED, CHOICE, RATE, SIZE, POINT, CLOCK, BYTES };

// Sets of commands.
enum { ENCODERS = COMMAND_RENDER };

struct choice {
    const char *name, *argument;
    unsigned commands;
    enum kind kind;
    size_t offset; // in struct request
    const char *help;
};

#define AT(member) offsetof(struct request, member)

// Those that say how a clip is written. The last has no name.
extern const struct choice encoding_options[];

// `request` has its command set. Returns an exit code, having said what is wrong.
int parse_options(struct request *request, int argc, char **argv);

void free_options(struct request *request);

void print_options(enum command command);

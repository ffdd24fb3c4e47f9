// The options, from one table that both the parser and --help read.
#pragma once

#include "cli/cli.h"

// `request` has its command set. Returns an exit code, having said what is wrong.
int parse_options(struct request *request, int argc, char **argv);

void free_options(struct request *request);

void print_options(enum command command);

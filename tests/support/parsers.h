// One way into each parser that we wrote, for the fuzzer and for the tests that damage files. None may crash,
// whatever the bytes, and one that refuses them must say why.
#pragma once

#include "core/base/util.h"

struct parser {
    const char *name;
    const char *endings[4];              // of the files that it reads
    bool (*run)(struct wer_bytes input); // whether it took them
};

// The last has no name.
extern const struct parser parsers[];

// Several files in one input: each is this byte, its name on a line, and its contents. Unlike a package, that
// stays whole when a file grows.
#define BUNDLE_MARK '\x1e'

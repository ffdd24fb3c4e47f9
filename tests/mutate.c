// Writes a copy of a package with a few seeded faults, in its table or in a file inside. tests/check_mutants
// runs it.
//
// usage: mutate PACKAGE SEED OUTPUT
#include "core/base/file.h"
#include "core/base/random.h"
#include "core/format/pkg.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER = 160 }; // bytes, where a binary file's counts and sizes mostly are

static uint64_t seed;
static struct wer_arena arena;

static size_t below(size_t limit)
{
    return limit ? wer_random_next(&seed) % limit : 0;
}

static struct wer_bytes splice(struct wer_bytes bytes, size_t at, size_t removed, const void *added,
                               size_t size)
{
    removed = WER_MIN(removed, bytes.size - at);
    uint8_t *result = wer_arena_alloc(&arena, bytes.size - removed + size, 1);
    memcpy(mempcpy(mempcpy(result, bytes.data, at), added, size), bytes.data + at + removed,
           bytes.size - at - removed);
    return (struct wer_bytes){ result, bytes.size - removed + size };
}

// A word or a number becomes another, so that the text mostly still parses.
static struct wer_bytes change_word(struct wer_bytes text)
{
    static const char *const words[] = { "0",          "-1",    "1e39",   "-1e39", "1e-40", "4294967296",
                                         "2147483647", "16385", "100000", "1e999", "nan",   "null",
                                         "true",       "[]",    "{}",     "\"\"" };
    size_t at[2], length[2] = { 0, 0 };
    bool numbers = below(3) > 0;
    for (int i = 0; i < 2; i++) {
        for (at[i] = below(text.size); at[i] < text.size && !(numbers ? isdigit : isalnum)(text.data[at[i]]);)
            at[i]++;
        while (at[i] > 0 && isalnum(text.data[at[i] - 1]))
            at[i]--;
        while (at[i] + length[i] < text.size &&
               (isalnum(text.data[at[i] + length[i]]) || text.data[at[i] + length[i]] == '.'))
            length[i]++;
    }
    const char *word = words[below(WER_COUNT(words))];
    return below(3) ? splice(text, at[0], length[0], word, strlen(word))
                    : splice(text, at[0], length[0], text.data + at[1], length[1]);
}

static struct wer_bytes damage(struct wer_bytes bytes, size_t header)
{
    static const uint32_t numbers[] = { 0,          1,          3,          255,        16384,     65536,
                                        0x7fffffff, 0x80000000, 0xffffffff, 0x7f800000, 0x7fc00000 };
    size_t at = below(below(4) ? WER_MIN(header, bytes.size) : bytes.size), choice = below(8);
    uint8_t byte = (uint8_t)below(256);
    return choice == 0  ? splice(bytes, at, bytes.size, "", 0)
           : choice < 4 ? splice(bytes, at, 4, &numbers[below(WER_COUNT(numbers))], 4)
                        : splice(bytes, at, choice != 4, &byte, 1);
}

int main(int argc, char **argv)
{
    struct wer_bytes bytes;
    struct wer_pkg pkg = { 0 };
    struct wer_error err = { WER_E_USAGE, "usage: mutate PACKAGE SEED OUTPUT" };
    FILE *out =
        argc == 4 && wer_file_map(&arena, argv[1], &bytes, &err) && wer_pkg_parse(&arena, bytes, &pkg, &err)
            ? fopen(argv[3], "we")
            : NULL;
    if (!out) {
        fprintf(stderr, "%s\n", err.message);
        return 2;
    }
    seed = strtoull(argv[2], NULL, 10);
    if (below(8) == 0) {
        bytes = damage(bytes, (size_t)50 * pkg.entries.count);
        fwrite(bytes.data, 1, bytes.size, out);
    } else {
        for (size_t faults = 1 + below(8); faults > 0; faults--) {
            struct wer_pkg_entry *entry = &pkg.entries.items[below(pkg.entries.count)];
            for (int i = 0; i < pkg.entries.count; i++)
                entry = strcmp(pkg.entries.items[i].name, "scene.json") == 0 && below(4) == 0
                            ? &pkg.entries.items[i]
                            : entry;
            bool is_text = !memchr(entry->bytes.data, 0, entry->bytes.size);
            entry->bytes = is_text && below(8) ? change_word(entry->bytes) : damage(entry->bytes, HEADER);
        }
        wer_pkg_write(&pkg, out, &err);
    }
    wer_arena_free(&arena);
    return fclose(out) != 0;
}

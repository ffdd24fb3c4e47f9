#include "core/base/nearest.h"

#include "core/base/util.h"

#include <string.h>

enum { COMPARED = 64 }; // bytes of each name

// Levenshtein's distance, where the wrong letter case costs half.
static int distance_between(const char *a, const char *b)
{
    int length = (int)strnlen(b, COMPARED), row[COMPARED + 1];
    for (int j = 0; j <= length; j++)
        row[j] = 2 * j;
    for (int i = 0; i < COMPARED && a[i]; i++) {
        int diagonal = row[0];
        row[0] += 2;
        for (int j = 0; j < length; j++) {
            int replaced = diagonal + (a[i] == b[j] ? 0 : (a[i] | 0x20) == (b[j] | 0x20) ? 1 : 2);
            diagonal = row[j + 1];
            row[j + 1] = WER_MIN(replaced, WER_MIN(row[j], row[j + 1]) + 2);
        }
    }
    return row[length];
}

void wer_nearest_consider(struct wer_nearest *nearest, const char *name)
{
    int distance = distance_between(nearest->typed, name);
    if (!nearest->best || distance < nearest->distance)
        *nearest = (struct wer_nearest){ nearest->typed, name, distance };
}

const char *wer_nearest_of(const char *typed, const char *const *names)
{
    struct wer_nearest nearest = { .typed = typed };
    for (; *names; names++)
        wer_nearest_consider(&nearest, *names);
    return nearest.best;
}

#include "core/base/util.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

bool wer_same_bytes(const void *a, const void *b, size_t size)
{
    return memcmp(a, b, size) == 0;
}

bool wer_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool wer_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && strcasecmp(text + length - tail, suffix) == 0;
}

int wer_index_of(const char *name, const char *const *list)
{
    for (int i = 0; name && list[i]; i++)
        if (strcmp(name, list[i]) == 0)
            return i;
    return -1;
}

double wer_parse_number(const char *text, char **end)
{
    locale_t c_locale = newlocale(LC_ALL_MASK, "C", NULL); // a static object: this cannot fail
    double value = strtod_l(text, end, c_locale);
    freelocale(c_locale);
    return value;
}

static double read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double wer_now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

double wer_thread_seconds(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

double wer_peak_megabytes(void)
{
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 ? (double)usage.ru_maxrss / 1024 : 0;
}

#include "core/base/util.h"

#include <fcntl.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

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

struct wer_memory wer_memory_of(pid_t process)
{
    char text[64], *second;
    snprintf(text, sizeof(text), "/proc/%d/statm", (int)process);
    int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return (struct wer_memory){ 0 };
    ssize_t length = read(file, text, sizeof(text) - 1);
    text[WER_MAX(length, 0)] = '\0';
    close(file);
    int64_t mapped = strtoll(text, &second, 10);
    return (struct wer_memory){ mapped * getpagesize(), strtoll(second, NULL, 10) * getpagesize() };
}

double wer_resident_megabytes(void)
{
    return (double)wer_memory_of(getpid()).resident / (1 << 20);
}

#include "cli/values.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// Reads a number and the mark after it, and returns what follows; or NULL.
static const char *read_number(const char *text, const char *marks, double least, double most, double *number)
{
    if (!text)
        return NULL;
    // Plain digits only: strtod() would take 0x10 as hexadecimal.
    char digits[64] = "", *end;
    size_t length = strspn(text, " +-.0123456789eE");
    if (length == 0 || length >= sizeof(digits))
        return NULL;
    *number = strtod(memcpy(digits, text, length), &end);
    text += length;
    bool ends_right = *marks ? *text && strchr(marks, *text) : !*text;
    return !*end && ends_right && *number >= least && *number <= most ? text + (*marks != '\0') : NULL;
}

bool parse_number(const char *text, double least, double most, double *number)
{
    return read_number(text, "", least, most, number) != NULL;
}

bool parse_whole(const char *text, double least, double most, int64_t *whole)
{
    double number = 0;
    bool ok = parse_number(text, least, most, &number) && number == floor(number);
    *whole = ok ? (int64_t)number : 0;
    return ok;
}

bool parse_seed(const char *text, uint64_t *seed)
{
    char *end;
    errno = 0;
    *seed = strtoull(text, &end, 10);
    return end != text && !*end && errno == 0;
}

bool parse_rate(const char *text, struct wer_ratio *rate)
{
    double num = 0, den = 1;
    if (strchr(text, '/') ? !parse_number(read_number(text, "/", 1e-3, 1e6, &num), 1e-3, 1e6, &den)
                          : !parse_number(text, 1e-3, 1e3, &num))
        return false;
    double ntsc = round(num * 1.001);
    if (den == 1 && fmod(ntsc, 6) == 0 && ntsc >= 24 && num != ntsc && fabs(num - ntsc / 1.001) < 0.005) {
        num = ntsc * 1000;
        den = 1001;
    }
    int64_t top = llround(num * 1e6), bottom = llround(den * 1e6), a = top, b = bottom;
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    *rate = (struct wer_ratio){ (int)(top / a), (int)(bottom / a) };
    return top / a <= INT_MAX && bottom / a <= INT_MAX && num / den <= 1000;
}

// Two whole numbers from 1, with a mark between them.
static bool parse_pair(const char *text, const char *marks, int *first, int *second)
{
    double a = 0, b = 0;
    if (!parse_number(read_number(text, marks, 1, INT_MAX, &a), 1, INT_MAX, &b))
        return false;
    *first = (int)a;
    *second = (int)b;
    return *first == a && *second == b;
}

bool parse_size(const char *text, int *width, int *height)
{
    return parse_pair(text, "xX", width, height);
}

bool parse_shard(const char *text, int shard[2])
{
    return parse_pair(text, "/", &shard[0], &shard[1]) && shard[0] <= shard[1];
}

bool parse_times(const char *text, struct wer_times *times)
{
    struct wer_ratio fps = wer_check_defaults().render.fps;
    double rate = (double)fps.num / fps.den;
    for (times->count = 0; times->count < WER_MAX_TIMES;) {
        bool is_last = !strchr(text, ',');
        double *time = &times->at[times->count++];
        if (!(text = read_number(text, is_last ? "" : ",", 0, 1e9, time)) ||
            (times->count > 1 && round(*time * rate) <= round(time[-1] * rate)))
            return false;
        if (is_last)
            return true;
    }
    return false;
}

bool parse_point(const char *text, float point[2])
{
    double x = 0, y = 0;
    if (!parse_number(read_number(text, ",", 0, 1, &x), 0, 1, &y))
        return false;
    point[0] = (float)x;
    point[1] = (float)y;
    return true;
}

bool parse_clock(const char *text, int64_t *seconds)
{
    static const char *const forms[] = { "%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M",
                                         "%Y-%m-%d %H:%M", "%Y-%m-%d" };
    struct tm when = { 0 }, zone;
    time_t now = time(NULL);
    bool found = strcmp(text, "now") == 0 && localtime_r(&now, &when);
    for (size_t i = 0; !found && i < sizeof(forms) / sizeof(*forms); i++) {
        when = (struct tm){ 0 };
        const char *rest = strptime(text, forms[i], &when);
        rest = rest && *rest ? strptime(rest, "%z", &zone) : rest;
        found = rest && !*rest;
    }
    int day = when.tm_mday;
    *seconds = timegm(&when);
    return found && when.tm_mday == day; // timegm() turns 30 February into March
}

bool parse_choice(const char *text, const char *choices, unsigned *index)
{
    for (*index = 0; *choices; ++*index) {
        size_t length = strcspn(choices, "|");
        if (length == strlen(text) && strncasecmp(text, choices, length) == 0)
            return true;
        choices += length + (choices[length] == '|');
    }
    return false;
}

bool parse_bytes(const char *text, int64_t *bytes)
{
    static const char prefixes[] = "kmg";
    char *end;
    double count = strtod(text, &end);
    const char *prefix = *end ? strchr(prefixes, *end | 0x20) : NULL;
    if (prefix)
        count *= pow(1000, (double)(prefix - prefixes + 1));
    end += prefix != NULL;
    if ((*end && strcasecmp(end, "b") != 0) || !(count >= 1 && count <= 1e15))
        return false;
    *bytes = (int64_t)count;
    return true;
}

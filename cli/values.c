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

bool parse_count(const char *text, int64_t *count)
{
    double number = 0;
    bool ok = parse_number(text, 1, 1e12, &number) && number == floor(number);
    *count = ok ? (int64_t)number : 0;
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

bool parse_size(const char *text, int *width, int *height)
{
    double across = 0, down = 0;
    if (!parse_number(read_number(text, "xX", 1, INT_MAX, &across), 1, INT_MAX, &down))
        return false;
    *width = (int)across;
    *height = (int)down;
    return *width == across && *height == down;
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

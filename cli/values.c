#include "cli/values.h"

#include "werender/regress.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define MOST_NUMBER 1e9
#define MOST_COUNT 1e12

// Reads the first `length` characters of the text, which must be one number.
static bool read_number(const char *text, size_t length, double least, double most, double *number)
{
    // Plain digits only: strtod() would take 0x10 as hexadecimal.
    char digits[64] = "", *end;
    if (length == 0 || length >= sizeof(digits) || strspn(text, " +-.0123456789eE") < length)
        return false;
    memcpy(digits, text, length);
    *number = strtod(digits, &end);
    return *end == '\0' && *number >= least && *number <= most;
}

static bool read_all(const char *text, double least, double most, double *number)
{
    return read_number(text, strlen(text), least, most, number);
}

static bool read_whole(const char *text, double least, double most, int64_t *whole)
{
    double number;
    if (!read_all(text, least, most, &number) || number != floor(number))
        return false;
    *whole = (int64_t)number;
    return true;
}

// Two numbers with a mark between them.
static bool read_pair(const char *text, const char *mark, double least, double most, double pair[2])
{
    const char *middle = strcasestr(text, mark);
    if (!middle || !read_number(text, middle - text, least, most, &pair[0]))
        return false;
    return read_all(middle + strlen(mark), least, most, &pair[1]);
}

static bool read_whole_pair(const char *text, const char *mark, int *first, int *second)
{
    double pair[2];
    if (!read_pair(text, mark, 1, INT_MAX, pair))
        return false;
    *first = (int)pair[0];
    *second = (int)pair[1];
    return *first == pair[0] && *second == pair[1];
}

bool append_string(struct wer_strings *list, const char *text)
{
    const char **items = reallocarray((void *)list->items, list->count + 1, sizeof(*items));
    if (!items)
        return false;
    items[list->count++] = text;
    list->items = items;
    return true;
}

static bool set_flag(struct value value)
{
    *(bool *)value.field = true;
    return true;
}

static bool clear_flag(struct value value)
{
    *(bool *)value.field = false;
    return true;
}

static bool parse_text(struct value value)
{
    *(const char **)value.field = value.text;
    return *value.text != '\0';
}

static bool parse_item(struct value value)
{
    return append_string(value.field, value.text);
}

static bool parse_number(struct value value)
{
    return read_all(value.text, 0, MOST_NUMBER, value.field);
}

static bool parse_positive(struct value value)
{
    return read_all(value.text, 1 / MOST_NUMBER, MOST_NUMBER, value.field);
}

static bool parse_count(struct value value)
{
    return read_whole(value.text, 1, MOST_COUNT, value.field);
}

static bool parse_index(struct value value)
{
    return read_whole(value.text, 0, MOST_COUNT, value.field);
}

static bool parse_seed(struct value value)
{
    char *end;
    errno = 0;
    *(uint64_t *)value.field = strtoull(value.text, &end, 10);
    return end != value.text && *end == '\0' && errno == 0;
}

static bool parse_choice(struct value value)
{
    const char *choice = value.choices;
    for (unsigned index = 0; *choice; index++) {
        size_t length = strcspn(choice, "|");
        if (length == strlen(value.text) && strncasecmp(value.text, choice, length) == 0) {
            *(unsigned *)value.field = index;
            return true;
        }
        choice += length + (choice[length] == '|');
    }
    return false;
}

static int64_t greatest_common_divisor(int64_t a, int64_t b)
{
    return b == 0 ? a : greatest_common_divisor(b, a % b);
}

// The usual roundings of NTSC rates, such as 29.97, mean the exact ones.
static void make_ntsc_exact(double fraction[2])
{
    double nominal = round(fraction[0] * 1.001);
    if (fraction[1] != 1 || nominal < 24 || fmod(nominal, 6) != 0)
        return;
    if (fabs(fraction[0] - nominal / 1.001) < 0.005) {
        fraction[0] = nominal * 1000;
        fraction[1] = 1001;
    }
}

static bool parse_rate(struct value value)
{
    double fraction[2] = { 0, 1 };
    bool read = strchr(value.text, '/') ? read_pair(value.text, "/", 1e-3, 1e6, fraction)
                                        : read_all(value.text, 1e-3, 1e3, &fraction[0]);
    if (!read || fraction[0] / fraction[1] > 1000)
        return false;
    make_ntsc_exact(fraction);
    int64_t num = llround(fraction[0] * 1e6), den = llround(fraction[1] * 1e6);
    int64_t divisor = greatest_common_divisor(num, den);
    if (num / divisor > INT_MAX || den / divisor > INT_MAX)
        return false;
    *(struct wer_ratio *)value.field =
        (struct wer_ratio){ .num = (int)(num / divisor), .den = (int)(den / divisor) };
    return true;
}

static bool parse_size(struct value value)
{
    struct wer_render_opts *render = value.field;
    render->width = render->height = 0;
    render->native_size = strcmp(value.text, "native") == 0;
    if (render->native_size)
        return true;
    int64_t side;
    if (!read_whole(value.text, 1, INT_MAX, &side))
        return read_whole_pair(value.text, "x", &render->width, &render->height);
    render->longer_side = (int)side;
    return true;
}

static bool parse_screen(struct value value)
{
    int *size = value.field;
    return read_whole_pair(value.text, "x", &size[0], &size[1]);
}

static bool parse_point(struct value value)
{
    double pair[2];
    if (!read_pair(value.text, ",", 0, 1, pair))
        return false;
    float *point = value.field;
    point[0] = (float)pair[0];
    point[1] = (float)pair[1];
    return true;
}

static struct wer_render_opts *render_opts_of_focus(struct value value)
{
    return (void *)((char *)value.field - offsetof(struct wer_render_opts, focus));
}

static bool parse_focus(struct value value)
{
    static const char prefix[] = "layer:";
    struct wer_render_opts *opts = render_opts_of_focus(value);
    opts->focus_layer = NULL;
    if (strncmp(value.text, prefix, strlen(prefix)) != 0)
        return parse_point(value);
    opts->focus_layer = value.text + strlen(prefix);
    return opts->focus_layer[0] != '\0';
}

static bool parse_clip_focus(struct value value)
{
    if (strcasecmp(value.text, "auto") != 0)
        return parse_focus(value);
    render_opts_of_focus(value)->focus_layer = NULL;
    *(float *)value.field = NAN;
    return true;
}

static bool parse_zoom(struct value value)
{
    return read_all(value.text, 1, 100, value.field);
}

// As CSS has it, but the # may be left out, since a shell takes it for a comment.
static bool read_hex_colour(const char *text, float colour[3])
{
    if (text[0] == '#')
        text++;
    size_t length = strlen(text);
    if ((length != 3 && length != 6) || strspn(text, "0123456789abcdefABCDEF") != length)
        return false;
    unsigned long number = strtoul(text, NULL, 16);
    int bits = length == 3 ? 4 : 8;
    unsigned long most = (1ul << bits) - 1;
    for (int channel = 0; channel < 3; channel++)
        colour[channel] = (float)(number >> (2 - channel) * bits & most) / (float)most;
    return true;
}

static bool parse_background(struct value value)
{
    static const struct {
        const char *name, *hex;
    } names[] = { { "black", "000" },   { "white", "fff" }, { "grey", "808080" },
                  { "gray", "808080" }, { "red", "f00" },   { "green", "008000" },
                  { "lime", "0f0" },    { "blue", "00f" },  { "magenta", "f0f" } };
    struct wer_background *background = value.field;
    if (strcasecmp(value.text, "transparent") == 0) {
        *background = (struct wer_background){ .kind = WER_BACKGROUND_TRANSPARENT };
        return true;
    }
    background->kind = WER_BACKGROUND_COLOUR;
    for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++)
        if (strcasecmp(value.text, names[i].name) == 0)
            return read_hex_colour(names[i].hex, background->colour);
    return read_hex_colour(value.text, background->colour);
}

// A zone is accepted and ignored, since the scene sees only the time on the wall.
static bool read_date(const char *text, struct tm *when)
{
    static const char *const forms[] = { "%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M",
                                         "%Y-%m-%d %H:%M",    "%Y-%m-%d",          NULL };
    if (strcmp(text, "now") == 0) {
        time_t now = time(NULL);
        return localtime_r(&now, when) != NULL;
    }
    for (const char *const *form = forms; *form; form++) {
        struct tm zone;
        *when = (struct tm){ 0 };
        const char *rest = strptime(text, *form, when);
        if (rest && *rest)
            rest = strptime(rest, "%z", &zone);
        if (rest && !*rest)
            return true;
    }
    return false;
}

static bool parse_clock(struct value value)
{
    struct tm when;
    if (!read_date(value.text, &when))
        return false;
    int day = when.tm_mday;
    *(int64_t *)value.field = timegm(&when);
    return when.tm_mday == day; // timegm() turns 30 February into March
}

// k, M and G are powers of 1000, so that "5M" is under a limit of either kind.
static bool parse_bytes(struct value value)
{
    static const char prefixes[] = "kmg";
    char *unit;
    double count = strtod(value.text, &unit);
    const char *prefix = *unit ? strchr(prefixes, *unit | 0x20) : NULL;
    if (prefix) {
        count *= pow(1000, (double)(prefix - prefixes + 1));
        unit++;
    }
    if ((*unit && strcasecmp(unit, "b") != 0) || !(count >= 1 && count <= 1e15))
        return false;
    *(int64_t *)value.field = (int64_t)count;
    return true;
}

static bool parse_shard(struct value value)
{
    int *shard = value.field;
    return read_whole_pair(value.text, "/", &shard[0], &shard[1]) && shard[0] <= shard[1];
}

static bool parse_times(struct value value)
{
    struct wer_ratio fps = wer_check_defaults().render.fps;
    struct wer_times *times = value.field;
    const char *text = value.text;
    double last_frame = -1;
    times->count = 0;
    while (times->count < WER_MAX_TIMES) {
        size_t length = strcspn(text, ",");
        double *time = &times->at[times->count++];
        if (!read_number(text, length, 0, MOST_NUMBER, time))
            return false;
        double frame = round(*time * ((double)fps.num / fps.den));
        if (frame <= last_frame)
            return false;
        if (text[length] == '\0')
            return true;
        last_frame = frame;
        text += length + 1;
    }
    return false;
}

static bool parse_start(struct value value)
{
    if (strcasecmp(value.text, "auto") != 0)
        return parse_number(value);
    *(double *)value.field = NAN;
    return true;
}

// Two numbers with a mark between them, or one that stands for both.
static bool read_one_or_two(const char *text, const char *mark, double least, double pair[2])
{
    if (strstr(text, mark))
        return read_pair(text, mark, least, MOST_NUMBER, pair);
    if (!read_all(text, least, MOST_NUMBER, &pair[0]))
        return false;
    pair[1] = pair[0];
    return true;
}

static bool parse_range(struct value value)
{
    double *range = value.field;
    return read_one_or_two(value.text, "..", 1 / MOST_NUMBER, range) && range[0] <= range[1];
}

static bool parse_spans(struct value value)
{
    return read_one_or_two(value.text, ",", 0, value.field);
}

static bool parse_limit(struct value value)
{
    if (strcasecmp(value.text, "none") != 0)
        return parse_bytes(value);
    *(int64_t *)value.field = 0;
    return true;
}

bool is_exportable(const struct wer_output_format *format)
{
    return format->kind == WER_OUTPUT_VIDEO || format->kind == WER_OUTPUT_ANIMATION ||
           format->kind == WER_OUTPUT_STILL;
}

static bool add_format(struct format_list *list, const char *name)
{
    const struct wer_output_format *format = wer_output_format_named(name);
    if (!format || !is_exportable(format) || list->count == MOST_FORMATS)
        return false;
    for (int i = 0; i < list->count; i++)
        if (list->at[i] == format)
            return true;
    list->at[list->count++] = format;
    return true;
}

static bool parse_formats(struct value value)
{
    static const char separators[] = ", ";
    struct format_list *list = value.field;
    list->count = 0;
    for (const char *text = value.text + strspn(value.text, separators); *text;
         text += strspn(text, separators)) {
        char name[32];
        size_t length = strcspn(text, separators);
        snprintf(name, sizeof(name), "%.*s", (int)length, text);
        if (!add_format(list, name))
            return false;
        text += length;
    }
    return list->count > 0;
}

static const struct {
    bool (*parse)(struct value value);
    const char *description;
} kinds[] = {
    [SET] = { set_flag, NULL },
    [CLEAR] = { clear_flag, NULL },
    [TEXT] = { parse_text, NULL },
    [LIST] = { parse_item, NULL },
    [NUMBER] = { parse_number, "a number, not below 0" },
    [POSITIVE] = { parse_positive, "a number above 0" },
    [COUNT] = { parse_count, "a whole number, from 1" },
    [INDEX] = { parse_index, "a whole number, from 0" },
    [SEED] = { parse_seed, "a whole number" },
    [CHOICE] = { parse_choice, NULL },
    [RATE] = { parse_rate, "a rate up to 1000, such as 30, 29.97 or 30000/1001" },
    [SIZE] = { parse_size, "a size such as 1920x1080, a longer side such as 960, or native" },
    [SCREEN] = { parse_screen, "a size such as 2560x1440" },
    [POINT] = { parse_point, "two numbers from 0 to 1, such as 0.5,0.25" },
    [FOCUS] = { parse_focus, "two numbers from 0 to 1, such as 0.5,0.25, or layer:NAME" },
    [CLIP_FOCUS] = { parse_clip_focus, "two numbers from 0 to 1, such as 0.5,0.25, layer:NAME or auto" },
    [ZOOM] = { parse_zoom, "a number from 1 to 100" },
    [BACKGROUND] = { parse_background, "transparent, black, white or a colour such as '#ff8800'" },
    [CLOCK] = { parse_clock, "a time such as 2025-06-01T10:09:30, or now" },
    [BYTES] = { parse_bytes, "a size such as 5M, 800k or 1000000" },
    [SHARD] = { parse_shard, "a share such as 2/5, counting from 1" },
    [TIMES] = { parse_times, "up to 32 rising times in seconds, at least a frame apart, such as 1,5,9" },
    [START] = { parse_start, "a number, not below 0, or auto" },
    [RANGE] = { parse_range, "a number above 0, or a rising range such as 8..30" },
    [SPANS] = { parse_spans, "two numbers, not below 0, such as 1,2.5" },
    [LIMIT] = { parse_limit, "a size such as 5M, 800k or 1000000, or none" },
    [FORMATS] = { parse_formats, "a list such as mp4 or jpg,webp; --help has them all" },
};

bool parse_value(enum value_kind kind, struct value value)
{
    return kinds[kind].parse(value);
}

const char *describe_value(enum value_kind kind)
{
    return kinds[kind].description;
}

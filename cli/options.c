#include "cli/options.h"

#include "cli/values.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum {
    RENDER = COMMAND_RENDER,
    SCENE = COMMAND_RENDER | COMMAND_INSPECT,
    ALL = SCENE | COMMAND_EXTRACT | COMMAND_PACK
};

static const struct choice scene_options[] = {
    { "output", "PATH", RENDER, TEXT, AT(output),
      "x.mp4, .mkv, .mov, .webm, .gif, .webp; still.png; dir/ or f%04d.png; x.framehash; x.y4m or -" },
    { "output", "DIR", COMMAND_EXTRACT, TEXT, AT(output), "the folder to unpack into" },
    { "output", "FILE", COMMAND_PACK, TEXT, AT(output), "the package to write" },
    { "frames", "N", RENDER, COUNT, AT(render.frames), "length in frames (1 for a still)" },
    { "duration", "SECONDS", RENDER, NUMBER, AT(duration),
      "length in seconds (10; a video plays a whole --audio)" },
    { "fps", "RATE", RENDER, RATE, AT(render.fps),
      "such as 60, 29.97 or 30000/1001 (30; 25 for GIF and WebP)" },
    { "start", "SECONDS", RENDER, NUMBER, AT(render.start),
      "scene time of the first frame (0; 5 for a still)" },
    { "speed", "X", RENDER, NUMBER, AT(render.speed), "scene seconds for each second of the clip (1)" },
    { "size", "WxH|native", RENDER, SIZE, AT(render),
      "(the scene's shape, with a longer side of 1920; 640 for GIF and WebP)" },
    { "fit", "cover|contain|stretch", RENDER, CHOICE, AT(render.fit), "when the shapes differ (cover)" },
    { "focus", "X,Y", RENDER, POINT, AT(render.focus),
      "the point that a crop keeps, 0 to 1 from the top left (0.5,0.5)" },
    { "hide", "LAYER", SCENE, LIST, AT(scene.hide), "leave a layer out, by name or id; repeatable" },
    { "only", "LAYER", SCENE, LIST, AT(scene.only), "leave all other layers out; repeatable" },
    { "set", "NAME=VALUE", SCENE, LIST, AT(scene.properties), "set a user property; repeatable" },
    { "no-hdr", NULL, RENDER, CLEAR, AT(render.hdr), "use 8-bit bloom even where the scene asks for HDR" },
    { "cold", NULL, RENDER, SET, AT(render.cold),
      "start particles empty, as a desktop does, not in their steady state" },
    { "seed", "N", RENDER, SEED, AT(render.seed), "for the scene's random numbers (0)" },
    { "clock", "ISO8601|now", RENDER, CLOCK, AT(render.clock),
      "the time of day that the scene sees (2025-06-01T10:09:30)" },
    { 0 },
};

static const struct choice other_options[] = {
    { "assets", "DIR|auto", SCENE, TEXT, AT(scene.assets),
      "take stock files from a Wallpaper Engine install (built in)" },
    { "backend", "auto|egl|osmesa", RENDER, CHOICE, AT(render.backend), "where GL comes from (auto)" },
    { "device", "auto|cpu|gpu", RENDER, CHOICE, AT(render.device),
      "what draws (auto: a GPU if there is one)" },
    { "plan", "fast|full|naive", RENDER, CHOICE, AT(render.plan), "how much work is saved (fast)" },
    { "stats", "FILE", RENDER, TEXT, AT(stats), "write times and memory as JSON" },
    { "json", NULL, COMMAND_INSPECT, SET, AT(json), "print JSON" },
    { "raw", NULL, COMMAND_EXTRACT, SET, AT(raw), "leave textures as .tex only" },
    { "quiet", NULL, ALL, SET, AT(quiet), "print only errors and what is left out" },
    { "help", NULL, ALL, SET, AT(help), "print this" },
    { "version", NULL, ALL, SET, AT(version), "print the version" },
    { 0 },
};

enum { MOST_OPTIONS = 128, FIRST_CODE = 256 };

// The options of a command, followed by NULL.
struct listing {
    const struct choice *at[MOST_OPTIONS + 1];
};

static struct listing options_of(enum command command)
{
    static const struct choice *const tables[] = { scene_options, encoding_options, other_options, NULL };
    struct listing listing = { 0 };
    for (int table = 0, count = 0; tables[table]; table++)
        for (const struct choice *option = tables[table]; option->name && count < MOST_OPTIONS; option++)
            if (option->commands & command)
                listing.at[count++] = option;
    return listing;
}

static const char *const short_forms[][2] = { { "output", "o" }, { "quiet", "q" }, { "help", "h" } };

static int short_form(const struct choice *option)
{
    for (size_t i = 0; i < sizeof(short_forms) / sizeof(*short_forms); i++)
        if (strcmp(option->name, short_forms[i][0]) == 0)
            return short_forms[i][1][0];
    return 0;
}

void print_options(enum command command)
{
    struct listing options = options_of(command);
    for (int i = 0; options.at[i]; i++) {
        const struct choice *option = options.at[i];
        int width = short_form(option) ? printf("  -%c, ", short_form(option)) : printf("      ");
        width += printf("--%s %s", option->name, option->argument ? option->argument : "");
        printf("%*s%s\n", width < 35 ? 35 - width : 1, "", option->help);
    }
}

static bool append(struct wer_strings *list, const char *text)
{
    const char **items = reallocarray((void *)list->items, list->count + 1, sizeof(*items));
    if (items) {
        items[list->count++] = text;
        list->items = items;
    }
    return items != NULL;
}

static bool store(const struct choice *option, const char *text, void *field)
{
    struct wer_render_opts *render = field;
    switch (option->kind) {
    case SET:
    case CLEAR:
        *(bool *)field = option->kind == SET;
        return true;
    case TEXT:
        *(const char **)field = text;
        return *text != '\0';
    case LIST:
        return append(field, text);
    case NUMBER:
        return parse_number(text, 0, 1e9, field);
    case COUNT:
        return parse_count(text, field);
    case SEED:
        return parse_seed(text, field);
    case CHOICE:
        return parse_choice(text, option->argument, field);
    case RATE:
        return parse_rate(text, field);
    case SIZE:
        render->native_size = strcmp(text, "native") == 0;
        return render->native_size || parse_size(text, &render->width, &render->height);
    case BYTES:
        return parse_bytes(text, field);
    case POINT:
        return parse_point(text, field);
    default:
        return parse_clock(text, field);
    }
}

static int take(struct request *request, const struct choice *option, const char *text)
{
    static const char *const expected[] = {
        [NUMBER] = "a number, not below 0",
        [COUNT] = "a whole number, from 1",
        [SEED] = "a whole number",
        [RATE] = "a rate up to 1000, such as 30, 29.97 or 30000/1001",
        [SIZE] = "a size such as 1920x1080, or native",
        [POINT] = "two numbers from 0 to 1, such as 0.5,0.25",
        [BYTES] = "a size such as 5M, 800k or 1000000",
        [CLOCK] = "a time such as 2025-06-01T10:09:30, or now",
    };
    if (!store(option, text, (char *)request + option->offset))
        return refuse(request, "--%s %s: expected %s", option->name, text,
                      expected[option->kind] ? expected[option->kind] : option->argument);
    request->frames_given |= option->offset == AT(render.frames);
    request->fps_given |= option->offset == AT(render.fps);
    request->start_given |= option->offset == AT(render.start);
    if (option->offset == AT(duration) && request->duration == 0)
        return refuse(request, "--duration %s: expected a number above 0", text);
    return EXIT_DONE;
}

int parse_options(struct request *request, int argc, char **argv)
{
    struct listing options = options_of(request->command);
    struct option longs[MOST_OPTIONS + 1] = { 0 };
    for (int i = 0; options.at[i]; i++)
        longs[i] =
            (struct option){ options.at[i]->name, options.at[i]->argument ? required_argument : no_argument,
                             NULL, FIRST_CODE + i };

    for (int code; (code = getopt_long(argc, argv, ":o:qh", longs, NULL)) != -1;) {
        const struct choice *option = NULL;
        for (int i = 0; options.at[i]; i++)
            if (code == FIRST_CODE + i || code == short_form(options.at[i]))
                option = options.at[i];
        if (code == ':')
            return refuse(request, "%s needs a value", argv[optind - 1]);
        if (!option && (code != '?' || (optopt > 0 && optopt < FIRST_CODE)))
            return refuse(request, "unknown option -%c; --help lists them", code == '?' ? optopt : code);
        if (!option)
            return refuse(request, "unknown option %s; --help lists them", argv[optind - 1]);
        int result = take(request, option, optarg);
        if (result != EXIT_DONE)
            return result;
    }
    request->input = optind < argc ? argv[optind] : NULL;
    return optind + 1 < argc
               ? refuse(request, "one input is expected, but there is also \"%s\"", argv[optind + 1])
               : EXIT_DONE;
}

void free_options(struct request *request)
{
    struct listing options = options_of(request->command);
    for (int i = 0; options.at[i]; i++)
        if (options.at[i]->kind == LIST)
            free((void *)((struct wer_strings *)((char *)request + options.at[i]->offset))->items);
}

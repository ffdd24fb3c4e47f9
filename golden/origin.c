#include "golden/origin.h"

#include "batch/disk.h"
#include "core/format/builtin.h"
#include "core/scene/scene.h"
#include "werender/werender.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>
#include <xxhash.h>

static void put_strings(struct wer_arena *arena, cJSON *parent, const char *key, struct wer_strings strings)
{
    cJSON *list = wer_put_array(arena, parent, key);
    for (size_t i = 0; i < strings.count; i++)
        wer_put_text(arena, list, NULL, strings.items[i]);
}

void wer_put_options(struct wer_arena *arena, cJSON *parent, const char *key,
                     const struct wer_check_opts *check)
{
    const struct wer_render_opts *render = &check->render;
    cJSON *json = wer_put_object(arena, parent, key), *times = wer_put_array(arena, json, "times");
    for (int i = 0; i < check->times.count; i++)
        wer_put_number(arena, times, NULL, check->times.at[i]);
    wer_put_text(arena, json, "size",
                 render->native_size ? "native"
                 : render->width     ? wer_arena_printf(arena, "%dx%d", render->width, render->height)
                                     : wer_arena_printf(arena, "%d", render->longer_side));
    wer_put_text(arena, json, "screen",
                 render->screen[0] ? wer_arena_printf(arena, "%dx%d", render->screen[0], render->screen[1])
                                   : "auto");
    wer_put_text(arena, json, "fit", (const char *[]){ "cover", "contain", "stretch" }[render->fit]);
    wer_put_text(arena, json, "focus", wer_arena_printf(arena, "%g,%g", render->focus[0], render->focus[1]));
    wer_put_text(arena, json, "plan", (const char *[]){ "fast", "full", "naive" }[render->plan]);
    wer_put_text(arena, json, "seed", wer_arena_printf(arena, "%ju", (uintmax_t)render->seed));
    wer_put_number(arena, json, "clock", (double)render->clock);
    wer_put_bool(arena, json, "cold", render->cold);
    wer_put_bool(arena, json, "no-hdr", !render->hdr);
    put_strings(arena, json, "set", check->scene.properties);
    put_strings(arena, json, "hide", check->scene.hide);
    put_strings(arena, json, "only", check->scene.only);
    put_strings(arena, json, "show", check->scene.show);
}

static bool was_read(const struct wer_files *files, const char *name)
{
    char folded[PATH_MAX] = "";
    for (size_t i = 0; name[i] && i + 1 < sizeof(folded); i++)
        folded[i] = (char)tolower((unsigned char)name[i]);
    return wer_table_get(&files->found, folded) != NULL;
}

// An install is hundreds of megabytes, so only the files that the scene took from it count.
static const char *describe_assets(struct wer_arena *arena, struct wer_scene *scene)
{
    uint64_t hash = 0;
    for (const struct wer_builtin *file = wer_builtins; file->name; file++)
        if (!wer_starts_with(file->name, "pages/"))
            hash = XXH3_64bits_withSeed(file->bytes.data, file->bytes.size, wer_hash_text(hash, file->name));
    const struct wer_files *files = &scene->wallpaper.files;
    wer_names names = { 0 };
    struct wer_error unreadable;
    if (files->assets && wer_folder_list(arena, files->assets, &names, &unreadable))
        for (int i = 0; i < names.count; i++)
            if (was_read(files, names.items[i]))
                hash = wer_hash_contents(hash, wer_path(arena, files->assets, names.items[i]));
    return wer_arena_printf(arena, "%s %s", files->assets ? "install" : "built-in", wer_hex(arena, hash));
}

static const char *describe_fonts(struct wer_arena *arena, const struct wer_scene *scene)
{
    struct wer_strings paths = wer_scene_system_files(scene);
    const char *text = paths.count ? "" : "none";
    for (size_t i = 0; text && i < paths.count; i++)
        text = wer_arena_printf(arena, "%s%s%s %.8s", text, i ? ", " : "", basename(paths.items[i]),
                                wer_hex(arena, wer_hash_contents(0, paths.items[i])));
    return text;
}

// Its family, model and name. llvmpipe's arithmetic differs between generations.
static const char *describe_cpu(struct wer_arena *arena)
{
    static const char *const keys[] = { "model name", "cpu family", "model\t", "CPU implementer",
                                        "CPU part" };
    const char *text = "";
    char line[256];
    FILE *file = fopen("/proc/cpuinfo", "re");
    while (file && text && fgets(line, sizeof(line), file) && line[0] != '\n') {
        const char *value = strstr(line, ": ");
        for (int i = 0; value && text && i < WER_COUNT(keys); i++)
            if (wer_starts_with(line, keys[i]))
                text = wer_arena_printf(arena, "%s%s%.*s", text, *text ? "/" : "",
                                        (int)strcspn(value + 2, "\n"), value + 2);
    }
    if (file)
        fclose(file);
    return text;
}

static void put_own_renderer(struct wer_arena *arena, cJSON *origin, struct wer_scene *scene)
{
    wer_put_text(arena, origin, "assets", describe_assets(arena, scene));
    const char *build = wer_hex(arena, wer_hash_contents(0, "/proc/self/exe"));
    wer_put_text(arena, origin, "version", wer_arena_printf(arena, WER_VERSION " build %.8s", build));
    wer_put_text(arena, origin, "fonts", describe_fonts(arena, scene));
}

void wer_put_origin(const struct wer_capture *capture, const char *title, const struct wer_player *player)
{
    struct wer_arena *arena = capture->arena;
    cJSON *origin = wer_put_object(arena, capture->manifest, "origin");
    wer_put_text(arena, origin, "title", title);
    wer_put_text(arena, origin, "driver", capture->renderer);
    if (!capture->scene && !player)
        return;
    wer_put_text(arena, origin, "files", wer_hex(arena, wer_hash_contents(0, capture->item->path)));
    wer_put_options(arena, origin, "options", &capture->check);
    wer_put_text(arena, origin, "cpu", describe_cpu(arena));
    if (player) {
        wer_put_text(arena, origin, "player", player->command);
        wer_put_text(arena, origin, "program", wer_hex(arena, player->program_hash));
    } else {
        put_own_renderer(arena, origin, capture->scene);
    }
}

// Of options, only those that differ and that both know of, since a later version may have more.
static const char *spell(struct wer_arena *arena, const cJSON *value, const cJSON *other)
{
    const char *text = cJSON_IsString(value) ? value->valuestring : "";
    for (const cJSON *option = cJSON_IsObject(value) ? value->child : NULL; option && text;
         option = option->next) {
        const cJSON *counterpart = wer_json_get(other, option->string);
        const char *printed = wer_json_print(arena, option, false);
        if (printed && counterpart && !cJSON_Compare(option, counterpart, true))
            text = wer_arena_printf(arena, "%s%s%s %s", text, *text ? ", " : "", option->string, printed);
    }
    return text ? text : "";
}

static bool was_painted(const cJSON *origin)
{
    return strcmp(wer_json_string(origin, "driver"), WER_PAINTER) == 0;
}

bool wer_have_same_painter(const cJSON *golden, const cJSON *manifest)
{
    const cJSON *before = wer_json_get(golden, "origin");
    const cJSON *now = wer_json_get(manifest, "origin");
    if (!was_painted(before) || !was_painted(now))
        return false;
    return strcmp(wer_json_string(before, "version"), wer_json_string(now, "version")) == 0;
}

// A GL driver's description starts with its short name, such as llvmpipe.
static const char *describe_renderers(struct wer_arena *arena, const char *before, const char *now)
{
    int before_length = (int)strcspn(before, "(,");
    int now_length = (int)strcspn(now, "(,");
    before_length -= before_length > 0 && before[before_length - 1] == ' ';
    now_length -= now_length > 0 && now[now_length - 1] == ' ';
    if (before_length == now_length && strncmp(before, now, now_length) == 0)
        return "the GL driver";
    return wer_arena_printf(arena, "the renderer, which changed from %.*s to %.*s", before_length, before,
                            now_length, now);
}

const char *wer_put_differences(struct wer_arena *arena, cJSON *row, const cJSON *golden,
                                const cJSON *manifest)
{
    static const struct {
        const char *key, *words;
    } subjects[] = {
        { "files", "the wallpaper's files" },
        { "options", "the options" },
        { "assets", "the assets" },
        { "fonts", "the system's fonts" },
        { "version", "werender's version" },
        { "player", "the player's command" },
        { "program", "the player's program" },
        { "driver", NULL },
        { "cpu", "the CPU type" },
    };
    const cJSON *origin_before = wer_json_get(golden, "origin");
    const cJSON *origin_now = wer_json_get(manifest, "origin");
    bool cpu_matters = !was_painted(origin_before) || !was_painted(origin_now);
    cJSON *list = wer_put_array(arena, row, "differs");
    const char *words = "";
    for (int i = 0; i < WER_COUNT(subjects); i++) {
        const char *key = subjects[i].key;
        const cJSON *was = wer_json_get(origin_before, key);
        const cJSON *is = wer_json_get(origin_now, key);
        if (!was || !is || (strcmp(key, "cpu") == 0 && !cpu_matters))
            continue;
        const char *before = spell(arena, was, is);
        const char *now = spell(arena, is, was);
        if (strcmp(before, now) == 0)
            continue;
        cJSON *item = wer_put_object(arena, list, NULL);
        wer_put_text(arena, item, "what", key);
        wer_put_text(arena, item, "golden", before);
        wer_put_text(arena, item, "now", now);
        const char *subject = subjects[i].words ? subjects[i].words : describe_renderers(arena, before, now);
        if (arena->failed)
            return "";
        words = wer_arena_printf(arena, "%s%s%s", words, *words ? ", " : "", subject);
    }
    return words ? words : "";
}

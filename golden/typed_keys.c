#include "golden/typed_keys.h"

#include "batch/disk.h"
#include "core/base/nearest.h"

#include <ctype.h>
#include <string.h>

// How far a key may be from the one that it was meant to be: a letter, or three if it holds an object too.
enum { NEAR = 2, NEAR_FOR_OBJECT = 6 };

static const char *const written_keys[] = { "version", "name",   "gaps_accepted", "gaps", "frames",
                                            "cpu_ms",  "origin", "known_failure", NULL };
static const char *const groups[] = { "options", "thresholds", NULL };

struct amender {
    struct wer_arena *arena;
    const struct wer_regress_opts *regress;
    struct wer_check_opts *check;
};

bool wer_is_unknown_key(const char *key)
{
    static const char *const remarks[] = { "note", "comments", NULL };
    return wer_index_of(key, written_keys) < 0 && wer_index_of(key, groups) < 0 &&
           wer_index_of(key, remarks) < 0;
}

// A value as it would stand on the command line. "" if memory runs out.
static const char *spell(struct wer_arena *arena, const cJSON *value)
{
    const char *text = cJSON_IsString(value) ? value->valuestring : wer_json_print(arena, value, false);
    return text ? text : "";
}

static bool amend(const struct amender *a, const char *name, const char *text, struct wer_error *err)
{
    if (a->arena->failed)
        return wer_fail_memory(err);
    if (!a->regress->amend)
        return wer_fail(err, WER_E_USAGE, "\"%s\" cannot be set here", name);
    return a->regress->amend(a->check, name, text, err);
}

// A list repeats an option that can be repeated. For any other it is one value, such as 1,5,9.
static bool apply_option(const struct amender *a, const cJSON *option, struct wer_error *err)
{
    static const char *const repeatable[] = { "hide", "only", "show", "set", NULL };
    const char *name = option->string;
    bool is_assignments = cJSON_IsObject(option) && strcmp(name, "set") == 0;
    if (cJSON_IsNull(option))
        return true;
    if (!cJSON_IsArray(option) && !is_assignments)
        return amend(a, name, spell(a->arena, option), err);
    const char *joined = NULL;
    for (const cJSON *value = option->child; value; value = value->next) {
        const char *text = spell(a->arena, value);
        if (is_assignments)
            text = wer_arena_printf(a->arena, "%s=%s", value->string, text);
        if (wer_index_of(name, repeatable) < 0)
            joined = joined ? wer_arena_printf(a->arena, "%s,%s", joined, text) : text;
        else if (!amend(a, name, text, err))
            return false;
    }
    if (a->arena->failed)
        return wer_fail_memory(err);
    return joined ? amend(a, name, joined, err) : true;
}

static bool check_not_repeated(const cJSON *object, const cJSON *member, struct wer_error *err)
{
    if (cJSON_GetObjectItemCaseSensitive(object, member->string) != member)
        return wer_fail(err, WER_E_USAGE, "\"%s\" is there twice; make one of them", member->string);
    return true;
}

static bool check_top_key(const struct amender *a, const cJSON *member, struct wer_error *err)
{
    if (!wer_is_unknown_key(member->string))
        return true;
    char lower_case[32] = "";
    for (size_t i = 0; member->string[i] && i + 1 < sizeof(lower_case); i++)
        lower_case[i] = (char)tolower((unsigned char)member->string[i]);
    struct wer_nearest nearest = { .typed = lower_case };
    for (int i = 0; groups[i]; i++)
        wer_nearest_consider(&nearest, groups[i]);
    if (nearest.distance <= (cJSON_IsObject(member) ? NEAR_FOR_OBJECT : NEAR))
        return wer_fail(err, WER_E_USAGE, "\"%s\" is no key of a manifest; is it meant to be \"%s\"?",
                        member->string, nearest.best);
    struct wer_check_opts trial = *a->check;
    struct amender tester = { .arena = a->arena, .regress = a->regress, .check = &trial };
    struct wer_error no_option;
    bool has_value = member->child || !(cJSON_IsNull(member) || cJSON_IsArray(member));
    if (has_value && apply_option(&tester, member, &no_option))
        return wer_fail(err, WER_E_USAGE, "\"%s\" belongs in \"%s\"", member->string,
                        wer_starts_with(member->string, "max-") ? "thresholds" : "options");
    return true;
}

static bool check_written_part(const cJSON *part, const char *where, const char *const *keys,
                               struct wer_error *err)
{
    for (const cJSON *member = cJSON_IsObject(part) ? part->child : NULL; member; member = member->next)
        if (wer_index_of(member->string, keys) < 0)
            return wer_fail(err, WER_E_USAGE, "\"%s\" would be lost, since each approval writes \"%s\" anew",
                            member->string, where);
    return true;
}

static bool check_keys(const struct amender *a, const cJSON *manifest, struct wer_error *err)
{
    static const char *const frame_keys[] = { "time",  "file",  "pixels", "bytes",
                                              "parts", "alone", "spread", NULL };
    static const char *const origin_keys[] = { "files", "options", "assets", "version", "fonts", "driver",
                                               "cpu",   "title",   "player", "program", NULL };
    for (const cJSON *member = manifest->child; member; member = member->next)
        if (!check_not_repeated(manifest, member, err) || !check_top_key(a, member, err))
            return false;
    WER_JSON_EACH (frame, manifest, "frames") {
        if (!check_written_part(frame, "frames", frame_keys, err))
            return false;
    }
    return check_written_part(wer_json_get(manifest, "origin"), "origin", origin_keys, err);
}

bool wer_apply_typed_keys(struct wer_arena *arena, const struct wer_golden *golden,
                          const struct wer_regress_opts *regress, struct wer_check_opts *check,
                          struct wer_error *err)
{
    const struct amender a = { .arena = arena, .regress = regress, .check = check };
    if (!golden->manifest)
        return true;
    if (!check_keys(&a, golden->manifest, err))
        return wer_fail_in(err, "%s/" WER_MANIFEST, golden->folder);
    for (int i = 0; groups[i]; i++) {
        const cJSON *group = wer_json_get(golden->manifest, groups[i]);
        WER_JSON_EACH (option, golden->manifest, groups[i]) {
            if (!check_not_repeated(group, option, err) || !apply_option(&a, option, err))
                return wer_fail_in(err, "%s/" WER_MANIFEST ": \"%s\"", golden->folder, groups[i]);
        }
    }
    return true;
}

static void add_comment(struct wer_arena *arena, cJSON *manifest, const char *text, size_t length)
{
    const cJSON *earlier = wer_json_get(manifest, "comments");
    cJSON *list = (cJSON *)earlier;
    if (!cJSON_IsArray(earlier)) {
        const cJSON *copy = wer_put_copy(arena, wer_new_object(arena), "comments", earlier);
        list = wer_put_array(arena, manifest, "comments");
        wer_put_copy(arena, list, NULL, copy);
    }
    wer_put_text(arena, list, NULL, wer_arena_strndup(arena, text, length));
}

// `text` has been parsed, so its strings and comments all end.
static void keep_comments(struct wer_arena *arena, const char *text, cJSON *manifest)
{
    bool in_string = false;
    for (const char *c = text; *c; c++) {
        if (in_string && c[0] == '\\' && c[1]) {
            c++;
        } else if (c[0] == '"') {
            in_string = !in_string;
        } else if (!in_string && c[0] == '/' && c[1]) {
            const char *close = c[1] == '*' ? strstr(c + 2, "*/") : NULL;
            size_t length = close ? (size_t)(close + 2 - c) : strcspn(c, "\r\n");
            add_comment(arena, manifest, c, length);
            c += length - 1;
        }
    }
}

bool wer_keep_typed_keys(struct wer_arena *arena, const struct wer_golden *golden, cJSON *manifest,
                         struct wer_error *err)
{
    if (!golden->manifest)
        return true;
    for (const cJSON *member = golden->manifest->child; member; member = member->next) {
        if (!check_not_repeated(golden->manifest, member, err))
            return wer_fail_in(err, "%s/" WER_MANIFEST, golden->folder);
        if (manifest != golden->manifest && wer_index_of(member->string, written_keys) < 0)
            wer_put_copy(arena, manifest, member->string, member);
    }
    struct wer_bytes bytes;
    if (!wer_file_map(arena, wer_path(arena, golden->folder, WER_MANIFEST), &bytes, err))
        return false;
    const char *text = wer_arena_strndup(arena, (const char *)bytes.data, bytes.size);
    if (!text)
        return wer_fail_memory(err);
    keep_comments(arena, text, manifest);
    return true;
}

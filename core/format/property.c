#include "core/format/property.h"

#include "core/format/value.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void append_choice(struct wer_error *err, const char *choice)
{
    struct wer_error so_far = *err;
    wer_set_error(err, so_far.status, "%s%s %s", so_far.message,
                  wer_ends_with(so_far.message, ":") ? "" : ",", choice);
}

static cJSON *parse_bool(const char *text, struct wer_error *err)
{
    static const char *const words[] = { "false", "true", "0", "1", "off", "on", "no", "yes" };
    for (int i = 0; i < WER_COUNT(words); i++)
        if (strcasecmp(text, words[i]) == 0)
            return cJSON_CreateBool(i % 2);
    wer_set_error(err, WER_E_USAGE, "expected true or false");
    return NULL;
}

// The slider's range is only for Wallpaper Engine's panel: saved values lie outside it too.
static cJSON *parse_slider(const char *text, struct wer_error *err)
{
    char *end;
    double number = wer_parse_number(text, &end);
    if (end != text && !*end && isfinite(number))
        return cJSON_CreateNumber(number);
    wer_set_error(err, WER_E_USAGE, "expected a number, such as 0.5");
    return NULL;
}

static cJSON *parse_colour(const char *text, struct wer_error *err)
{
    if (text[0] == '#' && strlen(text) == 7 && strspn(text + 1, "0123456789abcdefABCDEF") == 6) {
        long rgb = strtol(text + 1, NULL, 16);
        double parts[] = { (double)(rgb >> 16) / 255, (double)(rgb >> 8 & 255) / 255,
                           (double)(rgb & 255) / 255 };
        return cJSON_CreateDoubleArray(parts, 3);
    }
    const char *rest = text;
    int parts = 0;
    for (char *end; parts < 3; parts++, rest = end + strspn(end, ", ")) {
        double part = wer_parse_number(rest, &end);
        if (end == rest || !(part >= 0 && part <= 1))
            break;
    }
    if (parts == 3 && !*rest)
        return cJSON_CreateString(text);
    wer_set_error(err, WER_E_USAGE, "expected a colour, as #ff8800 or as three numbers from 0 to 1");
    return NULL;
}

static cJSON *parse_combo(const cJSON *property, const char *text, struct wer_error *err)
{
    char buffer[32];
    static const char *const keys[] = { "value", "label" };
    for (int i = 0; i < WER_COUNT(keys); i++) {
        WER_JSON_EACH (option, property, "options") {
            if (strcmp(wer_value_spelling(wer_json_get(option, keys[i]), buffer), text) == 0)
                return cJSON_Duplicate(wer_json_get(option, "value"), false);
        }
    }
    wer_set_error(err, WER_E_USAGE, "expected one of:");
    WER_JSON_EACH (option, property, "options")
        append_choice(err, wer_value_spelling(wer_json_get(option, "value"), buffer));
    return NULL;
}

static cJSON *parse_value(const cJSON *property, const char *text, struct wer_error *err)
{
    const char *type = wer_get_string((struct wer_fields){ .json = property }, "type", "");
    const cJSON *current = wer_json_get(property, "value");
    (void)wer_fail_memory(err); // unless a parser has more to say
    if (strcasecmp(type, "combo") == 0)
        return parse_combo(property, text, err);
    if (strcasecmp(type, "color") == 0)
        return parse_colour(text, err);
    if (strcasecmp(type, "bool") == 0 || cJSON_IsBool(current))
        return parse_bool(text, err);
    if (strcasecmp(type, "slider") == 0 || cJSON_IsNumber(current))
        return parse_slider(text, err);
    return cJSON_CreateString(text);
}

bool wer_property_set(cJSON *properties, const char *assignment, struct wer_error *err)
{
    int length = (int)strcspn(assignment, "=");
    if (!assignment[length])
        return wer_fail(err, WER_E_USAGE, "property %s: expected NAME=VALUE", assignment);
    cJSON *first = cJSON_IsObject(properties) ? properties->child : NULL, *property = first;
    while (property && (strncmp(property->string, assignment, length) != 0 || property->string[length]))
        property = property->next;
    if (!cJSON_IsObject(property)) {
        wer_set_error(err, WER_E_USAGE, "no user property \"%.*s\"; this wallpaper has%s", length, assignment,
                      first ? ":" : " none");
        for (property = first; property; property = property->next)
            if (wer_json_get(property, "value"))
                append_choice(err, property->string);
        return false;
    }

    cJSON *value = parse_value(property, assignment + length + 1, err);
    if (!value)
        return wer_fail_in(err, "property %s", assignment);
    cJSON_DeleteItemFromObjectCaseSensitive(property, "value");
    if (cJSON_AddItemToObject(property, "value", value))
        return true;
    cJSON_Delete(value);
    return wer_fail_memory(err);
}

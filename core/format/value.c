#include "core/format/value.h"

#include "core/format/live.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const cJSON json_true = { .type = cJSON_True }, json_false = { .type = cJSON_False };

const char *wer_value_spelling(const cJSON *value, char buffer[32])
{
    if (cJSON_IsString(value))
        return value->valuestring;
    if (cJSON_IsNumber(value) || cJSON_IsBool(value))
        return cJSON_PrintPreallocated((cJSON *)value, buffer, 32, false) ? buffer : "";
    return "";
}

const char *wer_value_user(const cJSON *wrapper)
{
    const cJSON *user = wer_json_get(wrapper, "user");
    return cJSON_IsString(user) ? user->valuestring : wer_json_text(user, "name");
}

static const cJSON *property_of(const cJSON *wrapper, const cJSON *properties)
{
    const char *name = wer_value_user(wrapper);
    return name ? wer_json_get(wer_json_get(properties, name), "value") : NULL;
}

// What the user property that a wrapper names makes of it, or NULL.
static const cJSON *user_value(const cJSON *wrapper, const cJSON *properties)
{
    const cJSON *user = wer_json_get(wrapper, "user"), *value = property_of(wrapper, properties);
    const struct wer_live *live = wer_live_of(value);
    if (live)
        value = live->written ? &live->json : wer_json_get(value, "value");
    char buffers[2][32];
    const char *condition = wer_value_spelling(wer_json_get(user, "condition"), buffers[0]);
    if (!value || !*condition)
        return value;
    return strcmp(wer_value_spelling(value, buffers[1]), condition) == 0 ? &json_true : &json_false;
}

// Peels wrappers until a plain value is left. A live value or a user property counts only if `fits` accepts
// it.
static const cJSON *unwrap(const cJSON *value, const cJSON *properties, cJSON_bool (*fits)(const cJSON *))
{
    for (; cJSON_IsObject(value); value = wer_json_get(value, "value")) {
        const struct wer_live *live = wer_live_of(value);
        if (live && fits(&live->json))
            return &live->json;
        const cJSON *bound = user_value(value, properties);
        if (fits(bound))
            return bound;
    }
    return value;
}

static float finite_float(double value)
{
    return isnan(value) ? 0 : (float)WER_CLAMP(value, -FLT_MAX, FLT_MAX);
}

// Returns how many components the text holds, up to `count`.
static int parse_components(const char *text, float *out, int count)
{
    for (int i = 0; i < count; i++) {
        char *end;
        text += strspn(text, ", \t");
        double component = wer_parse_number(text, &end);
        if (end == text)
            return i;
        out[i] = finite_float(component);
        text = end + (*end == 'f');
    }
    return count;
}

static cJSON_bool is_numeric(const cJSON *value)
{
    float first;
    return cJSON_IsNumber(value) || (cJSON_IsArray(value) && cJSON_IsNumber(value->child)) ||
           cJSON_IsBool(value) ||
           (cJSON_IsString(value) && parse_components(value->valuestring, &first, 1) == 1);
}

static cJSON_bool is_spelled(const cJSON *value)
{
    return cJSON_IsString(value) || cJSON_IsNumber(value) || cJSON_IsBool(value);
}

static double scalar(const cJSON *value)
{
    value = cJSON_IsArray(value) ? value->child : value;
    return cJSON_IsNumber(value) ? value->valuedouble : cJSON_IsTrue(value);
}

bool wer_value_vector(const cJSON *value, const cJSON *properties, float *out, int count)
{
    value = unwrap(value, properties, is_numeric);
    int given = 0;
    if (cJSON_IsArray(value)) {
        for (const cJSON *item = value->child; item && given < count; item = item->next)
            out[given++] = finite_float(scalar(item));
    } else if (cJSON_IsString(value)) {
        given = parse_components(value->valuestring, out, count);
    } else if (is_numeric(value)) {
        while (given < count)
            out[given++] = finite_float(scalar(value));
    }
    for (int i = given; given > 0 && i < count; i++)
        out[i] = 0;
    return given > 0;
}

bool wer_value_saved_vector(const cJSON *wrapper, const cJSON *properties, float *out, int count)
{
    cJSON rest = *wrapper;
    rest.child = wer_live_of(wrapper) ? rest.child->next : rest.child;
    return wer_value_vector(&rest, properties, out, count);
}

bool wer_get_vector(struct wer_fields fields, const char *key, float *out, int count)
{
    return wer_value_vector(wer_json_get(fields.json, key), fields.properties, out, count);
}

float wer_get_float(struct wer_fields fields, const char *key, float fallback)
{
    wer_get_vector(fields, key, &fallback, 1);
    return fallback;
}

int wer_get_int(struct wer_fields fields, const char *key, int fallback)
{
    // Not through a float: ids need all their digits.
    const cJSON *value = unwrap(wer_json_get(fields.json, key), fields.properties, is_numeric);
    if (!is_numeric(value))
        return fallback;
    double number = cJSON_IsString(value) ? wer_parse_number(value->valuestring, NULL) : scalar(value);
    return isnan(number) ? fallback : (int)WER_CLAMP(number, INT_MIN, INT_MAX);
}

bool wer_get_bool(struct wer_fields fields, const char *key, bool fallback)
{
    const cJSON *value = unwrap(wer_json_get(fields.json, key), fields.properties, cJSON_IsBool);
    int spelled = wer_index_of(cJSON_GetStringValue(value), (const char *[]){ "false", "true", NULL });
    if (spelled >= 0)
        return spelled;
    return cJSON_IsBool(value) || cJSON_IsNumber(value) ? scalar(value) != 0 : fallback;
}

const char *wer_get_string(struct wer_fields fields, const char *key, const char *fallback)
{
    const cJSON *value = unwrap(wer_json_get(fields.json, key), fields.properties, cJSON_IsString);
    return cJSON_IsString(value) ? value->valuestring : fallback;
}

const char *wer_get_text(struct wer_fields fields, const char *key, char buffer[32])
{
    return wer_value_spelling(unwrap(wer_json_get(fields.json, key), fields.properties, is_spelled), buffer);
}

bool wer_get_varies(struct wer_fields fields, const char *key)
{
    const cJSON *wrapper = wer_json_get(fields.json, key);
    const struct wer_live *own = wer_live_of(wrapper),
                          *bound = wer_live_of(property_of(wrapper, fields.properties));
    return (own && own->varies) || (bound && bound->varies);
}

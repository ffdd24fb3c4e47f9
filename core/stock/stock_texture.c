#include "core/stock/stock_texture.h"

#include "core/format/builtin.h"
#include "core/format/tex.h"
#include "core/format/value.h"
#include "core/stock/pattern.h"
#include "core/stock/ramp.h"
#include "core/stock/sprite.h"

#include <string.h>
#include <strings.h>
#include <xxhash.h>

// A channel is part of a ramp, a constant, an object with a pattern, or "same", which leaves the field as the
// channel before had it.
static void paint_channel(struct wer_fields recipe, int index, const int size[2], float *field)
{
    struct wer_fields ramp = { .json = wer_json_get(recipe.json, "ramp") };
    struct wer_fields channel = { .json = cJSON_GetArrayItem(wer_json_get(recipe.json, "channels"), index) };
    if (ramp.json) {
        wer_ramp_paint(ramp, size, index, field);
    } else if (cJSON_IsNumber(channel.json)) {
        for (int i = 0; i < size[0] * size[1]; i++)
            field[i] = (float)channel.json->valuedouble;
    } else if (cJSON_IsObject(channel.json)) {
        uint64_t seed = XXH3_64bits(recipe.json->string, strlen(recipe.json->string)) + index;
        wer_pattern_paint(channel, size, seed ^ (uint64_t)wer_get_int(channel, "seed", 0) << 8, field);
    }
}

static bool paint_texture(struct wer_arena *arena, struct wer_fields recipe, struct wer_texture *texture)
{
    const int size[2] = { wer_get_int(recipe, "width", 256), wer_get_int(recipe, "height", 256) };
    int count = size[0] * size[1];
    int channels = cJSON_GetArraySize(wer_json_get(recipe.json, "channels")) == 1 ? 1 : 4;
    uint8_t *pixels = WER_NEW(arena, uint8_t, (size_t)count * channels);
    float *field = WER_NEW(arena, float, count);
    if (!pixels || !field)
        return false;

    for (int index = 0; index < channels; index++) {
        paint_channel(recipe, index, size, field);
        for (int i = 0; i < count; i++)
            pixels[i * channels + index] = (uint8_t)(WER_CLAMP(field[i], 0.0f, 255.0f) + 0.5f);
    }
    texture->format = channels == 1 ? WER_TEX_R8 : WER_TEX_RGBA8888;
    texture->flags = wer_get_bool(recipe, "clamp", false) ? WER_TEX_CLAMP : 0;
    texture->wants_mips = wer_get_bool(recipe, "mips", false);
    struct wer_bytes page = { .data = pixels, .size = (size_t)count * channels };
    return wer_texture_add_page(arena, texture, size[0], size[1], page);
}

bool wer_stock_texture_make(struct wer_arena *arena, const char *name, struct wer_texture *texture,
                            bool *approximate, struct wer_error *err)
{
    texture->name = name;
    if (strncasecmp(name, WER_SPRITE_FOLDER, strlen(WER_SPRITE_FOLDER)) == 0) {
        *approximate = true;
        return wer_sprite_make(arena, name + strlen(WER_SPRITE_FOLDER), texture, err);
    }
    const cJSON *recipes = wer_json_parse(arena, wer_builtin_find("textures.json")->bytes, err);
    if (!recipes)
        return false;
    struct wer_fields recipe = { .json = cJSON_GetObjectItem(recipes, name) };
    if (!recipe.json)
        return wer_fail(err, WER_E_MISSING, "no such file");
    *approximate |= wer_json_get(recipe.json, "ramp") != NULL;
    WER_JSON_EACH (channel, recipe.json, "channels")
        *approximate |= cJSON_IsObject(channel);
    if (!paint_texture(arena, recipe, texture))
        return wer_fail_memory(err);
    return true;
}

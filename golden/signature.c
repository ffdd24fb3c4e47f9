#include "golden/signature.h"

#include "core/base/random.h"
#include "golden/names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define STEPS_A_LEVEL 64.0
#define ROUNDING 0.5 // levels: a distance that rounding alone can give

enum { SUMS = 8, DIGITS = 4, LANES = 32, SIGNS = 8192, RUN = SIGNS / 2, MOST_PARTS = 1024 };

static const int8_t *random_signs(void)
{
    static _Thread_local int8_t signs[SIGNS];
    uint64_t state = 0;
    for (int i = signs[0] ? SIGNS : 0; i < SIGNS; i++)
        signs[i] = (int8_t)(wer_random_next(&state) >> 63 ? 1 : -1);
    return signs;
}

WER_VECTORISED static void add_run(const uint8_t *values, const int8_t *signs, int count, int64_t sums[SUMS],
                                   int turn)
{
    int16_t lanes[LANES] = { 0 }; // RUN / LANES values of 255 fit
    int i = 0;
    for (; i + LANES <= count; i += LANES)
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] = (int16_t)(lanes[lane] + values[i + lane] * signs[i + lane]);
    for (; i < count; i++)
        sums[(i + turn) % SUMS] += values[i] * signs[i];
    for (int lane = 0; lane < LANES; lane++)
        sums[(lane + turn) % SUMS] += lanes[lane];
}

// Each sum is kept modulo 65536, which leaves the difference between two as it was.
static void sketch(const struct wer_picture *picture, char text[SUMS * DIGITS + 1])
{
    const int8_t *signs = random_signs();
    size_t size = (size_t)picture->width * picture->height * 4;
    int64_t sums[SUMS] = { 0 };
    uint64_t state = 1;
    for (size_t start = 0; start < size; start += RUN) {
        uint64_t chance = wer_random_next(&state);
        add_run(picture->pixels + start, signs + chance % RUN, (int)WER_MIN(size - start, (size_t)RUN), sums,
                (int)(chance >> 61));
    }
    for (int i = 0; i < SUMS; i++)
        sprintf(text + i * DIGITS, "%04x",
                (uint16_t)llround((double)sums[i] * STEPS_A_LEVEL / sqrt((double)size)));
}

bool wer_sign_pass(void *user, const struct wer_seen_pass *pass, struct wer_error *err)
{
    struct wer_signer *signer = user;
    struct wer_arena *arena = signer->arena;
    if (signer->count++ >= MOST_PARTS)
        return true;
    const char *label = wer_valid_utf8(arena, pass->label);
    int *uses = wer_table_get(&signer->uses, pass->label);
    if (!uses && (uses = WER_NEW(arena, int, 1)))
        wer_table_set(&signer->uses, arena, pass->label, uses);
    if (arena->failed || !uses)
        return wer_fail_memory(err);
    char text[SUMS * DIGITS + 64];
    sketch(&pass->picture, text);
    sprintf(text + SUMS * DIGITS, " %dx%d %s", pass->picture.width, pass->picture.height,
            pass->of_layer ? "buffer" : "scene");
    wer_put_text(arena, signer->parts, ++*uses > 1 ? wer_arena_printf(arena, "%s #%d", label, *uses) : label,
                 text);
    return !arena->failed || wer_fail_memory(err);
}

// In levels; or NaN if the two were drawn on different kinds of target.
static double distance(const cJSON *first, const cJSON *second)
{
    const char *a = cJSON_GetStringValue(first), *b = cJSON_GetStringValue(second);
    if (!a || !b || strlen(a) < (size_t)SUMS * DIGITS || strlen(b) != strlen(a) ||
        strcmp(a + SUMS * DIGITS, b + SUMS * DIGITS) != 0)
        return NAN;
    double squares = 0;
    for (int i = 0; i < SUMS * DIGITS; i += DIGITS) {
        char x[DIGITS + 1] = "", y[DIGITS + 1] = "";
        double step = (int16_t)(strtol(memcpy(x, a + i, DIGITS), NULL, 16) -
                                strtol(memcpy(y, b + i, DIGITS), NULL, 16));
        squares += step * step;
    }
    return sqrt(squares) / STEPS_A_LEVEL;
}

static const cJSON *first_part(const cJSON *parts)
{
    return cJSON_IsObject(parts) ? parts->child : NULL;
}

// An effect's label is its layer's, a colon and its file.
static const char *first_effect(const cJSON *layer)
{
    const char *next = layer->next ? layer->next->string : "";
    size_t length = strlen(layer->string);
    return wer_starts_with(next, layer->string) && wer_starts_with(next + length, ": ") ? next + length + 2
                                                                                        : NULL;
}

struct wer_culprit wer_find_culprit(const cJSON *golden_parts, const cJSON *parts)
{
    const cJSON *was = first_part(golden_parts), *is = first_part(parts);
    if (!was)
        return (struct wer_culprit){ 0 };
    // A change that is too faint to stand out from rounding is judged against the largest that there is.
    double largest = 0;
    for (; was && is && strcmp(was->string, is->string) == 0; was = was->next, is = is->next)
        largest = fmax(largest, distance(was, is));
    bool same_parts = !was && !is;
    double least = same_parts ? fmin(ROUNDING, largest / 4) : ROUNDING;

    // When a part comes or goes, those before it may be sent to other targets through no fault of their own.
    const cJSON *parting = was, *arrival = is;
    for (was = first_part(golden_parts), is = first_part(parts); was != parting;
         was = was->next, is = is->next)
        if (distance(was, is) > least || (same_parts && isnan(distance(was, is))))
            return (struct wer_culprit){ was->string, "changed", NULL };
    if (parting && !wer_json_get(parts, parting->string))
        return (struct wer_culprit){ parting->string, "gone", first_effect(parting) };
    if (arrival)
        return (struct wer_culprit){ arrival->string,
                                     wer_json_get(golden_parts, arrival->string) ? "moved" : "new", NULL };
    return (struct wer_culprit){ 0 };
}

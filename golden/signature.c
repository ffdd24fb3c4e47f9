#include "golden/signature.h"

#include "batch/pictures.h"
#include "core/base/random.h"
#include "core/base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define STEPS_A_LEVEL 64.0

enum { SUMS = WER_SKETCH_SUMS, DIGITS = 4, LANES = 32, SIGNS = 8192, RUN = SIGNS / 2 };
enum { MOST_DRAWS = 1 << 20 }; // of a part, so that those of a frame can be summed

struct wer_signer {
    struct wer_arena *arena;
    const wer_parts *parts;
    cJSON *targets, *alone;
    struct wer_table uses; // of each label
    struct wer_label_numbers numbers;
    int count;

    // Of the passes that have come since the last signature.
    struct {
        struct wer_sketch alone; // the sum of those that were drawn alone
        bool ends_alone, mixes, shows_alone;
        int scene_draws;
    } passes;
};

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
static void add_to_sketch(struct wer_sketch *sketch, const struct wer_picture *picture)
{
    const int8_t *signs = random_signs();
    size_t size = wer_picture_bytes(picture);
    int64_t sums[SUMS] = { 0 };
    uint64_t state = 1;
    for (size_t start = 0; start < size; start += RUN) {
        uint64_t chance = wer_random_next(&state);
        add_run(picture->pixels + start, signs + chance % RUN, (int)WER_MIN(size - start, (size_t)RUN), sums,
                (int)(chance >> 61));
    }
    for (int i = 0; i < SUMS; i++)
        sketch->sums[i] += (uint16_t)llround((double)sums[i] * STEPS_A_LEVEL / sqrt((double)size));
    sketch->width = picture->width;
    sketch->height = picture->height;
}

double wer_sketch_distance(const struct wer_sketch *a, const struct wer_sketch *b)
{
    if (a->width == 0 || a->width != b->width || a->height != b->height)
        return NAN;
    double squares = 0;
    for (int i = 0; i < SUMS; i++) {
        double step = (int16_t)(a->sums[i] - b->sums[i]);
        squares += step * step;
    }
    return sqrt(squares) / STEPS_A_LEVEL;
}

static const char *spell_sketch(struct wer_arena *arena, const struct wer_sketch *sketch, const char *rest)
{
    char digits[SUMS * DIGITS + 1];
    for (int i = 0; i < SUMS; i++)
        snprintf(digits + i * DIGITS, DIGITS + 1, "%04x", sketch->sums[i]);
    return wer_arena_printf(arena, "%s %dx%d %s", digits, sketch->width, sketch->height, rest);
}

// Returns the text after it.
static const char *read_sketch(const char *text, struct wer_sketch *sketch)
{
    if (!text || strspn(text, "0123456789abcdef") != (size_t)SUMS * DIGITS)
        return "";
    for (int i = 0; i < SUMS; i++, text += DIGITS) {
        char digits[DIGITS + 1] = "";
        memcpy(digits, text, DIGITS);
        sketch->sums[i] = (uint16_t)strtol(digits, NULL, 16);
    }
    char *end;
    sketch->width = (int)strtol(text, &end, 10);
    if (*end == 'x')
        sketch->height = (int)strtol(end + 1, &end, 10);
    return end;
}

static bool is_same_layer(const char *a, const char *b)
{
    size_t length = wer_layer_label_length(a);
    return length == wer_layer_label_length(b) && strncmp(a, b, length) == 0;
}

// A half may be rounded either way.
static bool is_flat_grey(const struct wer_picture *picture)
{
    size_t size = wer_picture_bytes(picture);
    for (size_t i = 0; i < size; i++) {
        bool is_alpha = i % 4 == 3;
        if (!is_alpha && picture->pixels[i] != 127 && picture->pixels[i] != 128)
            return false;
    }
    return true;
}

static bool see_draw(void *user, const struct wer_seen_pass *pass, struct wer_error *err)
{
    (void)err;
    struct wer_signer *signer = user;
    for (size_t i = 0; i < pass->sources.count; i++)
        if (!is_same_layer(pass->label, pass->sources.items[i]))
            signer->passes.mixes = true;
    signer->passes.scene_draws += !pass->of_layer;
    signer->passes.ends_alone = pass->alone.pixels != NULL;
    if (!pass->alone.pixels)
        return true;
    add_to_sketch(&signer->passes.alone, &pass->alone);
    if (!is_flat_grey(&pass->alone))
        signer->passes.shows_alone = true;
    return true;
}

// How many signatures have had this label, with this one. 0 if memory runs out.
static int count_use(struct wer_signer *signer, const char *label)
{
    int *uses = wer_table_get(&signer->uses, label);
    if (!uses)
        uses = WER_NEW(signer->arena, int, 1);
    if (!uses || !wer_table_set(&signer->uses, signer->arena, label, uses))
        return 0;
    return ++*uses;
}

static bool see_part(void *user, const struct wer_seen_pass *pass, struct wer_error *err)
{
    struct wer_signer *signer = user;
    struct wer_arena *arena = signer->arena;
    if (signer->count++ >= WER_MOST_SIGNED_PARTS)
        return true;
    const char *label = wer_valid_utf8(arena, pass->label);
    if (!label)
        return wer_fail_memory(err);
    const char *name = wer_numbered_label(arena, label, count_use(signer, label));

    struct wer_sketch target = { 0 };
    add_to_sketch(&target, &pass->picture);
    wer_put_text(arena, signer->targets, name,
                 spell_sketch(arena, &target, pass->of_layer ? "buffer" : "scene"));

    int number = wer_number_of_label(arena, &signer->numbers, pass->label);
    const struct wer_part *part = wer_find_part(signer->parts, pass->label, number);
    bool is_unseen = signer->passes.ends_alone && !signer->passes.shows_alone;
    char facts[48];
    snprintf(facts, sizeof(facts), "%08x %08x %s %d%s", part ? part->layer_settings : 0,
             part ? part->settings : 0, signer->passes.mixes ? "mixes" : "apart", signer->passes.scene_draws,
             is_unseen ? " unseen" : "");
    const struct wer_sketch *alone = signer->passes.ends_alone ? &signer->passes.alone : &target;
    wer_put_text(arena, signer->alone, name, spell_sketch(arena, alone, facts));
    memset(&signer->passes, 0, sizeof(signer->passes));
    if (arena->failed)
        return wer_fail_memory(err);
    return true;
}

struct wer_signer *wer_signer_create(struct wer_arena *arena, cJSON *frame, const wer_parts *parts)
{
    struct wer_signer *signer = WER_NEW(arena, struct wer_signer, 1);
    if (!signer)
        return NULL;
    signer->arena = arena;
    signer->parts = parts;
    signer->targets = wer_put_object(arena, frame, "parts");
    signer->alone = wer_put_object(arena, frame, "alone");
    return signer;
}

struct wer_observer wer_signer_observer(struct wer_signer *signer)
{
    return (struct wer_observer){ .see = see_part, .see_draw = see_draw, .user = signer };
}

static size_t length_without_number(const char *name)
{
    const char *mark = strrchr(name, '#');
    if (!mark || mark == name || mark[-1] != ' ' || mark[1 + strspn(mark + 1, "0123456789")] != '\0')
        return strlen(name);
    return mark - 1 - name;
}

bool wer_read_signatures(struct wer_arena *arena, const cJSON *frame, wer_signatures *signatures)
{
    if (!cJSON_IsObject(wer_json_get(frame, "parts")))
        return true;
    WER_JSON_EACH (part, frame, "parts") {
        if (signatures->count == WER_MOST_SIGNED_PARTS)
            break;
        const char *name = part->string;
        struct wer_signature signature = {
            .name = name,
            .label = wer_arena_strndup(arena, name, length_without_number(name)),
        };
        const char *rest = read_sketch(cJSON_GetStringValue(part), &signature.target);
        signature.on_scene = strcmp(rest, " scene") == 0;

        rest = read_sketch(wer_json_text(wer_json_get(frame, "alone"), name), &signature.alone);
        char *end;
        signature.layer_settings = (uint32_t)strtoul(rest, &end, 16);
        signature.settings = (uint32_t)strtoul(end, &end, 16);
        signature.mixes = wer_starts_with(end, " mixes");
        const char *count = end + strcspn(end, "0123456789");
        signature.scene_draws = (int)WER_MIN(strtol(count, NULL, 10), MOST_DRAWS);
        signature.is_unseen = wer_ends_with(end, " unseen");
        if (!signature.label || !WER_APPEND(arena, signatures, signature))
            return false;
    }
    return true;
}

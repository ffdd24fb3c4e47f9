#include "golden/mirrors.h"

#include <string.h>

enum side { WAS, IS, SIDES };

// What both frames say of one layer.
struct tally {
    int scene_draws[SIDES];
    int drawings[SIDES]; // each ends with a part on the scene
    bool mixes[SIDES];
};

struct tallies {
    struct wer_arena *arena;
    struct wer_table by_layer;
    WER_LIST(struct tally *) of_parts[SIDES]; // NULL for a layer with no id, which may share its label
};

static struct tally *find_tally(struct tallies *tallies, const struct wer_signature *part)
{
    const char *label = wer_arena_strndup(tallies->arena, part->label, wer_layer_label_length(part->label));
    if (!label || wer_ends_with(label, "(-1)"))
        return NULL;
    struct tally *tally = wer_table_get(&tallies->by_layer, label);
    if (!tally) {
        tally = WER_NEW(tallies->arena, struct tally, 1);
        wer_table_set(&tallies->by_layer, tallies->arena, label, tally);
    }
    return tally;
}

static void count_parts(struct tallies *tallies, const wer_signatures *parts, enum side side)
{
    for (const struct wer_signature *part = parts->items; part < WER_END(parts); part++) {
        struct tally *tally = find_tally(tallies, part);
        (void)WER_APPEND(tallies->arena, &tallies->of_parts[side], tally);
        if (!tally)
            continue;
        tally->scene_draws[side] += part->scene_draws;
        tally->drawings[side] += part->on_scene;
        tally->mixes[side] |= part->mixes;
    }
}

// A mirror is among the layers that read the pictures of others.
static bool has_other_readers(const struct tallies *tallies)
{
    for (enum side side = WAS; side < SIDES; side++) {
        for (int i = 0; i < tallies->of_parts[side].count; i++) {
            const struct tally *tally = tallies->of_parts[side].items[i];
            if (tally && tally->mixes[WAS] != tally->mixes[IS])
                return true;
        }
    }
    return false;
}

static bool is_drawn_more_or_less(const struct tally *tally)
{
    if (!tally || tally->scene_draws[WAS] == 0 || tally->scene_draws[IS] == 0)
        return false;
    return tally->scene_draws[WAS] != tally->scene_draws[IS];
}

// The last drawing stays, since a reflection is drawn before the mirror and all that follows it.
static void discount_side(struct tallies *tallies, wer_signatures *parts, enum side side)
{
    int kept = 0;
    for (int i = 0; i < parts->count; i++) {
        struct wer_signature part = parts->items[i];
        struct tally *tally = tallies->of_parts[side].items[i];
        if (is_drawn_more_or_less(tally)) {
            if (tally->drawings[side] > 1) {
                tally->drawings[side] -= part.on_scene;
                continue;
            }
            int number = 1;
            for (int earlier = 0; earlier < kept; earlier++)
                number += strcmp(parts->items[earlier].label, part.label) == 0;
            part.name = wer_numbered_label(tallies->arena, part.label, number);
            part.target = part.alone = (struct wer_sketch){ 0 };
        }
        parts->items[kept++] = part;
    }
    parts->count = kept;
}

bool wer_discount_mirrors(struct wer_arena *arena, wer_signatures *was, wer_signatures *is)
{
    struct tallies tallies = { .arena = arena };
    count_parts(&tallies, was, WAS);
    count_parts(&tallies, is, IS);
    if (arena->failed)
        return false;
    if (has_other_readers(&tallies)) {
        discount_side(&tallies, was, WAS);
        discount_side(&tallies, is, IS);
    }
    return !arena->failed;
}

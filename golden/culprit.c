#include "golden/culprit.h"

#include "golden/align.h"
#include "golden/mirrors.h"
#include "golden/signature.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

#define ROUNDING 0.5     // levels: a distance that another renderer's rounding alone can give
#define SKETCH_STEP 0.03 // levels: the same, for the sketch's own

enum { MOST_IN_WORDS = 4 };

// A layer's own parts and its effects', in the order of drawing. A stage such as bloom counts as a layer.
struct layer {
    const char *label;
    uint32_t settings;
    wer_signatures parts;
};

typedef WER_LIST(struct layer) layer_list;

// A layer that both frames have.
struct layer_pair {
    const struct layer *was, *is;
    wer_alignment parts;
    bool is_rearranged; // a part is gone, new or moved
};

struct search {
    struct wer_arena *arena;
    wer_culprits *culprits;
    layer_list was, is;
    wer_alignment layers;
    struct layer_pair *pairs; // for each of those; zeroed where it is no pair
    bool is_rearranged;       // anywhere
    double noise;             // the distance that counts for nothing
    bool scene_has_changed;   // so far
};

static bool is_effect(const struct layer *layer, const struct wer_signature *part)
{
    return strcmp(part->label, layer->label) != 0;
}

static const struct wer_signature *last_part(const struct layer *layer)
{
    return &layer->parts.items[layer->parts.count - 1];
}

// Layers with no id may share a label. The next one begins when the last has reached the scene.
static bool is_part_of(const struct layer *layer, const char *layer_label, const struct wer_signature *part)
{
    if (strcmp(layer->label, layer_label) != 0 || layer->settings != part->layer_settings)
        return false;
    return !wer_ends_with(layer_label, "(-1)") || !last_part(layer)->on_scene;
}

static bool add_to_layer(struct wer_arena *arena, layer_list *layers, const struct wer_signature *part)
{
    const char *label = wer_arena_strndup(arena, part->label, wer_layer_label_length(part->label));
    if (!label)
        return false;
    for (int i = layers->count - 1; i >= 0; i--)
        if (is_part_of(&layers->items[i], label, part))
            return WER_APPEND(arena, &layers->items[i].parts, *part);
    struct layer layer = { .label = label, .settings = part->layer_settings };
    if (!WER_APPEND(arena, &layer.parts, *part))
        return false;
    return WER_APPEND(arena, layers, layer);
}

static bool group_by_layer(struct wer_arena *arena, const wer_signatures *parts, layer_list *layers)
{
    for (int i = 0; i < parts->count; i++)
        if (!add_to_layer(arena, layers, &parts->items[i]))
            return false;
    return true;
}

static bool read_layers(struct search *search, struct wer_frame_pair frames)
{
    struct wer_arena *arena = search->arena;
    wer_signatures was = { 0 }, is = { 0 };
    if (!wer_read_signatures(arena, frames.golden, &was) || !wer_read_signatures(arena, frames.now, &is))
        return false;
    if (!wer_discount_mirrors(arena, &was, &is))
        return false;
    return group_by_layer(arena, &was, &search->was) && group_by_layer(arena, &is, &search->is);
}

static struct wer_identity identity_of(const struct wer_signature *part)
{
    return (struct wer_identity){ .label = part->label,
                                  .settings = part->settings,
                                  .picture = XXH3_64bits(part->target.sums, sizeof(part->target.sums)) };
}

static wer_identities identify_parts(struct wer_arena *arena, const struct layer *layer)
{
    wer_identities identities = { 0 };
    for (int i = 0; i < layer->parts.count; i++)
        (void)WER_APPEND(arena, &identities, identity_of(&layer->parts.items[i]));
    return identities;
}

static wer_identities identify_layers(struct wer_arena *arena, const layer_list *layers)
{
    wer_identities identities = { 0 };
    for (int i = 0; i < layers->count; i++) {
        const struct layer *layer = &layers->items[i];
        struct wer_identity identity = identity_of(&layer->parts.items[0]);
        identity.label = layer->label;
        identity.settings = layer->settings;
        (void)WER_APPEND(arena, &identities, identity);
    }
    return identities;
}

static bool is_in_place(struct wer_aligned aligned)
{
    return aligned.was >= 0 && aligned.is >= 0 && !aligned.moved;
}

static bool align_parts(struct wer_arena *arena, struct layer_pair *pair)
{
    wer_identities was = identify_parts(arena, pair->was);
    wer_identities is = identify_parts(arena, pair->is);
    if (!wer_align(arena, &was, &is, &pair->parts))
        return false;
    for (int i = 0; i < pair->parts.count; i++)
        if (!is_in_place(pair->parts.items[i]))
            pair->is_rearranged = true;
    return true;
}

static bool align_all(struct search *search)
{
    struct wer_arena *arena = search->arena;
    wer_identities was = identify_layers(arena, &search->was);
    wer_identities is = identify_layers(arena, &search->is);
    if (!wer_align(arena, &was, &is, &search->layers))
        return false;
    search->pairs = WER_NEW(arena, struct layer_pair, search->layers.count);
    if (!search->pairs)
        return false;
    for (int i = 0; i < search->layers.count; i++) {
        struct wer_aligned aligned = search->layers.items[i];
        struct layer_pair *pair = &search->pairs[i];
        if (aligned.was >= 0 && aligned.is >= 0) {
            pair->was = &search->was.items[aligned.was];
            pair->is = &search->is.items[aligned.is];
            if (!align_parts(arena, pair))
                return false;
        }
        if (pair->is_rearranged || !is_in_place(aligned))
            search->is_rearranged = true;
    }
    return !arena->failed;
}

// Such a part may draw nothing, or be grey itself. It is blamed if it was edited and its target differs.
static bool never_shows_on_grey(const struct wer_signature *was, const struct wer_signature *is)
{
    return was->is_unseen && is->is_unseen;
}

static bool has_alone(const struct wer_signature *was, const struct wer_signature *is)
{
    if (never_shows_on_grey(was, is))
        return false;
    return was->alone.width > 0 && is->alone.width > 0;
}

// In levels; or NaN if the two were drawn on different kinds of target. A layer's last part is drawn on the
// scene, and the others on its buffer.
static double distance_of(const struct layer_pair *pair, struct wer_aligned aligned)
{
    const struct wer_signature *was = &pair->was->parts.items[aligned.was];
    const struct wer_signature *is = &pair->is->parts.items[aligned.is];
    if ((was == last_part(pair->was)) != (is == last_part(pair->is)))
        return NAN;
    if (has_alone(was, is))
        return wer_sketch_distance(&was->alone, &is->alone);
    if (was->on_scene != is->on_scene)
        return NAN;
    return wer_sketch_distance(&was->target, &is->target);
}

// A change that is too faint to stand out from rounding is judged against the largest that there is.
static double estimate_rounding(const struct search *search)
{
    if (search->is_rearranged)
        return ROUNDING;
    double largest = 0;
    for (int i = 0; i < search->layers.count; i++) {
        const struct layer_pair *pair = &search->pairs[i];
        for (int part = 0; part < pair->parts.count; part++)
            largest = fmax(largest, distance_of(pair, pair->parts.items[part]));
    }
    return fmin(ROUNDING, largest / 4);
}

static void accuse(struct search *search, struct wer_culprit culprit)
{
    wer_culprits *culprits = search->culprits;
    for (int i = 0; i < culprits->count; i++) {
        const struct wer_culprit *named = &culprits->items[i];
        if (strcmp(named->label, culprit.label) == 0 && strcmp(named->change, culprit.change) == 0)
            return;
    }
    (void)WER_APPEND(search->arena, culprits, culprit);
}

static const char *name_of(const struct layer *layer)
{
    const struct wer_signature *first = &layer->parts.items[0];
    return is_effect(layer, first) ? layer->label : first->name;
}

static const char *first_effect(const struct layer *layer)
{
    for (int i = 0; i < layer->parts.count; i++) {
        const char *rest = layer->parts.items[i].label + strlen(layer->label);
        if (wer_starts_with(rest, ": "))
            return rest + strlen(": ");
    }
    return NULL;
}

static bool draws_as_before(const struct search *search, const struct layer_pair *pair)
{
    if (pair->is_rearranged)
        return false;
    for (int i = 0; i < pair->parts.count; i++) {
        double distance = distance_of(pair, pair->parts.items[i]);
        if (isnan(distance) || distance > fmin(search->noise, SKETCH_STEP))
            return false;
    }
    return true;
}

static bool was_edited(uint32_t settings_before, uint32_t settings_now)
{
    return settings_before != 0 && settings_now != 0 && settings_before != settings_now;
}

// Whether a part's signature would differ through the changes to earlier layers alone.
static bool inherits_change(const struct search *search, const struct layer_pair *pair,
                            struct wer_aligned aligned)
{
    const struct wer_signature *was = &pair->was->parts.items[aligned.was];
    const struct wer_signature *is = &pair->is->parts.items[aligned.is];
    if (!search->scene_has_changed)
        return false;
    if (was->mixes || is->mixes)
        return true;
    return !has_alone(was, is) && is == last_part(pair->is);
}

// When a part comes or goes, the plan may send others to other targets, through no fault of theirs.
static bool draws_differently(const struct search *search, const struct layer_pair *pair,
                              struct wer_aligned aligned)
{
    const struct wer_signature *was = &pair->was->parts.items[aligned.was];
    const struct wer_signature *is = &pair->is->parts.items[aligned.is];
    if (never_shows_on_grey(was, is))
        return false;
    double distance = distance_of(pair, aligned);
    if (!isnan(distance))
        return distance > search->noise;
    if (has_alone(was, is))
        return !pair->is_rearranged;
    return !search->is_rearranged;
}

// Names an effect that is gone, new or moved. A layer's own extra passes come and go with its effects.
static bool accuse_rearranged(struct search *search, const struct layer_pair *pair,
                              struct wer_aligned aligned)
{
    const struct layer *layer = aligned.was >= 0 ? pair->was : pair->is;
    const struct wer_signature *part = &layer->parts.items[aligned.was >= 0 ? aligned.was : aligned.is];
    if (!is_effect(layer, part))
        return false;
    const char *change = "moved";
    if (!aligned.moved)
        change = aligned.was >= 0 ? "gone" : "new";
    accuse(search, (struct wer_culprit){ .label = part->name, .change = change });
    return true;
}

// Returns whether the layer has changed.
static bool examine_parts(struct search *search, const struct layer_pair *pair)
{
    bool has_changed = was_edited(pair->was->settings, pair->is->settings);
    if (has_changed)
        accuse(search, (struct wer_culprit){ .label = name_of(pair->was), .change = "changed" });

    bool input_has_changed = has_changed;
    for (int i = 0; i < pair->parts.count; i++) {
        struct wer_aligned aligned = pair->parts.items[i];
        if (!is_in_place(aligned)) {
            if (accuse_rearranged(search, pair, aligned))
                has_changed = input_has_changed = true;
            continue;
        }
        const struct wer_signature *was = &pair->was->parts.items[aligned.was];
        const struct wer_signature *is = &pair->is->parts.items[aligned.is];
        if (inherits_change(search, pair, aligned))
            input_has_changed = true;
        bool is_edited_effect = is_effect(pair->was, was) && was_edited(was->settings, is->settings);
        if (!is_edited_effect && (input_has_changed || !draws_differently(search, pair, aligned)))
            continue;
        const char *name = is_effect(pair->was, was) ? was->name : name_of(pair->was);
        accuse(search, (struct wer_culprit){ .label = name, .change = "changed" });
        has_changed = input_has_changed = true;
    }
    return has_changed;
}

static void examine_layer(struct search *search, struct wer_aligned aligned, const struct layer_pair *pair)
{
    if (!is_in_place(aligned))
        search->scene_has_changed = true;
    if (aligned.was < 0) {
        accuse(search,
               (struct wer_culprit){ .label = name_of(&search->is.items[aligned.is]), .change = "new" });
        return;
    }
    const struct layer *was = &search->was.items[aligned.was];
    if (aligned.is < 0) {
        accuse(search,
               (struct wer_culprit){ .label = name_of(was), .change = "gone", .effect = first_effect(was) });
        return;
    }
    if (aligned.moved)
        accuse(search, (struct wer_culprit){ .label = name_of(was), .change = "moved" });
    if (!draws_as_before(search, pair) && examine_parts(search, pair))
        search->scene_has_changed = true;
}

void wer_find_culprits(struct wer_arena *arena, struct wer_frame_pair frames, wer_culprits *culprits)
{
    struct search search = { .arena = arena, .culprits = culprits };
    if (!read_layers(&search, frames))
        return;
    bool both_are_signed = search.was.count > 0 && wer_json_get(frames.now, "parts");
    if (!both_are_signed || !align_all(&search))
        return;
    search.noise = frames.same_renderer ? SKETCH_STEP : estimate_rounding(&search);
    for (int i = 0; i < search.layers.count; i++)
        examine_layer(&search, search.layers.items[i], &search.pairs[i]);
}

static void put_culprit(struct wer_arena *arena, cJSON *parent, const char *key,
                        const struct wer_culprit *culprit)
{
    cJSON *json = wer_put_object(arena, parent, key);
    wer_put_text(arena, json, "label", culprit->label);
    wer_put_text(arena, json, "change", culprit->change);
    wer_put_text(arena, json, "effect", culprit->effect);
}

static const char *describe(struct wer_arena *arena, const struct wer_culprit *culprit)
{
    if (culprit->effect)
        return wer_arena_printf(arena, "%s (%s, with %s)", culprit->label, culprit->change, culprit->effect);
    return wer_arena_printf(arena, "%s (%s)", culprit->label, culprit->change);
}

const char *wer_put_culprits(struct wer_arena *arena, cJSON *row, const wer_culprits *culprits)
{
    if (culprits->count == 0)
        return NULL;
    put_culprit(arena, row, "culprit", &culprits->items[0]);
    cJSON *list = wer_put_array(arena, row, "culprits");
    for (int i = 0; i < culprits->count; i++)
        put_culprit(arena, list, NULL, &culprits->items[i]);

    const char *words = describe(arena, &culprits->items[0]);
    for (int i = 1; i < WER_MIN(culprits->count, MOST_IN_WORDS); i++) {
        const char *next = describe(arena, &culprits->items[i]);
        if (arena->failed)
            return NULL;
        words = wer_arena_printf(arena, "%s, then %s", words, next);
    }
    if (words && culprits->count > MOST_IN_WORDS)
        words = wer_arena_printf(arena, "%s, and %d more", words, culprits->count - MOST_IN_WORDS);
    return words;
}

// A few bytes for each layer's and effect's output, from which a later run can tell which of them changed.
//
// A signature is a count sketch: every value of the picture is added to one of eight sums, with a random
// sign. The distance between two then estimates the root mean square difference between their pictures,
// whatever its kind, so rounding can be told from a change. Goldens hold them, so they must never be made
// differently.
//
// A frame of a manifest has two for each part, in the order of drawing:
//
//     "parts": {LABEL: "SKETCH WxH buffer|scene"}             its target, with all that lay there before
//     "alone": {LABEL: "SKETCH WxH LAYER OWN mixes|apart N"}  what it draws by itself, over a flat grey
//
// LAYER and OWN are hashes of the layer's and the part's settings, or zeros. A part "mixes" if it reads the
// pictures of other layers. N counts its draws on the scene, and the word "unseen" follows if it leaves the
// grey as it was. The first goldens have no "alone".
#pragma once

#include "batch/json_out.h"
#include "core/base/table.h"
#include "golden/parts.h"
#include "werender/trace.h"

enum { WER_SKETCH_SUMS = 8, WER_MOST_SIGNED_PARTS = 1024 };

struct wer_sketch {
    uint16_t sums[WER_SKETCH_SUMS];
    int width, height; // 0 if there is none
};

// In levels; or NaN if their pictures have two sizes.
double wer_sketch_distance(const struct wer_sketch *a, const struct wer_sketch *b);

// Gathers one frame's signatures.
struct wer_signer;

// Adds "parts" and "alone" to `frame`, which are filled as the observer is shown its passes. `parts` must
// last as long. NULL if memory runs out.
struct wer_signer *wer_signer_create(struct wer_arena *arena, cJSON *frame, const wer_parts *parts);

struct wer_observer wer_signer_observer(struct wer_signer *signer);

// One part, as a frame has it.
struct wer_signature {
    const char *name;  // its key
    const char *label; // that, less the number that a repeated label gets
    struct wer_sketch target, alone;
    bool on_scene, mixes, is_unseen;
    int scene_draws;                   // in reflections and shadows too; 0 if it is not known
    uint32_t layer_settings, settings; // 0 if they are not known
};

typedef WER_LIST(struct wer_signature) wer_signatures;

// What cannot be read counts as not known. Fails only for lack of memory.
bool wer_read_signatures(struct wer_arena *arena, const cJSON *frame, wer_signatures *signatures);

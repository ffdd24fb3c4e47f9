#include "raster/plan/damage.h"

#include "raster/plan/survey.h"

#include <string.h>

enum { BLANK = 0 };            // the hash of a tile of zeros
enum { MOST_TILES_READ = 36 }; // a tile that reads more of a picture counts as reading it all

static uint64_t mix(uint64_t hash, uint64_t more)
{
    hash = (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9 + more;
    return (hash ^ hash >> 32) * 0x94d049bb133111eb;
}

static bool is_made_now(const struct wer_step *step)
{
    return step && step->readers > 0 && !step->target;
}

static uint64_t hash_background(const struct wer_step *step, int index)
{
    static const float zeros[4];
    const struct wer_step *under = step->sources[WER_UNDER];
    if (under)
        return wer_tile_hash(under, index);
    uint64_t colour[2];
    memcpy(colour, step->recipe.clear, sizeof(colour));
    return wer_same_bytes(colour, zeros, sizeof(zeros)) ? BLANK : mix(mix(1, colour[0]), colour[1]);
}

// BLANK if they all are.
static uint64_t hash_reach(const struct wer_step *source, const uint16_t reach[4])
{
    int count = (reach[2] - reach[0]) * (reach[3] - reach[1]),
        columns = wer_tiles_along(source->recipe.size[0]);
    if (count > 0 && (!source->tile_hashes || count > MOST_TILES_READ))
        return source->hash;
    uint64_t hash = BLANK;
    for (int row = reach[1]; row < reach[3]; row++)
        for (int column = reach[0]; column < reach[2]; column++)
            hash = mix(hash, source->tile_hashes[row * columns + column]);
    return hash;
}

static bool draws_on(const struct wer_step *step, const struct wer_tile *tile)
{
    bool lays_picture = step->recipe.kind == WER_STEP_OVERLAY || step->recipe.kind == WER_STEP_ENLARGE;
    return tile->action != WER_ACTION_SKIP &&
           !(lays_picture && hash_reach(step->sources[0], tile->reach[0]) == BLANK);
}

static uint64_t hash_tile(const struct wer_step *step, int index)
{
    const struct wer_tile *tile = &step->survey->tiles[index];
    if (!draws_on(step, tile))
        return hash_background(step, index);
    const struct wer_step *copied = step->sources[tile->slot];
    if (tile->action == WER_ACTION_COPY && tile->hides && step->patches->origin[0] == 0 &&
        step->patches->origin[1] == 0)
        return wer_tile_hash(copied, tile->reach[tile->slot][1] * wer_tiles_along(copied->recipe.size[0]) +
                                         tile->reach[tile->slot][0]);
    // What is only passed on does not depend on the uniforms.
    uint64_t hash = tile->action == WER_ACTION_SHADE ? step->own_hash : step->survey->hash;
    for (int slot = 0; slot < WER_SLOTS; slot++)
        if (step->sources[slot])
            hash = mix(hash, hash_reach(step->sources[slot], tile->reach[slot]));
    return tile->hides ? hash : mix(hash, hash_background(step, index));
}

bool wer_hash_tiles(struct wer_graph *graph, struct wer_cpu_compiler *compiler)
{
    for (struct wer_step *step = graph->first; step; step = step->next) {
        if (!is_made_now(step))
            continue;
        int count = wer_tile_count(step->recipe.size);
        if (!wer_survey_step(&graph->arena, compiler, step) ||
            (step->survey && !(step->tile_hashes = WER_NEW(&graph->arena, uint64_t, count))))
            return false;
        for (int i = 0; step->survey && i < count; i++)
            step->tile_hashes[i] = hash_tile(step, i);
    }
    return true;
}

static void want_reach(struct wer_step *source, const uint16_t reach[4])
{
    int columns = wer_tiles_along(source->recipe.size[0]);
    if (reach[2] - reach[0] == columns && reach[3] - reach[1] == wer_tiles_along(source->recipe.size[1]))
        source->wholly_wanted = true;
    for (int row = reach[1]; !source->wholly_wanted && row < reach[3]; row++)
        memset(source->wanted + row * columns + reach[0], WER_WANT_TILE, reach[2] - reach[0]);
}

static void want_tile(struct wer_step *step, int index)
{
    const struct wer_tile *tile = &step->survey->tiles[index];
    struct wer_step *under = step->sources[WER_UNDER];
    bool draws = draws_on(step, tile);
    step->wanted[index] =
        WER_WANT_TILE | (draws ? WER_WANT_DRAWING : 0) | (tile->hides ? 0 : WER_WANT_BACKGROUND);
    if (is_made_now(under) && !tile->hides)
        under->wanted[index] = WER_WANT_TILE;
    for (int slot = 0; draws && slot < WER_SLOTS; slot++)
        if (is_made_now(step->sources[slot]))
            want_reach(step->sources[slot], tile->reach[slot]);
}

// Anything may be drawn from anywhere, but only on the tiles that are wanted.
static void want_unsurveyed(struct wer_step *step, int index)
{
    step->wanted[index] = WER_WANT_TILE | WER_WANT_DRAWING | WER_WANT_BACKGROUND;
    for (int i = 0; i < WER_SOURCES; i++) {
        if (!is_made_now(step->sources[i]))
            continue;
        if (i == WER_UNDER)
            step->sources[i]->wanted[index] = WER_WANT_TILE;
        else
            step->sources[i]->wholly_wanted = true;
    }
}

bool wer_want_tiles(struct wer_graph *graph, const bool *changed)
{
    for (struct wer_step *step = graph->first; step; step = step->next) {
        if (is_made_now(step) &&
            !(step->wanted = WER_NEW(&graph->arena, uint8_t, wer_tile_count(step->recipe.size))))
            return false;
        step->wholly_wanted = step->keep;
    }
    for (int i = 0; i < graph->legacies.count; i++)
        graph->legacies.items[i].step->wholly_wanted = true;
    for (int i = 0; graph->output->wanted && i < wer_tile_count(graph->output->recipe.size); i++)
        graph->output->wanted[i] = !changed || changed[i];

    for (struct wer_step *step = graph->last; step; step = step->previous)
        for (int i = 0, count = step->wanted ? wer_tile_count(step->recipe.size) : 0; i < count; i++)
            if (step->wholly_wanted || step->wanted[i])
                (step->survey ? want_tile : want_unsurveyed)(step, i);
    return true;
}

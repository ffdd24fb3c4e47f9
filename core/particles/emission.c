#include "core/particles/emission.h"

#include <string.h>

enum { ONE_A_STEP = 2, PERIODIC = 4, RESTARTS_EACH_PERIOD = 32 };

#define EARLY 1e-4f // of a particle or a step: a sum of rounded steps falls just short of a whole number

bool wer_emitter_is_continuous(const struct wer_element *emitter)
{
    return emitter->rate * emitter->loudness > 0 && emitter->delay <= 0 && emitter->duration <= 0 &&
           !(emitter->flags & PERIODIC);
}

static float mean_lifetime(const struct wer_design *design)
{
    vec2s lifetimes = wer_design_lifetimes(design);
    return fminf(lifetimes.x / 2 + lifetimes.y / 2, WER_MAX_PREWARM_SECONDS);
}

static float total_rate(const struct wer_design *design, bool only_continuous)
{
    float rate = 0;
    for (const struct wer_element *e = design->emitters.items; e < WER_END(&design->emitters); e++)
        rate += only_continuous && !wer_emitter_is_continuous(e)
                    ? 0
                    : fmaxf(e->rate, 0) * design->overrides.count * e->loudness;
    return rate;
}

float wer_expected_count(const struct wer_design *design)
{
    float count = total_rate(design, false) * mean_lifetime(design);
    for (int i = 0; i < design->emitters.count; i++)
        count += fmaxf(design->emitters.items[i].instantaneous, 0);
    return fminf(count, (float)WER_MIN(design->capacity, WER_MAX_PARTICLES));
}

bool wer_can_fill_up(const struct wer_design *design)
{
    return total_rate(design, false) * wer_design_lifetimes(design).y > (float)design->capacity;
}

bool wer_emitters_finished(const struct wer_particles *system)
{
    bool finished = true;
    for (int i = 0; i < system->design->emitters.count; i++)
        finished &= system->emitters[i].finished;
    return finished || system->stopped;
}

static void fill(const struct wer_store *store, int channel, int first, float value)
{
    float *values = wer_channel(store, channel);
    for (int i = first; i < store->count; i++)
        values[i] = value;
}

// Wallpaper Engine has no picture of a layer until it has drawn a frame.
static bool has_sites(const struct wer_step_context *context, const struct wer_element *emitter)
{
    if (emitter->image < 0)
        return true;
    return !context->prewarming && context->simulation->site_maps[emitter->image].sites.count > 0;
}

// Returns how many it made room for.
static float spawn(struct wer_step_context *context, const struct wer_element *emitter, float wanted)
{
    struct wer_particles *system = context->system;
    struct wer_simulation *simulation = context->simulation;
    struct wer_store *store = &system->store;
    int first = store->count, allowed = WER_MAX_PARTICLES - simulation->particles;
    int count = (int)fmin(fmax(wanted, 0), system->design->capacity - first);
    simulation->at_limit |= count > allowed;
    count = WER_MIN(count, allowed);
    if (count <= 0 || !has_sites(context, emitter))
        return 0;
    if (!wer_store_append(store, count, system->births)) {
        simulation->out_of_memory = true;
        return 0;
    }
    system->births += count;
    simulation->particles += count;

    for (int c = 0; c < 3; c++)
        fill(store, WER_COLOUR + c, first, context->overrides->colour.raw[c]);
    fill(store, WER_ALPHA, first, context->overrides->alpha);
    fill(store, WER_SIZE, first, 0.5f);
    fill(store, WER_LIFETIME, first, 1);
    fill(store, WER_WEIGHT, first, 1);
    fill(store, WER_BORN, first, (float)simulation->time);
    for (int i = first; i < store->count; i++)
        wer_channel(store, WER_LUCK)[i] = wer_chance(context);
    context->basis = system->points[emitter->controlpoint].turn;
    emitter->kind->apply(emitter, context, first);
    const wer_elements *initializers = &system->design->initializers;
    for (const struct wer_element *e = initializers->items; e < WER_END(initializers); e++)
        e->kind->apply(e, context, first);
    wer_store_copy(store, WER_BIRTH_COLOUR, WER_COLOUR, 5, first);
    wer_reset_trails(system, first);
    return (float)count;
}

static float take_owed(const struct wer_element *emitter, struct wer_emitter_state *state, float more)
{
    state->owed = fminf(state->owed + more, 1e9f);
    float due = fmaxf(floorf(state->owed + EARLY), 0);
    state->owed -= due;
    return emitter->flags & ONE_A_STEP ? fminf(due, 1) : due;
}

// A system whose emitters outrun its capacity would fill at once, and then die and refill in waves. Filling
// it over one lifetime spreads the ages for good.
static void emit_steadily(struct wer_step_context *context, const struct wer_element *emitter,
                          struct wer_emitter_state *state)
{
    const struct wer_design *design = context->system->design;
    if (!wer_emitter_is_continuous(emitter))
        return;
    float share = fminf((float)design->capacity / (total_rate(design, true) * mean_lifetime(design)), 1);
    spawn(context, emitter,
          take_owed(emitter, state,
                    emitter->rate * context->overrides->count * emitter->loudness * share * context->dt));
}

static void begin_period(struct wer_step_context *context, const struct wer_element *emitter,
                         struct wer_emitter_state *state)
{
    struct wer_particles *system = context->system;
    state->started = true;
    state->paused = false;
    state->period_count = 0;
    if (emitter->flags & PERIODIC) {
        state->period_left +=
            wer_mix(emitter->minperiodicduration, emitter->maxperiodicduration, wer_chance(context));
        system->new_period = true;
        for (int i = 0; i < system->design->initializers.count; i++)
            system->counters[i] =
                system->design->initializers.items[i].flags & RESTARTS_EACH_PERIOD ? 0 : system->counters[i];
    }
    state->owed -= spawn(context, emitter, floorf(emitter->instantaneous));
}

static void emit_on_time(struct wer_step_context *context, const struct wer_element *emitter,
                         struct wer_emitter_state *state)
{
    float dt = context->dt, early = dt * EARLY * 10;
    state->clock += dt;
    if (state->clock <= emitter->delay + early)
        return;
    if (!state->started || (state->paused && state->period_left <= early))
        begin_period(context, emitter, state);
    if (!state->paused) {
        float due =
            take_owed(emitter, state, emitter->rate * context->overrides->count * emitter->loudness * dt);
        if (emitter->flags & PERIODIC && emitter->maxtoemitperperiod > 0)
            due = fminf(due, emitter->maxtoemitperperiod * context->overrides->count - state->period_count);
        state->period_count += spawn(context, emitter, due);
    }
    if (emitter->flags & PERIODIC) {
        state->period_left = fmaxf(state->period_left - dt, -dt);
        if (!state->paused && state->period_left <= early) {
            state->paused = true;
            state->period_left +=
                wer_mix(emitter->minperiodicdelay, emitter->maxperiodicdelay, wer_chance(context));
        }
    }
    state->finished =
        (emitter->duration > 0 && state->clock - fmaxf(emitter->delay, 0) >= emitter->duration - early) ||
        (emitter->rate <= 0 && !(emitter->flags & PERIODIC));
}

// What a script asks for is borrowed from a running emitter, which then pauses to make up for it.
static void emit_burst(struct wer_step_context *context, const struct wer_element *emitter,
                       struct wer_emitter_state *state)
{
    float count = (float)context->simulation->burst;
    bool running = !context->simulation->held && !state->finished && state->clock >= emitter->delay;
    if (spawn(context, emitter, count) > 0 && running)
        state->owed -= count;
}

void wer_emit(struct wer_step_context *context, struct wer_particle_step step)
{
    struct wer_particles *system = context->system;
    system->new_period = false;
    if (system->stopped)
        return;
    bool held = context->simulation->held && system->design->type == WER_CHILD_STATIC;
    for (int i = 0; i < system->design->emitters.count; i++) {
        const struct wer_element *emitter = &system->design->emitters.items[i];
        struct wer_emitter_state *state = &system->emitters[i];
        if (!system->parent && context->simulation->burst > 0)
            emit_burst(context, emitter, state);
        if (held || state->finished || system->store.count >= system->design->capacity)
            continue; // its timers stand still
        if (step.steady)
            emit_steadily(context, emitter, state);
        else
            emit_on_time(context, emitter, state);
    }
}

void wer_reset_trails(struct wer_particles *system, int first)
{
    if (!system->design->trail || first >= system->store.count)
        return;
    for (int channel = WER_TRAIL; channel < system->store.channels; channel += 3)
        wer_store_copy(&system->store, channel, WER_POSITION, 3, first);
    fill(&system->store, WER_TRAIL_SAMPLES, first, 1);
}

void wer_advance_trails(struct wer_particles *system, float dt)
{
    const struct wer_element *trail = system->design->trail;
    const struct wer_store *store = &system->store;
    if (!trail || (system->trail_timer += dt) < trail->length / trail->segments - dt * EARLY)
        return;
    system->trail_timer = 0;
    for (int channel = store->channels - 3; channel > WER_TRAIL; channel -= 3)
        wer_store_copy(store, channel, channel - 3, 3, 0);
    wer_store_copy(store, WER_TRAIL, WER_POSITION, 3, 0);
    float *samples = wer_channel(store, WER_TRAIL_SAMPLES);
    for (int i = 0; i < store->count; i++)
        samples[i]++;
}

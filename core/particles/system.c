#include "core/particles/system.h"

#include "core/particles/emission.h"
#include "core/particles/values.h"
#include "core/scene/pose.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PREWARM_STEPS = 4000, MAX_EVENT_PREWARM_STEPS = 40, FINE_PREWARM_BELOW = 500 };

#define PREWARM_WORK 1e8f // particles times steps

static bool in_world(const struct wer_particles *system)
{
    return system->design->flags & WER_WORLD_SPACE;
}

vec3s wer_particles_from_scene(const struct wer_particles *system, vec3s position)
{
    return in_world(system) ? position : glms_mat4_mulv3(system->inverse, position, 1);
}

vec3s wer_particles_to_scene(const struct wer_particles *system, vec3s position)
{
    return in_world(system) ? position : glms_mat4_mulv3(system->matrix, position, 1);
}

static struct wer_event event_of(const struct wer_store *store, int i)
{
    return (struct wer_event){ wer_store_get(store, WER_POSITION, i), wer_store_get(store, WER_COLOUR, i),
                               wer_store_get(store, WER_VELOCITY, i), wer_store_get(store, WER_ROTATION, i),
                               wer_store_get(store, WER_SPIN, i),     wer_channel(store, WER_ALPHA)[i],
                               wer_channel(store, WER_SIZE)[i] };
}

void wer_particles_place(const struct wer_simulation *simulation, struct wer_particles *system)
{
    const struct wer_particles *parent = system->parent;
    mat4s outer = parent ? parent->matrix : simulation->world;
    if (parent && system->design->type != WER_CHILD_STATIC)
        outer = glms_translate(in_world(parent) ? glms_mat4_identity() : outer, system->event.position);
    system->last_translation = glms_vec3(system->matrix.col[3]);
    system->matrix = glms_mat4_mul(outer, system->design->local);
    system->inverse = wer_invert(system->matrix);
}

static vec3s from_parent(const struct wer_particles *system, vec3s position)
{
    return wer_particles_from_scene(system, wer_particles_to_scene(system->parent, position));
}

// The axes of the space that the system's particles are in, in the scene; and the way back.
static mat3s axes_of(const struct wer_particles *system)
{
    return in_world(system) ? glms_mat3_identity() : glms_mat4_pick3(system->matrix);
}

static mat3s inverse_axes_of(const struct wer_particles *system)
{
    return in_world(system) ? glms_mat3_identity() : glms_mat4_pick3(system->inverse);
}

static void take_parents_point(struct wer_particles *system, const struct wer_point_design *source,
                               struct wer_point *point)
{
    const struct wer_point *theirs = &system->parent->points[source->of_parent];
    point->idle = theirs->idle;
    point->position = theirs->position;
    point->turn = theirs->turn;
    if (source->flags & WER_POINT_UNCONVERTED)
        return;
    point->position = from_parent(system, theirs->position);
    point->turn =
        glms_mat3_mul(inverse_axes_of(system), glms_mat3_mul(axes_of(system->parent), theirs->turn));
}

// A point that already follows something else ends the run of those that ride on the parent's particles.
static bool rides_on_particle(const struct wer_particles *system, int index)
{
    const struct wer_design *design = system->design;
    int mount = index - design->first_point;
    if (!design->rides_particles || mount < 0 || mount >= system->parent->mount_count)
        return false;
    for (int i = design->first_point; i <= index; i++)
        if (design->points[i].flags & (WER_POINT_ON_CURSOR | WER_POINT_OF_PARENT))
            return false;
    return true;
}

// A local system takes the place in its parent's space as its own. So the point lies off the particle by as
// much as the system is moved, which for an event's child is as far as the event.
static vec3s place_on_particle(const struct wer_particles *system, int index)
{
    const struct wer_particles *parent = system->parent;
    vec3s position = parent->mounts[index - system->design->first_point];
    if (in_world(system) == in_world(parent))
        return position;
    return glms_mat4_mulv3(in_world(system) ? parent->matrix : parent->inverse, position, 1);
}

static void move_point(const struct wer_simulation *simulation, struct wer_particles *system, int index)
{
    const struct wer_design *design = system->design;
    const struct wer_point_design *source = &design->points[index];
    const struct wer_particles *parent = system->parent;
    struct wer_point *point = &system->points[index];
    point->previous = point->position;
    point->turn =
        in_world(system) ? glms_mat3_mul(glms_mat4_pick3(system->matrix), source->turn) : source->turn;
    point->idle = false;
    if (parent && rides_on_particle(system, index)) {
        point->position = place_on_particle(system, index);
    } else if (source->flags & WER_POINT_ON_CURSOR) {
        point->position = wer_particles_from_scene(system, simulation->cursor);
        point->idle = simulation->cursor_rests;
    } else if (parent && source->flags & WER_POINT_OF_PARENT) {
        take_parents_point(system, source, point);
    } else if (design->rides_particles && index >= design->first_point) {
        return; // with no particle to ride on, it stays where it is
    } else if (source->flags & WER_POINT_IN_SCENE && !(index == 0 && in_world(system))) {
        point->position = wer_particles_from_scene(system, source->offset);
    } else {
        point->position =
            in_world(system) ? glms_mat4_mulv3(system->matrix, source->offset, 1) : source->offset;
    }
}

static void find_mounts(struct wer_particles *system)
{
    bool ridden = false;
    for (int i = 0; i < system->design->children.count; i++)
        ridden |= system->design->children.items[i]->rides_particles;
    if (!ridden)
        return;
    int indices[WER_CONTROL_POINTS];
    system->mount_count = wer_store_lowest_slots(&system->store, indices, WER_CONTROL_POINTS);
    for (int i = 0; i < system->mount_count; i++)
        system->mounts[i] = wer_store_get(&system->store, WER_POSITION, indices[i]);
}

static void move_points(const struct wer_simulation *simulation, struct wer_particles *system)
{
    for (int i = 0; i < WER_CONTROL_POINTS; i++)
        move_point(simulation, system, i);
}

static void settle(const struct wer_simulation *simulation, struct wer_particles *system)
{
    wer_particles_place(simulation, system);
    system->last_translation = glms_vec3(system->matrix.col[3]);
    move_points(simulation, system);
}

void wer_particles_destroy(struct wer_simulation *simulation, struct wer_particles *system)
{
    if (!system)
        return;
    for (int i = 0; i < system->design->children.count; i++) {
        for (struct wer_particles *child = system->broods[i].first, *next; child; child = next) {
            next = child->next;
            wer_particles_destroy(simulation, child);
        }
    }
    simulation->particles -= system->store.count;
    simulation->systems--;
    free(system->store.block);
    free(system);
}

static void step_alone(struct wer_simulation *simulation, struct wer_particles *system,
                       struct wer_particle_step step);

static void prewarm(struct wer_simulation *simulation, struct wer_particles *system)
{
    const struct wer_design *design = system->design;
    bool by_event = false;
    for (const struct wer_particles *up = system; up; up = up->parent)
        by_event |= up->design->type != WER_CHILD_STATIC;
    float most = glm_clamp(PREWARM_WORK / (wer_expected_count(design) + 1), 10,
                           by_event ? MAX_EVENT_PREWARM_STEPS : MAX_PREWARM_STEPS);
    float dt = fmaxf(design->capacity < FINE_PREWARM_BELOW ? 0.05f : 0.2f, design->prewarm / most);
    struct wer_particle_step step = { .seconds = dt,
                                      .damped = dt * powf(0.025f / dt, 0.7f),
                                      .prewarming = true };
    // A float's rounding decides the count, as in Wallpaper Engine.
    for (float done = 0; done < design->prewarm;) {
        done += dt;
        step.unseen = done < design->prewarm;
        step_alone(simulation, system, step);
    }
    if (design->prewarm > 0)
        wer_reset_trails(system, 0);
}

// One block holds the system and the arrays that its design sizes.
static struct wer_particles *allocate(struct wer_simulation *simulation, const struct wer_design *design)
{
    simulation->at_limit |= simulation->systems == WER_MAX_PARTICLE_SYSTEMS;
    if (simulation->systems == WER_MAX_PARTICLE_SYSTEMS)
        return NULL;
    struct wer_particles *system =
        calloc(1, sizeof(*system) + design->children.count * sizeof(*system->broods) +
                      design->emitters.count * sizeof(*system->emitters) +
                      design->initializers.count * sizeof(float));
    simulation->out_of_memory |= !system;
    if (!system)
        return NULL;
    system->design = design;
    system->origin = NAN;
    for (int i = 0; i < WER_CONTROL_POINTS; i++)
        system->points[i].position = design->points[i].offset;
    system->broods = (struct wer_brood *)(system + 1);
    system->emitters = (struct wer_emitter_state *)(system->broods + design->children.count);
    system->counters = (float *)(system->emitters + design->emitters.count);
    system->store.channels = WER_TRAIL + (design->trail ? 3 * (int)design->trail->segments : 0);
    uint64_t mixed = simulation->seed + simulation->created++;
    system->random = wer_random_next(&mixed);
    simulation->systems++;
    return system;
}

static void start(struct wer_simulation *simulation, struct wer_particles *system, bool with_prewarm);

// `particle` is the one whose event it is, or -1.
static void add_child(struct wer_simulation *simulation, struct wer_particles *parent, int index,
                      int particle, bool with_prewarm)
{
    struct wer_particles *child = allocate(simulation, parent->design->children.items[index]);
    if (!child)
        return;
    struct wer_brood *brood = &parent->broods[index];
    *(brood->last ? &brood->last->next : &brood->first) = child;
    brood->last = child;
    brood->count++;
    child->parent = parent;
    child->origin = parent->origin;
    child->event = parent->event;
    if (particle >= 0) {
        child->event = event_of(&parent->store, particle);
        child->followed = wer_store_serial(&parent->store, particle);
        if (isnan(child->origin))
            child->origin = wer_channel(&parent->store, WER_BORN)[particle];
    }
    start(simulation, child, with_prewarm);
}

static void start(struct wer_simulation *simulation, struct wer_particles *system, bool with_prewarm)
{
    settle(simulation, system);
    if (with_prewarm)
        prewarm(simulation, system);
    find_mounts(system);
    for (int i = 0; i < system->design->children.count; i++)
        if (system->design->children.items[i]->type == WER_CHILD_STATIC)
            add_child(simulation, system, i, -1, with_prewarm);
}

struct wer_particles *wer_particles_create(struct wer_simulation *simulation, const struct wer_design *design,
                                           bool with_prewarm)
{
    struct wer_particles *system = allocate(simulation, design);
    if (system) {
        system->event = (struct wer_event){ .colour = glms_vec3_one(), .alpha = 1, .size = 1 };
        start(simulation, system, with_prewarm);
    }
    return system;
}

static void raise_events(struct wer_simulation *simulation, struct wer_particles *system, bool deaths,
                         int first)
{
    const float *age = wer_channel(&system->store, WER_AGE),
                *lifetime = wer_channel(&system->store, WER_LIFETIME);
    for (int index = 0; index < system->design->children.count; index++) {
        const struct wer_design *child = system->design->children.items[index];
        if (child->type == WER_CHILD_STATIC || (child->type == WER_CHILD_AT_DEATH) != deaths)
            continue;
        for (int i = first; i < system->store.count && system->broods[index].count < child->max_instances;
             i++)
            if ((!deaths || age[i] > lifetime[i]) && wer_random_unit(&system->random) < child->probability)
                add_child(simulation, system, index, i, true);
    }
}

static void grow_older(struct wer_simulation *simulation, struct wer_particles *system,
                       struct wer_particle_step step)
{
    float *age = wer_channel(&system->store, WER_AGE), dt = (float)step.seconds;
    for (int i = 0; i < system->store.count; i++)
        age[i] += dt;
    if (!step.prewarming)
        raise_events(simulation, system, true, 0);
    int dead = wer_store_remove_dead(&system->store);
    system->deaths += dead;
    simulation->particles -= dead;
}

// An empty ramp at either end of life counts as 1.
WER_VECTORISED static void weigh(const struct wer_element *e, const float *restrict life,
                                 float *restrict weight, int count)
{
    if (e->blendinend <= 0 && e->blendoutstart >= 1) {
        for (int i = 0; i < count; i++)
            weight[i] = 1;
        return;
    }
    float in_start = e->blendinend > 0 ? e->blendinstart : -2,
          in_end = e->blendinend > 0 ? e->blendinend : -1;
    float out_start = e->blendoutstart < 1 ? e->blendoutstart : 2,
          out_end = e->blendoutstart < 1 ? e->blendoutend : 3;
    for (int i = 0; i < count; i++)
        weight[i] = wer_ramp(life[i], in_start, in_end) * (1 - wer_ramp(life[i], out_start, out_end));
}

// Whether a particle's colour, alpha or size can affect anything but its picture.
static bool appearance_matters(const struct wer_design *design)
{
    for (int i = 0; i < design->children.count; i++)
        if (design->children.items[i]->type != WER_CHILD_STATIC)
            return true;
    for (const struct wer_element *e = design->operators.items; e < WER_END(&design->operators); e++)
        if (e->kind->apply == wer_remap || e->kind->apply == wer_inherit)
            return true;
    return false;
}

static bool have_same_window(const struct wer_element *a, const struct wer_element *b)
{
    return a->blendinstart == b->blendinstart && a->blendinend == b->blendinend &&
           a->blendoutstart == b->blendoutstart && a->blendoutend == b->blendoutend;
}

WER_VECTORISED static void measure_lives(const struct wer_store *store)
{
    const float *age = wer_channel(store, WER_AGE), *lifetime = wer_channel(store, WER_LIFETIME);
    float *restrict life = wer_channel(store, WER_LIFE);
    for (int i = 0, count = store->count; i < count; i++)
        life[i] = age[i] / lifetime[i];
}

// A step that is never drawn leaves out what only a picture would show.
static void operate(const struct wer_step_context *context, bool unseen)
{
    const struct wer_store *store = context->store;
    const wer_elements *operators = &context->system->design->operators;
    bool with_appearance = !unseen || appearance_matters(context->system->design);
    wer_store_copy(store, WER_LAST_POSITION, WER_POSITION, 3, 0);
    if (with_appearance) {
        wer_store_copy(store, WER_LAST_ROTATION, WER_ROTATION, 3, 0);
        wer_store_copy(store, WER_COLOUR, WER_BIRTH_COLOUR, 5, 0);
    }
    measure_lives(store);
    const struct wer_element *weighed = NULL;
    for (const struct wer_element *e = operators->items; e < WER_END(operators); e++) {
        if (e->kind->cosmetic && !with_appearance)
            continue;
        if (!weighed || !have_same_window(e, weighed))
            weigh(e, wer_channel(store, WER_LIFE), wer_channel(store, WER_WEIGHT), store->count);
        weighed = e;
        e->kind->apply(e, context, 0);
    }
}

static void step_alone(struct wer_simulation *simulation, struct wer_particles *system,
                       struct wer_particle_step step)
{
    const struct wer_design *design = system->design;
    struct wer_step_context context = { .simulation = simulation,
                                        .system = system,
                                        .store = &system->store,
                                        .overrides = &design->overrides,
                                        .dt = (float)step.seconds,
                                        .k = step.damped,
                                        .prewarming = step.prewarming,
                                        .time = step.prewarming
                                                    ? 0
                                                    : (float)(simulation->time * design->overrides.rate) };
    system->age += step.steady ? 0 : step.seconds;
    if (system->store.count > 0)
        grow_older(simulation, system, step);
    move_points(simulation, system);
    int first = system->store.count;
    wer_emit(&context, step);
    if (system->store.count == 0)
        return;
    if (!step.prewarming)
        raise_events(simulation, system, false, first);
    operate(&context, step.unseen);
    wer_advance_trails(system, context.dt);
}

static void follow(const struct wer_simulation *simulation, struct wer_particles *child)
{
    if (child->design->type == WER_CHILD_STATIC) {
        child->event = child->parent->event;
        child->stopped = child->parent->stopped;
    } else if (child->design->type == WER_CHILD_FOLLOWS && !child->stopped) {
        int particle = wer_store_find(&child->parent->store, child->followed);
        child->stopped = particle < 0;
        child->event = child->stopped ? child->event : event_of(&child->parent->store, particle);
    } else {
        child->last_translation = glms_vec3(child->matrix.col[3]);
        return;
    }
    wer_particles_place(simulation, child);
}

bool wer_particles_are_spent(const struct wer_particles *system)
{
    bool spent = system->store.count == 0 && wer_emitters_finished(system);
    for (int i = 0; spent && i < system->design->children.count; i++) {
        const struct wer_particles *child = system->broods[i].first;
        spent = !child || (child->design->type == WER_CHILD_STATIC && wer_particles_are_spent(child));
    }
    return spent;
}

static void step_brood(struct wer_simulation *simulation, struct wer_brood *brood,
                       struct wer_particle_step step)
{
    brood->last = NULL;
    for (struct wer_particles **link = &brood->first; *link;) {
        struct wer_particles *child = *link;
        bool is_static = child->design->type == WER_CHILD_STATIC;
        step.steady &= is_static;
        follow(simulation, child);
        if (is_static && child->design->restarts_with_parent && child->parent->new_period)
            memset(child->emitters, 0, child->design->emitters.count * sizeof(*child->emitters));
        wer_particles_step(simulation, child, step);
        if (!is_static && wer_particles_are_spent(child)) {
            *link = child->next;
            brood->count--;
            wer_particles_destroy(simulation, child);
        } else {
            brood->last = child;
            link = &child->next;
        }
    }
}

void wer_particles_step(struct wer_simulation *simulation, struct wer_particles *system,
                        struct wer_particle_step step)
{
    // The margin is for rounding, where a step ends just on the start.
    struct wer_particle_step own = step;
    own.steady &=
        simulation->time * system->design->overrides.rate + system->design->prewarm < step.seconds / 2;
    step_alone(simulation, system, own);
    find_mounts(system);
    for (int i = 0; i < system->design->children.count; i++)
        step_brood(simulation, &system->broods[i], step);
}

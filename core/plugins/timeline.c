#include "core/plugins/timeline.h"

#include "core/plugins/plugins.h"

#include <math.h>
#include <string.h>

#define NEARLY 1e-6 // frames: a sum of steps falls just short of a whole number

double wer_timeline_frame(const struct wer_timeline *timeline)
{
    const struct wer_timeline *clock = timeline->clock;
    return clock->position > clock->length ? 2 * clock->length - clock->position : clock->position;
}

static double period_of(const struct wer_timeline *timeline)
{
    return timeline->mode == WER_TIMELINE_MIRROR ? 2 * timeline->length : timeline->length;
}

static void write_value(struct wer_scene *scene, const struct wer_timeline *timeline)
{
    float base[4] = { 0 };
    if (timeline->relative)
        wer_value_saved_vector(timeline->binding.wrapper, scene->general.properties, base, 3);
    double value[4];
    for (int i = 0; i < timeline->channels; i++)
        value[i] = base[i] + wer_curve_at(&timeline->curves[i], wer_timeline_frame(timeline));
    wer_live_set_numbers(scene, timeline->live, value, timeline->channels);
}

// Whether a clock that goes from `from` by `distance` leaves `position` behind.
static bool passes(const struct wer_timeline *timeline, double from, double distance, double position)
{
    double ahead = (distance < 0 ? from - position : position - from) + NEARLY, period = period_of(timeline);
    if (timeline->mode != WER_TIMELINE_SINGLE)
        ahead -= floor(ahead / period) * period;
    return ahead >= 0 && ahead < fabs(distance);
}

static void raise_events(struct wer_engine *engine, struct wer_timelines *self,
                         const struct wer_timeline *timeline, double distance)
{
    const struct wer_timeline *clock = timeline->clock;
    WER_JSON_EACH (json, timeline->options, "events") {
        struct wer_fields fields = { .json = json };
        struct wer_timeline_event event = { timeline, wer_get_string(fields, "name", ""),
                                            wer_get_int(fields, "frame", 0) };
        if (passes(clock, clock->position, distance, event.frame) ||
            (clock->mode == WER_TIMELINE_MIRROR &&
             passes(clock, clock->position, distance, period_of(clock) - event.frame)))
            (void)WER_APPEND(&engine->arena, &self->events, event);
    }
}

static double stride_of(struct wer_engine *engine, const struct wer_timeline *clock)
{
    double speed = clock->playing ? clock->rate * clock->fps : 0;
    return engine->dt * speed *
           (clock->mode == WER_TIMELINE_SINGLE ? 1 : wer_loop_speed_of(engine, period_of(clock) / speed));
}

static void advance(struct wer_timeline *timeline, double distance)
{
    double position = timeline->position + distance, period = period_of(timeline);
    if (fabs(position - round(position)) < NEARLY * fmin(fabs(distance), 1))
        position = round(position);
    if (timeline->mode != WER_TIMELINE_SINGLE) {
        timeline->position = position - floor(position / period) * period;
        return;
    }
    // It plays on for a step at its end, in which an event on the last frame fires.
    timeline->playing &= position >= 0 && position <= period;
    timeline->position = WER_CLAMP(position, 0, period);
}

static bool step(struct wer_engine *engine, void *state, struct wer_error *err)
{
    struct wer_timelines *self = state;
    (void)err;
    self->events.count = 0;
    for (int i = 0; i < self->list.count; i++)
        raise_events(engine, self, self->list.items[i], stride_of(engine, self->list.items[i]->clock));
    for (int i = 0; i < self->list.count; i++)
        advance(self->list.items[i], stride_of(engine, self->list.items[i]));
    for (int i = 0; i < self->list.count; i++)
        write_value(engine->config.scene, self->list.items[i]);
    return true;
}

static bool read_timeline(struct wer_engine *engine, const cJSON *json, struct wer_timeline *timeline)
{
    struct wer_fields options = { .json = timeline->options = wer_json_get(json, "options") };
    int mode = wer_index_of(wer_get_string(options, "mode", ""),
                            (const char *[]){ "loop", "mirror", "single", NULL });
    timeline->mode = WER_MAX(mode, 0);
    timeline->fps = wer_get_float(options, "fps", 30);
    timeline->length = fmax(wer_get_float(options, "length", 30), 1);
    timeline->rate = 1;
    timeline->playing = !wer_get_bool(options, "startpaused", false);
    timeline->clock = timeline;
    double wrap_length = wer_get_bool(options, "wraploop", false) ? timeline->length : 0;
    for (; timeline->channels < 4; timeline->channels++) {
        wer_curve *curve = &timeline->curves[timeline->channels];
        const char key[] = { 'c', (char)('0' + timeline->channels), '\0' };
        if (!wer_curve_read(&engine->arena, wer_json_get(json, key), wrap_length, curve))
            return false;
        if (curve->count == 0)
            break;
    }
    timeline->relative = timeline->channels == 3 && cJSON_GetObjectItemCaseSensitive(json, "relative");
    return true;
}

// A parent is a neighbour in the list, since it belongs to the same object.
static void find_clock(const struct wer_timelines *self, int index)
{
    struct wer_timeline *timeline = self->list.items[index];
    const char *key = wer_json_text(wer_json_get(timeline->options, "parent"), "key");
    for (int way = -1; key && way <= 1; way += 2) {
        for (int i = index + way; i >= 0 && i < self->list.count; i += way) {
            struct wer_timeline *other = self->list.items[i];
            if (other->binding.object != timeline->binding.object)
                break;
            if (other->binding.owner == timeline->binding.owner &&
                strcmp(other->binding.wrapper->string, key) == 0)
                timeline->clock = other;
        }
    }
}

static bool adopt(struct wer_engine *engine, void *state, struct wer_error *err)
{
    struct wer_timelines *self = state;
    struct wer_scene *scene = engine->config.scene;
    // One round after it is read, since scripts start with the saved values.
    for (; self->begun < self->list.count; self->begun++) {
        const struct wer_timeline *timeline = self->list.items[self->begun];
        write_value(scene, timeline);
        if (timeline->clock->playing && timeline->clock->mode != WER_TIMELINE_SINGLE)
            wer_live_keep_varying(scene, timeline->live);
    }
    for (; self->bindings_seen < scene->bindings.count; self->bindings_seen++) {
        struct wer_binding binding = scene->bindings.items[self->bindings_seen];
        const cJSON *json = wer_json_get(binding.wrapper, "animation");
        if (!cJSON_IsObject(json))
            continue;
        struct wer_timeline *timeline = wer_engine_alloc(engine, sizeof(*timeline), err);
        if (!timeline || !read_timeline(engine, json, timeline))
            return wer_fail_memory(err);
        timeline->binding = binding;
        timeline->live = wer_live_at(scene, binding.object, binding.owner, binding.wrapper->string);
        if (timeline->live && timeline->channels > 0 && !WER_APPEND(&engine->arena, &self->list, timeline))
            return wer_fail_memory(err);
    }
    for (int i = self->begun; i < self->list.count; i++)
        find_clock(self, i);
    engine->more_to_adopt |= self->begun < self->list.count;
    return true;
}

bool wer_timeline_plugin(struct wer_engine *engine, struct wer_error *err)
{
    struct wer_timelines *self = wer_engine_provide(engine, WER_TIMELINES, sizeof(*self), err);
    return self && wer_engine_add_system(engine, WER_STAGE_ADOPT, adopt, self, err) &&
           wer_engine_add_system(engine, WER_STAGE_STEP, step, self, err);
}

#include "core/plugins/timeline.h"

#include "core/plugins/plugins.h"

#include <math.h>
#include <string.h>

static void write_value(struct wer_scene *scene, const struct wer_timeline *timeline)
{
    float base[4] = { 0 };
    if (timeline->relative)
        wer_value_saved_vector(timeline->binding.wrapper, scene->general.properties, base, 3);
    double value[4];
    for (int i = 0; i < timeline->channels; i++)
        value[i] = base[i] + wer_curve_at(&timeline->curves[i], wer_playhead_frame(&timeline->clock->head));
    wer_live_set_numbers(scene, timeline->live, value, timeline->channels);
}

static void raise_events(struct wer_engine *engine, struct wer_timelines *self,
                         const struct wer_timeline *timeline, double distance)
{
    WER_JSON_EACH (json, timeline->options, "events") {
        struct wer_fields fields = { .json = json };
        struct wer_timeline_event event = { timeline, wer_get_string(fields, "name", ""),
                                            wer_get_int(fields, "frame", 0) };
        if (wer_playhead_passes(&timeline->clock->head, distance, event.frame))
            (void)WER_APPEND(&engine->arena, &self->events, event);
    }
}

static double stride_of(struct wer_engine *engine, const struct wer_timeline *clock)
{
    double speed = clock->head.playing ? clock->rate * clock->fps : 0;
    return engine->dt * speed * wer_loop_speed_of(engine, wer_playhead_period(&clock->head, speed));
}

static bool step(struct wer_engine *engine, void *state, struct wer_error *err)
{
    struct wer_timelines *self = state;
    (void)err;
    self->events.count = 0;
    for (int i = 0; i < self->list.count; i++)
        raise_events(engine, self, self->list.items[i], stride_of(engine, self->list.items[i]->clock));
    for (int i = 0; i < self->list.count; i++)
        wer_playhead_advance(&self->list.items[i]->head, stride_of(engine, self->list.items[i]));
    for (int i = 0; i < self->list.count; i++)
        write_value(engine->config.scene, self->list.items[i]);
    return true;
}

static bool read_timeline(struct wer_engine *engine, const cJSON *json, struct wer_timeline *timeline)
{
    struct wer_fields options = { .json = timeline->options = wer_json_get(json, "options") };
    timeline->head.mode = wer_play_mode_named(wer_get_string(options, "mode", ""));
    timeline->fps = wer_get_float(options, "fps", 30);
    timeline->head.length = fmax(wer_get_float(options, "length", 30), 1);
    timeline->rate = 1;
    timeline->head.playing = !wer_get_bool(options, "startpaused", false);
    timeline->clock = timeline;
    double wrap_length = wer_get_bool(options, "wraploop", false) ? timeline->head.length : 0;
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
        if (timeline->clock->head.playing && timeline->clock->head.mode != WER_PLAY_SINGLE)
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

#include "cli/stats.h"

#include <cjson/cJSON.h>
#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

static double read_clock(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

double now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

bool stats_note_frame(struct stats *stats, const struct wer_clip_progress *clip)
{
    double time = now();
    if (clip->done == 1) {
        stats->frames = 0;
        stats->startup_seconds = time - stats->started;
        stats->cpu_at_first_frame = read_clock(CLOCK_PROCESS_CPUTIME_ID);
        stats->at_first_frame = wer_renderer_stats(clip->renderer);
    } else {
        if ((stats->frames & (stats->frames - 1)) == 0) {
            float *grown = reallocarray(stats->frame_seconds, 2 * stats->frames, sizeof(*grown));
            if (!grown)
                return false;
            stats->frame_seconds = grown;
        }
        stats->frame_seconds[stats->frames - 1] = (float)(time - stats->last_frame_at);
    }
    stats->last_frame_at = time;
    stats->frames++;
    return true;
}

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static void add(cJSON *object, const char *key, double value)
{
    cJSON_AddNumberToObject(object, key, round(value * 1000) / 1000);
}

// By nearest rank. With one frame there is nothing to rank, and JSON gets a null.
static double percentile(const struct stats *stats, double fraction)
{
    return stats->frames > 1 ? stats->frame_seconds[(size_t)ceil(fraction * (double)(stats->frames - 1)) - 1]
                             : NAN;
}

char *stats_format(struct stats *stats, const struct request *request, const struct wer_clip_progress *clip)
{
    struct wer_render_stats total = wer_renderer_stats(clip->renderer), first = stats->at_first_frame;
    double per_frame = stats->frames > 1 ? 1 / (double)(stats->frames - 1) : NAN,
           ms_per_frame = 1000 * per_frame;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    if (stats->frames > 1)
        qsort(stats->frame_seconds, stats->frames - 1, sizeof(*stats->frame_seconds), compare_floats);

    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "backend", total.backend);
    cJSON_AddStringToObject(json, "device", total.device);
    cJSON_AddStringToObject(json, "plan", (const char *[]){ "fast", "full", "naive" }[request->render.plan]);
    add(json, "width", clip->width);
    add(json, "height", clip->height);
    add(json, "frames", (double)stats->frames);
    add(json, "startup_ms", 1000 * stats->startup_seconds);
    add(json, "total_ms", 1000 * (now() - stats->started));
    add(json, "frame_ms_median", 1000 * percentile(stats, 0.5));
    add(json, "frame_ms_p95", 1000 * percentile(stats, 0.95));
    add(json, "cpu_ms_per_frame",
        (read_clock(CLOCK_PROCESS_CPUTIME_ID) - stats->cpu_at_first_frame) * ms_per_frame);
    add(json, "passes_per_frame", (double)(total.passes_drawn - first.passes_drawn) * per_frame);
    add(json, "pixels_spared_per_frame", (double)(total.pixels_spared - first.pixels_spared) * per_frame);
    cJSON *stages = cJSON_AddObjectToObject(json, "stage_ms_per_frame");
    add(stages, "simulate", (total.simulate_seconds - first.simulate_seconds) * ms_per_frame);
    add(stages, "plan", (total.plan_seconds - first.plan_seconds) * ms_per_frame);
    add(stages, "draw", (total.draw_seconds - first.draw_seconds) * ms_per_frame);
    add(stages, "read", (total.read_seconds - first.read_seconds) * ms_per_frame);
    add(stages, "encode", 1000 * wer_writer_seconds(clip->finished) / (double)stats->frames);
    add(json, "layer_target_mb", (double)total.layer_target_bytes / 1e6);
    add(json, "target_mb", (double)total.target_bytes / 1e6);
    add(json, "texture_mb", (double)total.texture_bytes / 1e6);
    add(json, "peak_memory_mb", (double)usage.ru_maxrss * 1024 / 1e6);
    char *text = cJSON_Print(json);
    cJSON_Delete(json);
    return text;
}

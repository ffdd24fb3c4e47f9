#include "cli/events.h"
#include "cli/options.h"
#include "cli/progress.h"
#include "cli/stats.h"

#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct job {
    struct request *request;
    struct progress bar;
    struct stats stats;
    char default_output[NAME_MAX + 8];
};

// The input's own name, in the working folder.
static void name_after_input(struct job *job)
{
    const struct request *request = job->request;
    char path[PATH_MAX];
    struct stat info;
    bool is_folder = stat(request->input, &info) == 0 && S_ISDIR(info.st_mode);
    if (!is_folder || !realpath(request->input, path))
        snprintf(path, sizeof(path), "%s", request->input);
    char *name = basename(path);
    char *dot = strrchr(name, '.');
    if (dot && !is_folder)
        *dot = '\0';
    const char *ending = request->formats.count > 0 ? request->formats.at[0]->name : "mp4";
    snprintf(job->default_output, sizeof(job->default_output), "%.*s.%s", NAME_MAX, name, ending);
}

static int choose_output(struct job *job)
{
    struct request *request = job->request;
    if (request->output && strcmp(request->output, "-") == 0 && isatty(STDOUT_FILENO))
        return refuse(request, "-o - writes video: pipe it into a program");
    if (request->output)
        return EXIT_DONE;
    name_after_input(job);
    struct stat info;
    if (lstat(job->default_output, &info) == 0)
        return refuse(request, "%s exists; name it with -o to replace it", job->default_output);
    request->output = job->default_output;
    return EXIT_DONE;
}

static bool write_stats(struct job *job, const struct wer_clip_progress *progress, struct wer_error *err)
{
    char *text = stats_format(&job->stats, job->request, progress);
    if (!text)
        return fail(err, WER_E_SYSTEM, "out of memory");
    bool ok = wer_write_file(job->request->stats, text, strlen(text), err);
    free(text);
    return ok;
}

static void print_summary(const struct job *job, const struct wer_clip_progress *progress)
{
    fputs("werender: wrote ", stderr);
    print_safely(job->request->output, stderr);
    fprintf(stderr, ": %" PRId64 " frame%s of %dx%d in %.1f s\n", progress->frames,
            progress->frames == 1 ? "" : "s", progress->width, progress->height, now() - job->stats.started);
}

static void emit_start(const struct request *request)
{
    cJSON *event = new_event("start");
    add_text(event, "path", request->input);
    add_text(event, "output", request->output);
    emit(request, event);
}

static void emit_result(const struct request *request, const struct wer_clip_progress *progress)
{
    cJSON *event = new_event("result");
    add_text(event, "path", request->input);
    add_text(event, "status", request->parts_left_out > 0 ? "incomplete" : "done");
    cJSON_AddFalseToObject(event, "reused");
    add_paths(event, "outputs", (struct wer_strings){ .items = &request->output, .count = 1 });
    cJSON_AddNumberToObject(event, "width", progress->width);
    cJSON_AddNumberToObject(event, "height", progress->height);
    cJSON_AddNumberToObject(event, "frames", (double)progress->frames);
    cJSON_AddNumberToObject(event, "fps", (double)progress->fps.num / progress->fps.den);
    cJSON_AddNumberToObject(event, "start", progress->start);
    struct stat info;
    if (stat(request->output, &info) == 0 && S_ISREG(info.st_mode))
        cJSON_AddNumberToObject(event, "bytes", (double)info.st_size);
    emit(request, event);
}

static bool note_frame(struct job *job, const struct wer_clip_progress *progress, struct wer_error *err)
{
    struct request *request = job->request;
    if (request->progress == PROGRESS_JSON)
        emit_advance(request, NULL, progress);
    else
        progress_update(&job->bar, request, progress, now());
    if (request->stats && !stats_note_frame(&job->stats, progress))
        return fail(err, WER_E_SYSTEM, "out of memory");
    return true;
}

static bool note_end(struct job *job, const struct wer_clip_progress *progress, struct wer_error *err)
{
    struct request *request = job->request;
    progress_erase(request);
    if (request->stats && !write_stats(job, progress, err))
        return false;
    if (request->progress == PROGRESS_JSON)
        emit_result(request, progress);
    else if (!request->quiet && isatty(STDERR_FILENO))
        print_summary(job, progress);
    return true;
}

static bool observe(void *job, const struct wer_clip_progress *progress, struct wer_error *err)
{
    if (progress->finished)
        return note_end(job, progress, err);
    return note_frame(job, progress, err);
}

bool is_built_in_audio(const char *audio)
{
    return strcmp(audio, "demo") == 0 || strcmp(audio, "none") == 0;
}

struct wer_clip clip_of(const struct request *request)
{
    struct wer_clip clip = { .input = request->input,
                             .output = request->output,
                             .scene = request->scene,
                             .render = request->render,
                             .encoding = request->encoding,
                             .opts = request->clip };
    clip.encoding.force = request->force;
    clip.opts.duration = request->duration[0];
    clip.opts.longest_duration = request->duration[1];
    clip.opts.frames_given = was_given(request, AT(render.frames));
    clip.opts.start_given = was_given(request, AT(render.start));
    clip.opts.fps_given = was_given(request, AT(render.fps));
    clip.opts.size_given = was_given(request, AT(render));
    clip.opts.audio_start_given = was_given(request, AT(clip.audio_start));
    if (isnan(clip.render.start)) {
        clip.opts.auto_start = true;
        clip.render.start = 0;
    }
    if (isnan(clip.render.focus[0])) {
        clip.opts.auto_focus = true;
        clip.render.focus[0] = clip.render.focus[1] = 0.5f;
    }
    if (clip.scene.audio && is_built_in_audio(clip.scene.audio)) {
        clip.render.demo_audio = strcmp(clip.scene.audio, "demo") == 0;
        clip.scene.audio = NULL;
    }
    return clip;
}

static void give_up(void *user, const struct wer_error *err)
{
    struct request *request = user;
    wer_abandon_output(request->output);
    _exit(report_failure(request, err));
}

static int write_clip(struct job *job)
{
    struct request *request = job->request;
    struct wer_clip clip = clip_of(request);
    clip.observe = observe;
    clip.user = job;
    clip.other_outputs = (struct wer_strings){ .items = &request->stats, .count = request->stats ? 1 : 0 };
    clip.scene.listener = listener_for(request);
    clip.render.cancel = &interruption;
    clip.render.on_stall = (struct wer_stall_handler){ .stalled = give_up, .user = request };
    clip.opts.no_seam_note = request->quiet && request->progress != PROGRESS_JSON;
    catch_signals();
    if (request->progress == PROGRESS_JSON)
        emit_start(request);
    struct wer_error err;
    if (!wer_clip_write(&clip, &err))
        return report_failure(request, &err);
    return EXIT_DONE;
}

int run_render(struct request *request)
{
    struct job job = { .request = request, .stats = { .started = now() } };
    int result = choose_output(&job);
    if (result == EXIT_DONE)
        result = write_clip(&job);
    free(job.stats.frame_seconds);
    request->output = NULL; // it may point into the job
    return result;
}

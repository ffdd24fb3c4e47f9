#include "cli/progress.h"
#include "cli/stats.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFAULT_SECONDS 10
#define GRACE_SECONDS 10
#define STILL_START 5 // when openings are over

struct job {
    struct request *request;
    struct wer_scene *scene;
    struct wer_renderer *renderer;
    struct wer_writer *writer;
    struct stats stats;
    char default_output[NAME_MAX + 8];
};

static void note_signal(int number)
{
    if (!interruption)
        alarm(GRACE_SECONDS);
    interruption = number;
}

// A signal stops the render tidily, at the next frame. If that never comes, the alarm ends the process.
static void catch_signals(void)
{
    static const int signals[] = { SIGINT, SIGTERM, SIGHUP };
    for (size_t i = 0; i < sizeof(signals) / sizeof(*signals); i++) {
        struct sigaction action = { .sa_handler = note_signal }, before;
        if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) // as under nohup
            sigaction(signals[i], &action, NULL);
    }
}

static int choose_output(struct job *job)
{
    struct request *request = job->request;
    char path[PATH_MAX];
    struct stat info;
    if (request->output)
        return strcmp(request->output, "-") == 0 && isatty(STDOUT_FILENO)
                   ? refuse(request, "-o - writes video: pipe it into a program")
                   : EXIT_DONE;
    bool is_folder = stat(request->input, &info) == 0 && S_ISDIR(info.st_mode);
    if (!is_folder || !realpath(request->input, path))
        snprintf(path, sizeof(path), "%s", request->input);
    const char *name = basename(path), *dot = is_folder ? NULL : strrchr(name, '.');
    snprintf(job->default_output, sizeof(job->default_output), "%.*s.mp4",
             (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
    request->output = job->default_output;
    return lstat(request->output, &info) == 0
               ? refuse(request, "%s exists; name it with -o to replace it", request->output)
               : EXIT_DONE;
}

static int choose_length(struct request *request)
{
    struct wer_render_opts *render = &request->render;
    bool still = wer_output_kind(request->output) == WER_OUTPUT_STILL;
    if (request->frames_given && request->duration > 0)
        return refuse(request, "give --frames or --duration, not both");
    if (!request->frames_given) {
        double seconds = request->duration > 0 ? request->duration : still ? 0 : DEFAULT_SECONDS;
        render->frames = (int64_t)fmax(round(seconds * render->fps.num / render->fps.den), 1);
    }
    if (still && render->frames > 1)
        return refuse(request,
                      "%s can hold only one frame; for %" PRId64
                      ", give a folder/ or a name such as f%%04d.png",
                      request->output, render->frames);
    if (still && !request->start_given)
        render->start = STILL_START;
    return EXIT_DONE;
}

static bool render_frames(struct job *job, struct wer_error *err)
{
    struct request *request = job->request;
    struct progress progress = { 0 };
    for (int64_t done = 1; done <= request->render.frames; done++) {
        struct wer_picture picture;
        if (!wer_renderer_next(job->renderer, &picture, err) || !wer_writer_write(job->writer, &picture, err))
            return false;
        if (request->stats && !stats_note_frame(&job->stats, job->renderer)) {
            *err = (struct wer_error){ WER_E_SYSTEM, "out of memory" };
            return false;
        }
        progress_update(&progress, request, done, now());
    }
    return true;
}

static int write_stats(struct job *job)
{
    char *text = stats_format(&job->stats, job->request, job->renderer, job->writer);
    struct wer_error err = { WER_E_SYSTEM, "out of memory" };
    bool ok = text && wer_write_file(job->request->stats, text, strlen(text), &err);
    free(text);
    return ok ? EXIT_DONE : report_failure(job->request, &err);
}

static int run_job(struct job *job)
{
    struct request *request = job->request;
    struct wer_error err;
    request->scene.listener = listener_for(request);
    if (!(job->scene = wer_scene_open(request->input, &request->scene, &err)))
        return report_failure(request, &err);
    int result = choose_output(job), size[2];
    if (result != EXIT_DONE || (result = choose_length(request)) != EXIT_DONE)
        return result;
    request->render.even_size = wer_output_kind(request->output) == WER_OUTPUT_VIDEO;
    request->render.cancel = &interruption;
    if (!wer_render_size(job->scene, &request->render, size, &err))
        return report_failure(request, &err);
    request->encoding.width = size[0];
    request->encoding.height = size[1];
    request->encoding.fps = request->render.fps;

    catch_signals();
    if (!(job->writer = wer_writer_open(request->output, &request->encoding, &err)) ||
        !(job->renderer = wer_renderer_create(job->scene, &request->render, &err)) ||
        !render_frames(job, &err) || !wer_writer_finish(job->writer, &err))
        return report_failure(request, &err);
    progress_erase(request);
    if (!request->quiet && isatty(STDERR_FILENO))
        fprintf(stderr, "werender: wrote %s: %" PRId64 " frame%s of %dx%d in %.1f s\n", request->output,
                request->render.frames, request->render.frames == 1 ? "" : "s", size[0], size[1],
                now() - job->stats.started);
    return request->stats ? write_stats(job) : EXIT_DONE;
}

int run_render(struct request *request)
{
    struct job job = { .request = request, .stats = { .started = now() } };
    int result = run_job(&job);
    wer_writer_destroy(&job.writer);
    wer_renderer_destroy(&job.renderer);
    wer_scene_close(&job.scene);
    free(job.stats.frame_seconds);
    request->output = NULL; // it may point into the job
    return result;
}

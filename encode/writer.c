// The public writer. The caller's thread brings the held frame up to date; the writer's own thread then has
// the sink encode it, while the caller makes the next picture.
#include "core/base/machine.h"
#include "encode/read_back.h"
#include "encode/sink.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum stage { TAKING_FRAMES, FAILED, COMPLETE, FINISHED };

struct wer_writer {
    struct wer_output output;
    struct wer_staged file;
    struct wer_thread_pool pool;
    void *state; // the sink's
    enum stage stage;
    pthread_t thread;
    bool has_thread;

    // These belong to the writer's thread while `busy`, and else to the caller.
    struct wer_held_frame frame;
    struct wer_samples sound; // from malloc()
    struct wer_error failure;
    double seconds;

    pthread_mutex_t lock; // guards all that follows
    pthread_cond_t changed;
    bool busy, closing;
};

struct wer_output_opts wer_output_defaults(void)
{
    return (struct wer_output_opts){
        .fps = { .num = 30, .den = 1 }, .crf = -1, .preset = "auto", .sound_bit_rate = 192000
    };
}

static bool call_sink(struct wer_writer *w, const struct wer_held_frame *frame, struct wer_error *err)
{
    const struct wer_sink *sink = w->output.sink;
    if (w->sound.count > 0 && !sink->write_sound(w->state, &w->output, w->sound, err))
        return false;
    if (!sink->write(w->state, &w->output, frame, err))
        return false;
    if (w->file.file && ferror(w->file.file))
        return wer_fail_writing(err, w->file.path, errno);
    return true;
}

static void encode_frame(struct wer_writer *w, const struct wer_held_frame *frame)
{
    struct wer_error err;
    double started = wer_now();
    if (!call_sink(w, frame, &err))
        w->failure = err;
    w->seconds += wer_now() - started;
}

// False once the writer is closing, and no frame is left.
static bool wait_for_frame(struct wer_writer *w)
{
    pthread_mutex_lock(&w->lock);
    while (!w->busy && !w->closing)
        pthread_cond_wait(&w->changed, &w->lock);
    bool has_frame = w->busy;
    pthread_mutex_unlock(&w->lock);
    return has_frame;
}

static void wait_until_idle(struct wer_writer *w)
{
    pthread_mutex_lock(&w->lock);
    while (w->busy)
        pthread_cond_wait(&w->changed, &w->lock);
    pthread_mutex_unlock(&w->lock);
}

static void set_flag(struct wer_writer *w, bool *flag, bool value)
{
    pthread_mutex_lock(&w->lock);
    *flag = value;
    pthread_cond_broadcast(&w->changed);
    pthread_mutex_unlock(&w->lock);
}

static void *encode_frames(void *argument)
{
    struct wer_writer *w = argument;
    while (wait_for_frame(w)) {
        encode_frame(w, &w->frame);
        set_flag(w, &w->busy, false);
    }
    return NULL;
}

static void stop_thread(struct wer_writer *w)
{
    if (!w->has_thread)
        return;
    set_flag(w, &w->closing, true);
    pthread_join(w->thread, NULL);
    w->has_thread = false;
}

static bool describe_output(struct wer_output *output, const char *path, const struct wer_output_opts *opts,
                            struct wer_error *err)
{
    output->sink = wer_sink_for(path, err);
    if (!output->sink)
        return false;
    if (opts->fps.num < 1 || opts->fps.den < 1)
        return wer_fail(err, WER_E_USAGE, "the frame rate must be above 0");
    if (snprintf(output->path, sizeof(output->path), "%s", path) >= (int)sizeof(output->path))
        return wer_fail_writing(err, path, ENAMETOOLONG);
    output->opts = *opts;
    output->opts.codec = output->opts.pixel_format = output->opts.preset = NULL;
    output->opts.threads = wer_thread_count(opts->threads);
    return wer_choose_encoding(path, opts, &output->encoding, err);
}

static bool open_sink(struct wer_writer *w, struct wer_error *err)
{
    const struct wer_sink *sink = w->output.sink;
    if (!sink->commit) {
        if (!wer_staged_open(&w->file, w->output.path, err))
            return false;
        w->output.file = &w->file;
    }
    w->state = calloc(1, WER_MAX(sink->state_size, 1));
    if (!w->state)
        return wer_fail_memory(err);
    return !sink->open || sink->open(w->state, &w->output, err);
}

static bool start(struct wer_writer *w, const char *path, const struct wer_output_opts *opts,
                  struct wer_error *err)
{
    if (!describe_output(&w->output, path, opts, err))
        return false;
    const struct wer_pixel_format *pixels = w->output.encoding.pixels;
    w->frame.width = opts->width;
    w->frame.height = opts->height;
    w->frame.is_yuv = w->output.sink->takes_yuv || (pixels && pixels->format == AV_PIX_FMT_YUV420P);
    if (!wer_held_frame_alloc(&w->frame, err))
        return false;

    wer_thread_pool_start(&w->pool, WER_MIN(w->output.opts.threads, WER_MAX_WORKERS));
    w->output.pool = &w->pool;
    if (!open_sink(w, err))
        return false;
    if (pthread_create(&w->thread, NULL, encode_frames, w) != 0)
        return wer_fail(err, WER_E_SYSTEM, "cannot start a thread");
    w->has_thread = true;
    return true;
}

struct wer_writer *wer_writer_open(const char *path, const struct wer_output_opts *opts,
                                   struct wer_error *err)
{
    wer_sweep_staged(path, false);
    struct wer_writer *writer = malloc(sizeof(*writer));
    if (!writer) {
        (void)wer_fail_memory(err);
        return NULL;
    }
    *writer = (struct wer_writer){ .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER };
    if (!start(writer, path, opts, err))
        wer_writer_destroy(&writer);
    return writer;
}

static bool hold_sound(struct wer_writer *w, struct wer_samples sound, struct wer_error *err)
{
    w->sound.count = 0;
    if (!w->output.sink->write_sound || sound.count <= 0)
        return true;
    size_t size = sound.count * sizeof(*sound.pairs);
    void *pairs = realloc((void *)w->sound.pairs, size);
    if (!pairs)
        return wer_fail_memory(err);
    memcpy(pairs, sound.pairs, size);
    w->sound = (struct wer_samples){ .pairs = pairs, .count = sound.count };
    return true;
}

static bool lend_frame(struct wer_writer *w, const struct wer_picture *picture, struct wer_error *err)
{
    w->frame.number++;
    const bool is_new = w->frame.number == 0 || !picture->repeated;
    const struct wer_held_frame lent = { .width = w->frame.width,
                                         .height = w->frame.height,
                                         .number = w->frame.number,
                                         .planes = { (uint8_t *)picture->pixels },
                                         .strides = { w->frame.strides[0] },
                                         .size = w->frame.size,
                                         .changed_count = is_new ? w->frame.columns * w->frame.rows : 0 };
    encode_frame(w, &lent);
    if (w->failure.status)
        *err = w->failure;
    return !w->failure.status;
}

bool wer_writer_write(struct wer_writer *w, const struct wer_picture *picture, struct wer_error *err)
{
    return wer_writer_write_with_sound(w, picture, (struct wer_samples){ 0 }, err);
}

bool wer_writer_write_with_sound(struct wer_writer *w, const struct wer_picture *picture,
                                 struct wer_samples sound, struct wer_error *err)
{
    const struct wer_output *output = &w->output;
    if (w->stage != TAKING_FRAMES || picture->width != w->frame.width || picture->height != w->frame.height)
        return wer_fail(err, WER_E_USAGE, "the writer is finished, or was opened for another size");
    wait_until_idle(w);
    if (output->sink->format.kind == WER_OUTPUT_STILL && w->frame.number >= 0)
        wer_set_error(&w->failure, WER_E_USAGE, "%s can hold only one frame", output->path);
    if (w->failure.status) {
        *err = w->failure;
        return false;
    }

    if (!hold_sound(w, sound, err))
        return false;
    const struct wer_picture trusted = { .pixels = picture->pixels,
                                         .width = picture->width,
                                         .height = picture->height,
                                         .repeated = picture->repeated,
                                         .changed = output->opts.trust_changed ? picture->changed : NULL };
    if (output->sink->borrows)
        return lend_frame(w, &trusted, err);
    wer_held_frame_update(&w->frame, &trusted, &w->pool);
    set_flag(w, &w->busy, true);
    return true;
}

static bool complete_output(struct wer_writer *w, struct wer_error *err)
{
    const struct wer_sink *sink = w->output.sink;
    if (w->stage != TAKING_FRAMES || w->frame.number < 0)
        return wer_fail(err, WER_E_USAGE, "the writer is finished, or has been given no frame");
    stop_thread(w);
    w->stage = FAILED;
    if (w->failure.status) {
        *err = w->failure;
        return false;
    }

    double started = wer_now();
    if (sink->complete && !sink->complete(w->state, &w->output, err))
        return false;
    if (w->output.file && !wer_staged_close(&w->file, err))
        return false;
    w->seconds += wer_now() - started;
    w->stage = COMPLETE;
    return true;
}

bool wer_writer_complete(struct wer_writer *w, int64_t *bytes, struct wer_error *err)
{
    if (!w->output.file)
        return wer_fail(err, WER_E_USAGE, "only a video, an animation or a JPEG can be measured");
    if (!complete_output(w, err))
        return false;
    struct stat info;
    if (w->file.direct || stat(w->file.temporary, &info) != 0)
        return wer_fail(err, WER_E_USAGE, "%s is no regular file, so its size cannot be told", w->file.path);
    *bytes = info.st_size;
    return true;
}

bool wer_writer_finish(struct wer_writer *w, struct wer_error *err)
{
    if (w->stage != COMPLETE && !complete_output(w, err))
        return false;
    bool ok = w->output.file ? wer_staged_commit(&w->file, err) : w->output.sink->commit(w->state, err);
    w->stage = ok ? FINISHED : FAILED;
    return ok;
}

bool wer_writer_seam(const struct wer_writer *w, double *across, double *typical)
{
    enum wer_output_kind kind = w->output.sink->format.kind;
    if (w->stage != FINISHED || w->file.direct || (kind != WER_OUTPUT_VIDEO && kind != WER_OUTPUT_ANIMATION))
        return false;
    return wer_measure_seam(&w->output, w->frame.number + 1, across, typical);
}

double wer_writer_seconds(const struct wer_writer *writer)
{
    return writer->seconds;
}

void wer_writer_destroy(struct wer_writer **writer)
{
    struct wer_writer *w = *writer;
    if (!w)
        return;
    stop_thread(w);
    if (w->state && w->output.sink->close)
        w->output.sink->close(w->state);
    if (w->output.pool)
        wer_thread_pool_stop(&w->pool);
    wer_staged_discard(&w->file);
    wer_held_frame_free(&w->frame);
    free((void *)w->sound.pairs);
    free(w->state);
    free(w);
    *writer = NULL;
}

#include "werender/export.h"

#include "core/media/video.h"
#include "encode/staged.h"
#include "golden/disk.h"
#include "golden/gallery.h"
#include "golden/jobs.h"
#include "golden/pictures.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#define DEFAULT_TIMEOUT 7200
#define JOURNAL ".werender"

enum { EXPORT_VERSION = 1, POSTER_SIDE = 480, PROBE_SIDE = 256 };

struct export
{
    const struct wer_export_opts *opts;
    struct wer_arena arena;
    struct wer_library library;
    const char *journal;
    uint64_t recipe_hash;
};

// One wallpaper's, in its own process.
struct job {
    struct wer_arena *arena;
    const struct wer_item *item;
    cJSON *row, *gaps;
    const char *fallback; // why the preview was taken, if it was
};

static void hear(void *user, const struct wer_diag *diag)
{
    struct job *job = user;
    if (!diag->left_out)
        return;
    const char *message = wer_item_relative(job->arena, job->item, diag->message);
    wer_put_text(job->arena, job->gaps, NULL, message);
    if (diag->id == WER_DIAG_FALLBACK)
        job->fallback = wer_arena_printf(job->arena, "%s", message);
}

static bool note_size(void *user, const struct wer_clip_progress *progress, struct wer_error *err)
{
    struct job *job = user;
    (void)err;
    if (progress->finished) {
        wer_put_number(job->arena, job->row, "width", progress->width);
        wer_put_number(job->arena, job->row, "height", progress->height);
        wer_put_number(job->arena, job->row, "frames", (double)progress->frames);
    }
    return true;
}

static double size_of(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 ? (double)info.st_size : -1;
}

static bool make_poster(struct wer_arena *arena, const char *clip, struct wer_bytes *jpeg,
                        struct wer_error *err)
{
    struct wer_video *video = wer_video_open((struct wer_media_input){ .path = clip }, err);
    if (!video)
        return wer_fail_in(err, "%s", clip);
    struct wer_video_info info = wer_video_info(video);
    struct wer_image frame = { 0 };
    bool ok = wer_video_go_to(video, info.seconds / 2, err) &&
              wer_image_alloc(&frame, info.width, info.height, WER_RGBA8, err) &&
              wer_video_pixels(video, &frame, err);
    struct wer_picture picture = wer_picture_of(&frame);
    ok = ok && wer_make_thumbnail(arena, &picture, POSTER_SIDE, jpeg, err);
    wer_image_free(&frame);
    wer_video_close(&video);
    return ok;
}

// Moves a finished clip out of its workshop, with a poster if it is a video.
static bool publish(const struct export *e, struct job *job, const char *clip, struct wer_error *err)
{
    struct wer_arena *arena = job->arena;
    const char *file = strrchr(clip, '/') + 1,
               *poster = wer_arena_printf(arena, "%s.jpg", job->item->file_name);
    const char *path = wer_path(arena, e->opts->folder, file);
    struct wer_bytes jpeg;
    if (arena->failed)
        return wer_fail_memory(err);
    if (wer_output_kind(clip) == WER_OUTPUT_VIDEO) {
        if (!make_poster(arena, clip, &jpeg, err) ||
            !wer_write_file(wer_path(arena, e->opts->folder, poster), jpeg.data, jpeg.size, err))
            return false;
        wer_put_text(arena, job->row, "poster", poster);
    }
    if (rename(clip, path) != 0)
        return wer_fail_writing(err, path, errno);
    wer_put_text(arena, job->row, "file", file);
    wer_put_number(arena, job->row, "bytes", size_of(path));
    wer_put_text(arena, job->row, "status",
                 job->fallback      ? "fallback"
                 : job->gaps->child ? "incomplete"
                                    : "done");
    wer_put_text(arena, job->row, "reason",
                 job->fallback ? job->fallback : wer_describe_gaps(arena, job->gaps));
    return true;
}

static bool record_failure(void *user, struct wer_arena *arena, const struct wer_item *item, const char *why,
                           cJSON *row, struct wer_error *err)
{
    (void)user;
    wer_put_text(arena, row, "title", wer_item_read(arena, item).title);
    wer_put_text(arena, row, "status", "failed");
    wer_put_text(arena, row, "reason", why);
    return !arena->failed || wer_fail_memory(err);
}

// If no clip at all can be written with these options, the other wallpapers need not be tried.
static bool probe_writer(const struct wer_clip *clip, struct wer_error *err)
{
    struct wer_output_opts opts = clip->encoding;
    opts.width = opts.height = PROBE_SIDE;
    struct wer_writer *writer = wer_writer_open(clip->output, &opts, err);
    bool ok = writer != NULL;
    wer_writer_destroy(&writer);
    return ok;
}

// The clip is made in a folder of its own, so that whatever a killed job leaves can be cleared away.
static bool export_one(void *user, struct wer_arena *arena, const struct wer_item *item, cJSON *row,
                       struct wer_error *err)
{
    const struct export *e = user;
    struct wer_item_facts facts = wer_item_read(arena, item);
    wer_put_text(arena, row, "title", facts.title);
    if (facts.foreign && e->opts->clip.opts.fallback == WER_FALLBACK_NONE) {
        wer_put_text(arena, row, "status", "skipped");
        wer_put_text(arena, row, "reason", facts.foreign);
        return true;
    }
    const char *workshop = wer_path(arena, e->journal, item->file_name);
    struct job job = { arena, item, row, wer_put_array(arena, row, "gaps"), NULL };
    struct wer_clip clip = e->opts->clip;
    clip.input = item->path;
    clip.output = wer_arena_printf(arena, "%s/%s.%s", workshop, item->file_name, e->opts->ending);
    clip.scene.listener = (struct wer_listener){ hear, &job };
    clip.observe = note_size;
    clip.user = &job;
    if (arena->failed)
        return wer_fail_memory(err);
    wer_folder_sweep(workshop, NULL, NULL);
    if (!wer_make_folders(workshop, NULL, err))
        return false;
    struct wer_error failure;
    if (wer_clip_write(&clip, &failure))
        return publish(e, &job, clip.output, err);
    if (failure.status == WER_E_SYSTEM)
        wer_put_bool(arena, row, "machine_fault", true);
    return probe_writer(&clip, err) &&
           record_failure(user, arena, item, wer_item_relative(arena, item, failure.message), row, err);
}

static uint64_t hash_premises(void *user, const struct wer_item *item)
{
    (void)item;
    return ((const struct export *)user)->recipe_hash;
}

static bool has_its_clip(void *user, const cJSON *row)
{
    const struct export *e = user;
    struct wer_arena arena = { 0 };
    bool whole = size_of(wer_path(&arena, e->opts->folder, wer_json_string(row, "file"))) ==
                     wer_json_number(row, "bytes") &&
                 size_of(wer_path(&arena, e->opts->folder, wer_json_string(row, "poster"))) >= 0;
    wer_arena_free(&arena);
    return whole;
}

// The gallery also has what other shards and filters have put in the folder.
static bool list_results(struct export *e, struct wer_error *err)
{
    const struct wer_batch_listener *listener = &e->opts->batch.listener;
    struct wer_error fault = { WER_OK, "" };
    cJSON *json = wer_new_object(&e->arena);
    wer_put_number(&e->arena, json, "version", EXPORT_VERSION);
    cJSON *scenes = wer_put_array(&e->arena, json, "scenes");
    bool ok = wer_folder_lock(&e->arena, e->journal, err);
    for (int i = 0; ok && i < e->library.items.count; i++) {
        const struct wer_item *item = &e->library.items.items[i];
        struct wer_arena scratch = { 0 };
        const cJSON *row = wer_jobs_result(&scratch, e->journal, item, err);
        const char *status = wer_json_string(row, "status"), *reason = wer_json_string(row, "reason");
        ok = row || !item->chosen;
        if (!wer_json_text(row, "file") || has_its_clip(e, row))
            wer_put_copy(&e->arena, scenes, NULL, row);
        if (row && item->chosen && listener->found)
            listener->found(listener->user, &(struct wer_finding){ item->name, status, reason,
                                                                   strcmp(status, "done") != 0 &&
                                                                       strcmp(status, "skipped") != 0 });
        if (item->chosen && wer_json_get(row, "machine_fault"))
            wer_set_error(&fault, WER_E_SYSTEM, "%s", reason);
        ok = wer_wind_up(&scratch, ok, err);
    }
    return ok && wer_json_save(&e->arena, json, wer_path(&e->arena, e->opts->folder, "export.json"), err) &&
           wer_gallery_write(&e->arena, e->opts->folder, scenes, err) &&
           (!fault.status || wer_fail(err, WER_E_SYSTEM, "%s", fault.message));
}

static bool run(struct export *e, struct wer_error *err)
{
    struct wer_arena *arena = &e->arena;
    const struct wer_export_opts *opts = e->opts;
    const struct wer_jobs jobs = { .opts = &opts->batch,
                                   .default_timeout = DEFAULT_TIMEOUT,
                                   .journal = e->journal = wer_path(arena, opts->folder, JOURNAL),
                                   .premises = hash_premises,
                                   .still_holds = has_its_clip,
                                   .work = export_one,
                                   .mourn = record_failure,
                                   .user = e };
    e->recipe_hash = wer_hash_text(0, opts->ending);
    for (size_t i = 0; i < opts->recipe.count; i++) {
        const char *word = opts->recipe.items[i];
        e->recipe_hash = wer_hash_text(e->recipe_hash, word);
        if (!wer_is_folder(word))
            e->recipe_hash = wer_hash_dates(e->recipe_hash, word);
    }
    // Other shards may run beside this one, but not the same one again.
    const char *lock =
        wer_arena_printf(arena, "%s/.shard-%d-%d", e->journal, opts->batch.shard[0], opts->batch.shard[1]);
    if (arena->failed)
        return wer_fail_memory(err);
    if (!wer_library_find(arena, &opts->batch, &e->library, err))
        return false;
    if (e->library.filtered == 0)
        return wer_fail(err, WER_E_USAGE, "%s: no wallpaper's name matches the filter", opts->batch.library);
    if (!wer_folder_lock(arena, lock, err))
        return false;
    bool ok = wer_jobs_run(&jobs, &e->library, err);
    for (int i = 0; i < e->library.items.count; i++)
        if (e->library.items.items[i].chosen)
            wer_folder_sweep(wer_path(arena, e->journal, e->library.items.items[i].file_name), NULL, NULL);
    return ok && list_results(e, err);
}

bool wer_export(const struct wer_export_opts *opts, struct wer_error *err)
{
    struct export e = { .opts = opts };
    bool ok = run(&e, err);
    return wer_wind_up(&e.arena, ok, err);
}

#include "golden/jobs.h"

#include "encode/staged.h"
#include "golden/disk.h"
#include "golden/json_out.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define DEFAULT_MAX_MEMORY INT64_C(4000000000)

enum { JOURNAL_VERSION = 1, MOST_JOBS = 512, WATCH_MILLISECONDS = 20 };

struct job {
    const struct wer_item *item;
    pid_t pid;
    double deadline;
};

struct run {
    const struct wer_jobs *jobs;
    double timeout;
    int64_t max_memory;
    int width, running, done, total;
    struct job slots[MOST_JOBS];
    struct pollfd pipes[MOST_JOBS]; // each brings its job's struct wer_error, as the job ends
};

static const char *journal_path(struct wer_arena *arena, const char *journal, const struct wer_item *item)
{
    const char *path = wer_arena_printf(arena, "%s/%s.json", journal, item->file_name);
    return path ? path : "";
}

static cJSON *load_entry(struct wer_arena *arena, const char *journal, const struct wer_item *item,
                         struct wer_error *err)
{
    return wer_json_load(arena, journal_path(arena, journal, item), JOURNAL_VERSION, err);
}

cJSON *wer_jobs_result(struct wer_arena *arena, const char *journal, const struct wer_item *item,
                       struct wer_error *err)
{
    cJSON *entry = load_entry(arena, journal, item, err), *row = (cJSON *)wer_json_get(entry, "row");
    if (entry && !row)
        wer_set_error(err, WER_E_INPUT, "%s: it has no result", journal_path(arena, journal, item));
    return row;
}

static bool is_done(const struct wer_jobs *jobs, const struct wer_item *item, uint64_t key)
{
    struct wer_arena arena = { 0 };
    struct wer_error absent;
    const cJSON *entry = load_entry(&arena, jobs->journal, item, &absent), *row = wer_json_get(entry, "row");
    bool done = row && strcmp(wer_json_string(entry, "key"), wer_hex(&arena, key)) == 0 &&
                jobs->still_holds(jobs->user, row);
    wer_arena_free(&arena);
    return done;
}

// Does the work; or, given a reason, records that it was lost.
static bool record(const struct wer_jobs *jobs, const struct wer_item *item, uint64_t key,
                   const char *why_lost, struct wer_error *err)
{
    struct wer_arena arena = { 0 };
    cJSON *entry = wer_new_object(&arena);
    wer_put_number(&arena, entry, "version", JOURNAL_VERSION);
    wer_put_text(&arena, entry, "key", why_lost ? NULL : wer_hex(&arena, key));
    cJSON *row = wer_put_object(&arena, entry, "row");
    wer_put_text(&arena, row, "name", item->name);
    bool ok = (why_lost ? jobs->mourn(jobs->user, &arena, item, why_lost, row, err)
                        : jobs->work(jobs->user, &arena, item, row, err)) &&
              wer_json_save(&arena, entry, journal_path(&arena, jobs->journal, item), err);
    return wer_wind_up(&arena, ok, err);
}

static _Noreturn void be_job(const struct wer_jobs *jobs, const struct wer_item *item, uint64_t key,
                             pid_t parent, int out)
{
    struct wer_error err;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(1);
    signal(SIGTERM, SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
    if (record(jobs, item, key, NULL, &err))
        err = (struct wer_error){ WER_OK, "" };
    _exit(write(out, &err, sizeof(err)) != sizeof(err));
}

static bool count_done(struct run *run)
{
    const struct wer_batch_listener *listener = &run->jobs->opts->listener;
    run->done++;
    if (listener->progress)
        listener->progress(listener->user, run->done, run->total);
    return true;
}

static bool start(struct run *run, const struct wer_item *item, struct wer_error *err)
{
    const struct wer_jobs *jobs = run->jobs;
    uint64_t key =
        wer_hash_dates(wer_hash_dates(jobs->premises(jobs->user, item), "/proc/self/exe"), item->path);
    if (is_done(jobs, item, key))
        return count_done(run);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return wer_fail(err, WER_E_SYSTEM, "cannot make a pipe: %s", strerror(errno));
    pid_t parent = getpid(), pid = fork();
    if (pid == 0)
        be_job(jobs, item, key, parent, ends[1]);
    if (pid < 0) {
        wer_set_error(err, WER_E_SYSTEM, "cannot start a process: %s", strerror(errno));
        close(ends[0]);
    } else {
        run->slots[run->running] = (struct job){ item, pid, wer_now() + run->timeout };
        run->pipes[run->running++] = (struct pollfd){ .fd = ends[0], .events = POLLIN };
    }
    close(ends[1]);
    return pid > 0;
}

struct ending {
    int status;
    bool answered;
    struct wer_error answer;
    int64_t peak_bytes;
};

// Frees the slot, which the last job then fills.
static struct ending reap(struct run *run, int slot)
{
    struct ending ending = { 0 };
    struct rusage usage = { 0 };
    if (!run->pipes[slot].revents)
        kill(run->slots[slot].pid, SIGKILL);
    while (wait4(run->slots[slot].pid, &ending.status, 0, &usage) < 0 && errno == EINTR)
        continue;
    ending.peak_bytes = (int64_t)usage.ru_maxrss * 1024;
    ending.answered =
        read(run->pipes[slot].fd, &ending.answer, sizeof(ending.answer)) == sizeof(ending.answer);
    close(run->pipes[slot].fd);
    run->running--;
    run->slots[slot] = run->slots[run->running];
    run->pipes[slot] = run->pipes[run->running];
    return ending;
}

static bool watch_job(struct run *run, int slot, struct wer_error *err)
{
    const struct job job = run->slots[slot];
    bool ended = run->pipes[slot].revents, late = !ended && wer_now() > job.deadline;
    // The limit is on what is resident, since JavaScriptCore and LLVM reserve far more than they use.
    bool large = !ended && wer_memory_of(job.pid).resident > run->max_memory;
    if (!ended && !late && !large)
        return true;
    struct ending ending = reap(run, slot);
    char why[128];
    if (large || ending.peak_bytes > run->max_memory)
        snprintf(why, sizeof(why), "past the limit of %g MB of memory (--max-memory)",
                 (double)run->max_memory / 1e6);
    else if (ending.answered)
        return (*err = ending.answer).status == WER_OK && count_done(run);
    else if (late)
        snprintf(why, sizeof(why), "past the limit of %g s (--timeout)", run->timeout);
    else if (WIFSIGNALED(ending.status))
        snprintf(why, sizeof(why), "crashed: %s", strsignal(WTERMSIG(ending.status)));
    else
        snprintf(why, sizeof(why), "crashed with exit code %d", WEXITSTATUS(ending.status));
    return record(run->jobs, job.item, 0, why, err) && count_done(run);
}

static bool watch(struct run *run, struct wer_error *err)
{
    const volatile int *cancel = run->jobs->opts->cancel;
    poll(run->pipes, run->running, WATCH_MILLISECONDS);
    if (cancel && *cancel)
        return wer_fail(err, WER_E_SYSTEM, "interrupted after %d of %d; the same command resumes", run->done,
                        run->total);
    for (int slot = run->running - 1; slot >= 0; slot--)
        if (!watch_job(run, slot, err))
            return false;
    return true;
}

static int count_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

bool wer_jobs_run(const struct wer_jobs *jobs, const struct wer_library *library, struct wer_error *err)
{
    const struct wer_batch_opts *opts = jobs->opts;
    struct run run = { .jobs = jobs,
                       .timeout = opts->timeout > 0 ? opts->timeout : jobs->default_timeout,
                       .max_memory = opts->max_memory > 0 ? opts->max_memory : DEFAULT_MAX_MEMORY,
                       .width = opts->jobs > 0 ? (int)WER_MIN(opts->jobs, MOST_JOBS) : count_cores() };
    run.width = WER_MIN(run.width, MOST_JOBS);
    for (int i = 0; i < library->items.count; i++)
        run.total += library->items.items[i].chosen;
    bool ok = wer_make_folders(jobs->journal, NULL, err);
    for (int next = 0; ok && run.done < run.total;) {
        if (run.running == run.width || next == library->items.count)
            ok = watch(&run, err);
        else if (library->items.items[next++].chosen)
            ok = start(&run, &library->items.items[next - 1], err);
    }
    while (run.running > 0)
        reap(&run, 0);
    return ok;
}

#include "raster/watchdog.h"

#include "core/base/error.h"
#include "core/base/limits.h"

#include <math.h>
#include <time.h>

enum { CHECK_NANOSECONDS = 100000000 };

static double process_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

// Both clocks must have run out: the wall's, since other threads use the CPU too, and the CPU's, since the
// machine may be busy.
static bool is_within_limits(const struct wer_watchdog *watchdog, struct wer_error *err)
{
    if (wer_resident_megabytes() > watchdog->most_megabytes)
        return wer_fail(err, WER_E_LIMIT, "the scene needs more than the limit of %.0f MB of memory",
                        watchdog->most_megabytes);
    return fmin(wer_now() - watchdog->since[0], process_seconds() - watchdog->since[1]) <
               watchdog->most_seconds ||
           wer_fail(err, WER_E_LIMIT, "a frame takes more than the limit of %.0f s; a shader may never end",
                    watchdog->most_seconds);
}

static void *watch(void *user)
{
    struct wer_watchdog *watchdog = user;
    struct wer_error err;
    pthread_mutex_lock(&watchdog->lock);
    while (watchdog->running) {
        struct timespec next;
        clock_gettime(CLOCK_MONOTONIC, &next);
        next.tv_sec += (next.tv_nsec + CHECK_NANOSECONDS) / 1000000000;
        next.tv_nsec = (next.tv_nsec + CHECK_NANOSECONDS) % 1000000000;
        pthread_cond_clockwait(&watchdog->ended, &watchdog->lock, CLOCK_MONOTONIC, &next);
        if (watchdog->busy && !is_within_limits(watchdog, &err)) {
            watchdog->handler.stalled(watchdog->handler.user,
                                      &err); // with the lock, so the renderer cannot return meanwhile
            break;
        }
    }
    pthread_mutex_unlock(&watchdog->lock);
    return NULL;
}

bool wer_watchdog_start(struct wer_watchdog *watchdog, const struct wer_render_opts *opts,
                        struct wer_error *err)
{
    if (!opts->on_stall.stalled)
        return true;
    double megapixels = (double)opts->width * opts->height / 1e6;
    *watchdog =
        (struct wer_watchdog){ opts->on_stall,
                               round(WER_MAX_FRAME_SECONDS + WER_MORE_SECONDS_A_MEGAPIXEL * megapixels),
                               round(WER_MAX_MEGABYTES + WER_MORE_MEGABYTES_A_MEGAPIXEL * megapixels),
                               .lock = PTHREAD_MUTEX_INITIALIZER,
                               .ended = PTHREAD_COND_INITIALIZER,
                               .running = true };
    if (pthread_create(&watchdog->thread, NULL, watch, watchdog) != 0)
        watchdog->running = false;
    return watchdog->running || wer_fail(err, WER_E_SYSTEM, "cannot start a thread");
}

void wer_watchdog_mark(struct wer_watchdog *watchdog, bool busy)
{
    if (!watchdog->running)
        return;
    pthread_mutex_lock(&watchdog->lock);
    watchdog->busy = busy;
    watchdog->since[0] = wer_now();
    watchdog->since[1] = process_seconds();
    pthread_mutex_unlock(&watchdog->lock);
}

void wer_watchdog_stop(struct wer_watchdog *watchdog)
{
    if (!watchdog->running)
        return;
    pthread_mutex_lock(&watchdog->lock);
    watchdog->running = false;
    pthread_cond_signal(&watchdog->ended);
    pthread_mutex_unlock(&watchdog->lock);
    pthread_join(watchdog->thread, NULL);
}

#include "core/media/libav.h"

#include <pthread.h>

struct wer_libav wer_av;
struct wer_swscale wer_sws;
static struct wer_error failure;

static void load(void)
{
    static const char *const av_names[] = { WER_LIBAV_FUNCTIONS(WER_DYNLIB_NAME) NULL };
    static const char *const sws_names[] = { WER_SWSCALE_FUNCTIONS(WER_DYNLIB_NAME) NULL };
    // libavformat brings the codec, resampling and utility libraries that it was built with.
    if (wer_dynlib_load("libavformat.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR), av_names, &wer_av,
                        &failure) &&
        wer_dynlib_load("libswscale.so." AV_STRINGIFY(LIBSWSCALE_VERSION_MAJOR), sws_names, &wer_sws,
                        &failure))
        wer_av.av_log_set_level(AV_LOG_QUIET);
    else
        wer_add_context(&failure, "video and sound need FFmpeg; install libavformat%d and libswscale%d",
                        LIBAVFORMAT_VERSION_MAJOR, LIBSWSCALE_VERSION_MAJOR);
}

bool wer_libav_load(struct wer_error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (failure.status)
        *err = failure;
    return !failure.status;
}

bool wer_libav_check(int result, enum wer_status status, struct wer_error *err)
{
    if (result >= 0)
        return true;
    char cause[AV_ERROR_MAX_STRING_SIZE];
    wer_av.av_strerror(result, cause, sizeof(cause));
    return wer_fail(err, result == AVERROR(ENOMEM) ? WER_E_SYSTEM : status, "%s", cause);
}

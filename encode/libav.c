#include "encode/libav.h"

bool wer_libav_load(struct wer_libav *av, struct wer_error *err)
{
    static const char *const names[] = { WER_LIBAV_FUNCTIONS(WER_DYNLIB_NAME) NULL };
    // libavformat brings the codec and utility libraries that it was built with.
    if (!wer_dynlib_load("libavformat.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR), names, av, err))
        return wer_fail_in(err, "video needs FFmpeg; install libavformat%d", LIBAVFORMAT_VERSION_MAJOR);
    av->av_log_set_level(AV_LOG_QUIET);
    return true;
}

bool wer_libav_check(const struct wer_libav *av, int result, const char *path, struct wer_error *err)
{
    if (result >= 0)
        return true;
    char cause[AV_ERROR_MAX_STRING_SIZE];
    av->av_strerror(result, cause, sizeof(cause));
    return wer_fail(err, WER_E_SYSTEM, "cannot write %s: %s", path, cause);
}

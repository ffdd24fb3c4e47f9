#include "encode/codec.h"

#include "core/base/limits.h"
#include "encode/gif.h"

#include <string.h>

enum { RGB = 1, YUV420 = 2, YUV420_10 = 4, YUV422 = 8 | 16, YUV444 = 32, YUV444_10 = 64 };
enum { ANY_YUV = YUV420 | YUV420_10 | YUV422 | YUV444 | YUV444_10 };

static const struct wer_pixel_format pixel_formats[] = {
    { "rgb", AV_PIX_FMT_0RGB32, 1, 1 },
    { "yuv420p", AV_PIX_FMT_YUV420P, 2, 2 },
    { "yuv420p10le", AV_PIX_FMT_YUV420P10LE, 2, 2 },
    { "yuv422p", AV_PIX_FMT_YUV422P, 2, 1 },
    { "yuv422p10le", AV_PIX_FMT_YUV422P10LE, 2, 1 },
    { "yuv444p", AV_PIX_FMT_YUV444P, 1, 1 },
    { "yuv444p10le", AV_PIX_FMT_YUV444P10LE, 1, 1 },
};

// Where two have one name, the first that can hold the clip is taken.
// clang-format off
#define LIVE ",deadline=realtime,lag-in-frames=0"
#define NVENC_SETTINGS { 20, 35, 51, 6 }, "rc=vbr,b=0", "cq", "preset", { "p1", "p2", "p3", "p4", "p4", "p5", "p6", "p7", "p7", "p7" }
static const struct wer_codec codecs[] = {
    { "h264", "libx264", ".mp4 .mov .mkv", ANY_YUV, 1, WER_MAX_SIDE, 1000, 0,
      { 18, 33, 51, 6 }, "x264-params=chromaloc=1", "crf", "preset", { NULL } },
    { "vp9", "libvpx-vp9", ".webm .mp4 .mkv", ANY_YUV, 1, WER_MAX_SIDE, 1000, 0,
      { 24, 48, 63, 12 }, "b=0,row-mt=1,g=250", "crf", "cpu-used",
      { "8" LIVE, "8" LIVE, "7" LIVE, "6" LIVE, "5", "4", "3", "2", "1", "0" } },
    { "hevc", "libx265", ".mp4 .mov .mkv", ANY_YUV, 16, WER_MAX_SIDE, 1000, 0,
      { 20, 35, 51, 6 }, "x265-params=log-level=none", "crf", "preset", { NULL } },
    { "av1", "libsvtav1", ".mp4 .webm .mkv", YUV420 | YUV420_10, 64, 8704, 240, 1,
      { 24, 50, 63, 14 }, "g=250", "crf", "preset", { "12", "11", "10", "9", "8", "7", "6", "5", "4", "2" } },
    { "av1", "libaom-av1", ".mp4 .webm .mkv", ANY_YUV, 1, WER_MAX_SIDE, 1000, 0,
      { 24, 50, 63, 14 }, "b=0,row-mt=1,g=250", "crf", "cpu-used", { "8", "7", "6", "6", "5", "4", "3", "2", "1", "0" } },
    { "ffv1", "ffv1", ".mkv", RGB | ANY_YUV, 1, WER_MAX_SIDE, 1000, 0,
      { 0, 0, 0, 0 }, "g=1", NULL, NULL, { NULL } },
    { "h264_nvenc", "h264_nvenc", ".mp4 .mov .mkv", YUV420 | YUV444, 146, 4096, 1000, 0, NVENC_SETTINGS },
    { "hevc_nvenc", "hevc_nvenc", ".mp4 .mov .mkv", YUV420 | YUV444, 130, 8192, 1000, 0, NVENC_SETTINGS },
    { "gif", NULL, ".gif", 0, 1, WER_MAX_SIDE, WER_GIF_FASTEST, 1.0 / WER_GIF_LONGEST_SECONDS,
      { 18, 33, 51, 9 }, NULL, NULL, NULL, { NULL } },
    // Browsers slow down a frame of 10 ms or less.
    { "webp", NULL, ".webp", 0, 1, 16383, 90, 0,
      { 18, 38, 51, 16 }, NULL, NULL, NULL, { NULL } },
};
// clang-format on

int wer_preset_index(const char *name)
{
    static const char *const presets[] = { "ultrafast", "superfast", "veryfast", "faster",  "fast", "medium",
                                           "slow",      "slower",    "veryslow", "placebo", NULL };
    return wer_index_of(name, presets);
}

static bool is_called(const struct wer_codec *codec, const char *name)
{
    static const char *const aliases[][2] = { { "h265", "hevc" },       { "x265", "hevc" },
                                              { "x264", "h264" },       { "avc", "h264" },
                                              { "h.264", "h264" },      { "h.265", "hevc" },
                                              { "nvenc", "h264_nvenc" } };
    for (int i = 0; i < WER_COUNT(aliases); i++)
        name = strcasecmp(name, aliases[i][0]) == 0 ? aliases[i][1] : name;
    return strcasecmp(name, codec->name) == 0 || (codec->encoder && strcasecmp(name, codec->encoder) == 0);
}

static bool fits_file(const struct wer_codec *codec, const char *path)
{
    const char *ending = strrchr(path, '.');
    return ending && strcasestr(codec->endings, ending);
}

// As in FFmpeg, the "le" may be left off.
static bool choose_pixels(const char *name, struct wer_encoding *encoding, struct wer_error *err)
{
    const struct wer_codec *codec = encoding->codec;
    encoding->pixels = NULL;
    if (!codec->pixels)
        return !name || wer_fail(err, WER_E_USAGE, "%s has no choice of pixel format", codec->name);
    wer_set_error(err, WER_E_USAGE, "%s has no pixel format \"%s\"; it has:", codec->name, name ? name : "");
    for (int i = 0; i < WER_COUNT(pixel_formats); i++) {
        const char *own = pixel_formats[i].name;
        if (!(codec->pixels & 1u << i))
            continue;
        if (!name ||
            (wer_starts_with(own, name) && (!own[strlen(name)] || strcmp(own + strlen(name), "le") == 0))) {
            encoding->pixels = &pixel_formats[i];
            return true;
        }
        wer_append_choice(err, own);
    }
    return false;
}

static bool check_limits(const struct wer_encoding *encoding, const struct wer_output_opts *opts,
                         struct wer_error *err)
{
    const struct wer_codec *codec = encoding->codec;
    const struct wer_pixel_format *pixels = encoding->pixels;
    int width = opts->width, height = opts->height;
    double fps = (double)opts->fps.num / opts->fps.den;
    if (pixels && (width % pixels->width_step || height % pixels->height_step))
        return wer_fail(err, WER_E_USAGE, "%s video needs an even %s, not %dx%d",
                        pixels->height_step > 1 ? "4:2:0" : "4:2:2",
                        pixels->height_step > 1 ? "width and height" : "width", width, height);
    if (width > 0 &&
        (WER_MIN(width, height) < codec->least_side || WER_MAX(width, height) > codec->most_side))
        return wer_fail(err, WER_E_USAGE, "%s holds sides from %d to %d pixels, not %dx%d", codec->name,
                        codec->least_side, codec->most_side, width, height);
    if (fps > codec->fastest || fps < codec->slowest)
        return wer_fail(err, WER_E_USAGE, "%s holds at %s %g frames a second, not %g", codec->name,
                        fps > codec->fastest ? "most" : "least",
                        fps > codec->fastest ? codec->fastest : codec->slowest, fps);
    if (!(encoding->crf <= codec->crf.worst))
        return codec->crf.worst == 0
                   ? wer_fail(err, WER_E_USAGE, "%s loses nothing, so it has no crf", codec->name)
                   : wer_fail(err, WER_E_USAGE, "the crf must be from 0 to %g", codec->crf.worst);
    return wer_preset_index(opts->preset) >= 0 ||
           wer_fail(err, WER_E_USAGE,
                    "the preset must be one of x264's: ultrafast, superfast, veryfast, faster, fast, medium, "
                    "slow, slower, veryslow");
}

static bool refuse_codec(const char *path, const char *name, struct wer_error *err)
{
    for (const struct wer_codec *codec = codecs; codec < codecs + WER_COUNT(codecs); codec++)
        if (is_called(codec, name))
            return wer_fail(err, WER_E_USAGE, "this kind of file cannot hold %s; these can: %s", codec->name,
                            codec->endings);
    wer_set_error(err, WER_E_USAGE, "unknown codec \"%s\"; this kind of file holds:", name);
    for (int i = 0; i < WER_COUNT(codecs); i++)
        if (fits_file(&codecs[i], path) && (i == 0 || strcmp(codecs[i].name, codecs[i - 1].name) != 0))
            wer_append_choice(err, codecs[i].name);
    return false;
}

bool wer_choose_encoding(const char *path, const struct wer_output_opts *opts, struct wer_encoding *encoding,
                         struct wer_error *err)
{
    const char *name = opts->codec;
    encoding->codec = NULL;
    for (const struct wer_codec *codec = codecs; codec < codecs + WER_COUNT(codecs); codec++) {
        if (!fits_file(codec, path) || (name && !is_called(codec, name)))
            continue;
        name = name ? name : codec->name;
        *encoding =
            (struct wer_encoding){ .codec = codec, .crf = opts->crf < 0 ? codec->crf.usual : opts->crf };
        if (choose_pixels(opts->pixel_format, encoding, err) && check_limits(encoding, opts, err))
            return true;
    }
    if (!encoding->codec)
        refuse_codec(path, name ? name : "", err);
    return wer_fail_in(err, "%s", path);
}

// H.264 in MP4, Matroska or QuickTime.
#include "encode/movie.h"
#include "encode/sink.h"
#include "encode/yuv.h"

struct video {
    struct wer_movie movie;
    AVFrame *frame;
    int64_t count;
};

static bool check_options(const char *path, const struct wer_output_opts *opts, struct wer_error *err)
{
    static const char *const presets[] = { "ultrafast", "superfast", "veryfast", "faster",  "fast", "medium",
                                           "slow",      "slower",    "veryslow", "placebo", NULL };
    if (opts->width % 2 || opts->height % 2)
        return wer_fail(err, WER_E_USAGE, "%s: 4:2:0 video needs an even width and height, not %dx%d", path,
                        opts->width, opts->height);
    if (!(opts->crf >= 0 && opts->crf <= 51))
        return wer_fail(err, WER_E_USAGE, "the crf must be from 0 to 51");
    return wer_index_of(opts->preset, presets) >= 0 ||
           wer_fail(err, WER_E_USAGE,
                    "the preset must be one of x264's: ultrafast, superfast, veryfast, faster, fast, medium, "
                    "slow, slower, veryslow");
}

static bool open_video(void *state, const char *path, const struct wer_output_opts *opts,
                       struct wer_error *err)
{
    struct video *self = state;
    struct wer_movie *movie = &self->movie;
    if (!check_options(path, opts, err) || !wer_movie_create(movie, path, "libx264", err))
        return false;
    AVCodecContext *codec = movie->codec;
    codec->width = opts->width;
    codec->height = opts->height;
    codec->framerate = (AVRational){ opts->fps.num, opts->fps.den };
    codec->time_base = av_inv_q(codec->framerate);
    codec->sample_aspect_ratio = (AVRational){ 1, 1 };
    codec->thread_count = 0;
    codec->pix_fmt = AV_PIX_FMT_YUV420P;
    codec->colorspace = AVCOL_SPC_BT709;
    codec->color_primaries = AVCOL_PRI_BT709;
    codec->color_trc = AVCOL_TRC_BT709;
    codec->color_range = AVCOL_RANGE_MPEG;
    codec->chroma_sample_location = AVCHROMA_LOC_CENTER;
    movie->frame_duration = 1;

    char crf[32];
    snprintf(crf, sizeof(crf), "%d/100",
             (int)(opts->crf * 100 + 0.5)); // a fraction has no decimal mark to get wrong
    const char *const options[][2] = { { "crf", crf },
                                       { "preset", opts->preset },
                                       { "x264-params", "chromaloc=1" },
                                       { "movflags", "+faststart" } };
    for (int i = 0; i < WER_COUNT(options); i++)
        if (wer_av.av_dict_set(&movie->options, options[i][0], options[i][1], 0) < 0)
            return wer_fail_memory(err);
    return wer_movie_start(movie, err) && (self->frame = wer_movie_new_frame(movie, codec->pix_fmt, err));
}

static bool write_video(void *state, const struct wer_picture *picture, struct wer_error *err)
{
    struct video *self = state;
    if (!picture->repeated) {
        if (wer_av.av_frame_make_writable(self->frame) < 0)
            return wer_fail_memory(err);
        wer_convert_to_yuv(picture, self->frame->data, self->frame->linesize);
    }
    self->frame->pts = self->count++;
    return wer_movie_write(&self->movie, self->frame, err);
}

static bool finish_video(void *state, struct wer_error *err)
{
    return wer_movie_finish(&((struct video *)state)->movie, err);
}

static void close_video(void *state)
{
    struct video *self = state;
    if (self->frame)
        wer_av.av_frame_free(&self->frame);
    wer_movie_close(&self->movie);
}

const struct wer_sink wer_video_sink = { sizeof(struct video), open_video, write_video, finish_video,
                                         close_video };

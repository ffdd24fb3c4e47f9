#include "core/media/video.h"

#include "core/base/limits.h"
#include "core/media/decoder.h"
#include "core/media/scaler.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct wer_video {
    struct wer_media_input input;
    struct wer_decoder decoder;
    struct wer_scaler scaler;
    struct wer_video_info info;
    AVFrame *present, *coming; // each is empty if there is none; a frame ends only when the next starts
    int crop[2];
    int64_t first, period; // the first frame's timestamp, and the nominal step between two
};

static bool is_empty(const AVFrame *frame)
{
    return !frame->buf[0];
}

static void decode_coming(struct wer_video *video)
{
    AVFrame *frame = video->coming;
    if (!wer_decoder_next(&video->decoder, frame))
        return;
    frame->pts = frame->best_effort_timestamp;
    if (frame->pts == AV_NOPTS_VALUE)
        frame->pts = is_empty(video->present) ? video->first : video->present->pts + video->period;
    if (strcmp(video->decoder.container->iformat->name, "yuv4mpegpipe") == 0)
        frame->colorspace = AVCOL_SPC_BT709; // it has no tag, and this is what we write
}

static void advance(struct wer_video *video)
{
    AVFrame *spare = video->present;
    video->present = video->coming;
    video->coming = spare;
    decode_coming(video);
}

static void describe(struct wer_video *video, const AVFrame *frame, AVRational rate)
{
    const struct wer_decoder *decoder = &video->decoder;
    const void *matrix = wer_av.av_stream_get_side_data(decoder->stream, AV_PKT_DATA_DISPLAYMATRIX, NULL);
    double degrees = matrix ? wer_av.av_display_rotation_get(matrix) : 0;
    AVRational aspect = decoder->stream->sample_aspect_ratio.num > 0 ? decoder->stream->sample_aspect_ratio
                                                                     : frame->sample_aspect_ratio;
    video->info = (struct wer_video_info){
        .width = frame->width,
        .height = frame->height,
        .fps = { rate.num, rate.den },
        .seconds = wer_decoder_seconds(decoder),
        .pixel_aspect = aspect.num > 0 && aspect.den > 0 ? av_q2d(aspect) : 1,
        .quarter_turns = isnan(degrees) ? 0 : (int)lround(degrees / 90) & 3,
        .has_alpha = wer_av.av_pix_fmt_desc_get(frame->format)->flags & AV_PIX_FMT_FLAG_ALPHA,
        .has_sound = wer_av.av_find_best_stream(decoder->container, AVMEDIA_TYPE_AUDIO, -1, -1, NULL, 0) >= 0,
    };
}

static bool start(struct wer_video *video, struct wer_error *err)
{
    struct wer_decoder *decoder = &video->decoder;
    if (!wer_decoder_open(decoder, video->input, AVMEDIA_TYPE_VIDEO, err))
        return false;
    if (!video->present &&
        (!(video->present = wer_av.av_frame_alloc()) || !(video->coming = wer_av.av_frame_alloc())))
        return wer_fail_memory(err);
    AVRational rate = wer_av.av_guess_frame_rate(decoder->container, decoder->stream, NULL);
    if (rate.num < 1 || rate.den < 1)
        rate = (AVRational){ 25, 1 };
    video->period = WER_MAX(llround(1 / (av_q2d(rate) * av_q2d(decoder->stream->time_base))), 1);
    wer_av.av_frame_unref(video->present);
    decode_coming(video);
    const AVFrame *frame = video->coming;
    if (is_empty(frame))
        return wer_fail(err, WER_E_INPUT, "the video is damaged: it has no frame that decodes");
    video->first = frame->pts;
    if (video->info.width == 0)
        describe(video, frame, rate);
    return wer_check_size(frame->width, frame->height, err);
}

struct wer_video *wer_video_open(struct wer_media_input input, struct wer_error *err)
{
    struct wer_video *video = calloc(1, sizeof(*video));
    if (video)
        video->input = (struct wer_media_input){ input.path ? strdup(input.path) : NULL, input.bytes };
    if (!(video && (!input.path || video->input.path) ? start(video, err) : wer_fail_memory(err)))
        wer_video_close(&video);
    return video;
}

struct wer_video_info wer_video_info(const struct wer_video *video)
{
    return video->info;
}

static bool check_whole(const struct wer_video *video, struct wer_error *err)
{
    return wer_libav_check(video->decoder.damage, WER_E_INPUT, err) ||
           wer_fail_in(err, "the video is damaged");
}

bool wer_video_next(struct wer_video *video, struct wer_error *err)
{
    *err = (struct wer_error){ WER_OK, "" };
    if (!check_whole(video, err) || is_empty(video->coming))
        return false;
    advance(video);
    return true;
}

// Whether decoding on from here would pass a key frame that lies well ahead.
static bool is_far(const struct wer_video *video, int64_t timestamp)
{
    const AVIndexEntry *key = wer_av.avformat_index_get_entry_from_timestamp(video->decoder.stream, timestamp,
                                                                             AVSEEK_FLAG_BACKWARD);
    return key && !is_empty(video->coming) && key->timestamp > video->coming->pts + 16 * video->period;
}

// Some files cannot seek, and in others it lands late or on a frame that needs those before it. Reading
// from the top always works.
static bool seek(struct wer_video *video, int64_t timestamp, struct wer_error *err)
{
    int damage = video->decoder.damage;
    wer_av.av_frame_unref(video->present);
    if (video->decoder.codec->codec_id != AV_CODEC_ID_GIF &&
        wer_decoder_seek(&video->decoder, timestamp, err)) {
        decode_coming(video);
        video->decoder.damage = damage;
        if (!is_empty(video->coming) && video->coming->key_frame &&
            video->coming->best_effort_timestamp != AV_NOPTS_VALUE && video->coming->pts <= timestamp)
            return true;
    }
    wer_decoder_close(&video->decoder);
    return start(video, err);
}

bool wer_video_go_to(struct wer_video *video, double seconds, struct wer_error *err)
{
    if (!video->decoder.stream || (is_empty(video->present) && is_empty(video->coming)))
        return wer_fail(err, WER_E_INPUT, "the video can no longer be read");
    // Matroska rounds times to a millisecond, which must not make a frame late.
    int64_t timestamp =
        video->first + (int64_t)((fmax(seconds, 0) + 0.00051) / av_q2d(video->decoder.stream->time_base));
    bool behind = !is_empty(video->present) && timestamp < video->present->pts;
    if ((behind || is_far(video, timestamp)) && !seek(video, timestamp, err))
        return false;
    while (!is_empty(video->coming) && video->coming->pts <= timestamp)
        advance(video);
    return check_whole(video, err);
}

// Matroska states only the length of its longest stream, rounded.
bool wer_video_measure(struct wer_video *video, struct wer_error *err)
{
    if (video->decoder.stream->duration > 0)
        return true;
    if (!wer_video_go_to(video, WER_MAX_SECONDS, err))
        return false;
    double period = (double)video->info.fps.den / video->info.fps.num,
           seconds = wer_video_time(video) + period;
    double even = round(seconds / period) * period;
    video->info.seconds = fabs(even - seconds) < 0.001 ? even : seconds;
    return true;
}

void wer_video_crop(struct wer_video *video, int width, int height)
{
    video->crop[0] = width;
    video->crop[1] = height;
}

double wer_video_time(const struct wer_video *video)
{
    if (is_empty(video->present) || video->present->pts < video->first)
        return 0;
    return (double)(video->present->pts - video->first) * av_q2d(video->decoder.stream->time_base);
}

bool wer_video_pixels(struct wer_video *video, struct wer_image *image, struct wer_error *err)
{
    AVFrame rgba = wer_rgba_frame(image->pixels, image->width, image->height);
    if (is_empty(video->present))
        return wer_fail(err, WER_E_USAGE, "the video is not at a frame");
    AVFrame part = *video->present;
    if (video->crop[0] > 0 && part.width == video->info.width && part.height == video->info.height) {
        part.crop_left = (part.width - video->crop[0]) / 2 & ~1; // where chroma starts too
        part.crop_top = (part.height - video->crop[1]) / 2 & ~1;
        part.crop_right = part.width - video->crop[0] - part.crop_left;
        part.crop_bottom = part.height - video->crop[1] - part.crop_top;
    }
    return wer_libav_check(wer_av.av_frame_apply_cropping(&part, AV_FRAME_CROP_UNALIGNED), WER_E_INPUT,
                           err) &&
           wer_scaler_run(&video->scaler, &part, &rgba, err);
}

void wer_video_close(struct wer_video **video)
{
    struct wer_video *self = *video;
    if (!self)
        return;
    if (self->present) {
        wer_av.av_frame_free(&self->present);
        wer_av.av_frame_free(&self->coming);
    }
    wer_scaler_free(&self->scaler);
    wer_decoder_close(&self->decoder);
    free((char *)self->input.path);
    free(self);
    *video = NULL;
}

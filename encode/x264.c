#include "encode/x264.h"

#include "encode/guide.h"
#include "encode/h264_level.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#if __has_include(<x264.h>)
#include <x264.h>

// x264.h puts the library's version into the name of x264_encoder_open.
#define EXPANDED(X, name) X(name)
// clang-format off
#define X264_FUNCTIONS(X) \
    EXPANDED(X, x264_encoder_open) X(x264_encoder_close) X(x264_encoder_delayed_frames) X(x264_encoder_encode) \
    X(x264_encoder_headers) X(x264_param_default_preset) X(x264_picture_init)
// clang-format on

enum { KEY_SECONDS = 10, USUAL_CRF = 18 };

static struct {
    X264_FUNCTIONS(WER_DYNLIB_FIELD)
} lib;
static bool is_loaded;

struct wer_x264 {
    x264_t *encoder;
    struct wer_guide guide;
    struct wer_stream *stream;
    struct wer_movie *movie;
};

static void load(void)
{
    static const char *const names[] = { X264_FUNCTIONS(WER_DYNLIB_NAME) NULL };
    struct wer_error ignored;
    is_loaded = wer_dynlib_load("libx264.so." AV_STRINGIFY(X264_BUILD), names, &lib, &ignored);
}

static void describe_stream(x264_param_t *param, const AVCodecContext *codec)
{
    param->i_width = codec->width;
    param->i_height = codec->height;
    param->i_fps_num = codec->framerate.num;
    param->i_fps_den = codec->framerate.den;
    param->b_vfr_input = false;
    param->b_repeat_headers = false;
    param->vui.i_sar_width = param->vui.i_sar_height = 1;
    param->vui.b_fullrange = false;
    param->vui.i_colorprim = (int)codec->color_primaries; // FFmpeg numbers these as H.264 does
    param->vui.i_transfer = (int)codec->color_trc;
    param->vui.i_colmatrix = (int)codec->colorspace;
    param->vui.i_chroma_loc = (int)codec->chroma_sample_location - 1;
}

// Any one of these settings, left as it was, would have x264 analyse every frame at half size.
static void leave_choices_to_guide(x264_param_t *param)
{
    param->rc.i_rc_method = X264_RC_CQP;
    param->i_scenecut_threshold = 0;
    param->i_bframe_adaptive = X264_B_ADAPT_NONE;
    param->analyse.i_weighted_pred = X264_WEIGHTP_NONE;

    // A frame's own quantiser is held to the range that these span, which is from 5 to 45.
    param->rc.i_qp_constant = 25;
    param->rc.f_ip_factor = param->rc.f_pb_factor = 10;

    param->i_keyint_max = X264_KEYINT_MAX_INFINITE;
    param->i_bframe = WER_MOST_B_FRAMES;
    param->i_sync_lookahead = 0;
    param->analyse.b_mb_info = true;
}

// Wallpapers ripple, glow and fade more than they travel, so a finer search for motion gains little.
static void search_little(x264_param_t *param)
{
    param->analyse.i_me_method = X264_ME_DIA;
    param->analyse.i_subpel_refine = 1;
    param->analyse.inter = 0;
    param->analyse.b_chroma_me = false;
    param->analyse.b_weighted_bipred = false;
    param->analyse.b_psy = false;
}

// Gives the codec the stream's parameter sets, for the container to store.
static bool take_headers(struct wer_x264 *self, struct wer_error *err)
{
    x264_nal_t *units;
    int count;
    int size = lib.x264_encoder_headers(self->encoder, &units, &count);
    AVCodecContext *codec = self->stream->codec;
    codec->extradata = size > 0 ? wer_av.av_mallocz(size + AV_INPUT_BUFFER_PADDING_SIZE) : NULL;
    if (!codec->extradata)
        return wer_fail_memory(err);
    for (const x264_nal_t *unit = units; unit < units + count; unit++) {
        if (unit->i_type == NAL_SEI)
            continue;
        memcpy(codec->extradata + codec->extradata_size, unit->p_payload, unit->i_payload);
        codec->extradata_size += unit->i_payload;
    }
    return true;
}

static bool start(struct wer_x264 *self, const struct wer_output_opts *opts, struct wer_error *err)
{
    double key_interval = ceil((double)KEY_SECONDS * opts->fps.num / opts->fps.den);
    self->guide.key_interval = opts->loop_frames > 0 ? opts->loop_frames : (int64_t)key_interval;
    self->guide.loop_frames = opts->loop_frames;

    x264_param_t param;
    lib.x264_param_default_preset(&param, "veryfast", NULL);
    param.i_log_level = X264_LOG_NONE;
    param.i_threads = opts->threads;
    int level = wer_h264_level(opts, USUAL_CRF).id;
    if (level > 0)
        param.i_level_idc = level;
    describe_stream(&param, self->stream->codec);
    leave_choices_to_guide(&param);
    search_little(&param);
    self->encoder = lib.x264_encoder_open(&param);
    if (!self->encoder)
        return wer_fail(err, WER_E_SYSTEM, "%s: x264 cannot start at this size", self->movie->path);
    if (!take_headers(self, err))
        return false;
    self->stream->codec->has_b_frames = 2; // the delay of a pyramid of them
    return wer_stream_add(self->stream, self->movie, err);
}

static void close_x264(struct wer_x264 **x264)
{
    struct wer_x264 *self = *x264;
    if (!self)
        return;
    if (self->encoder)
        lib.x264_encoder_close(self->encoder);
    wer_guide_free(&self->guide);
    free(self);
    *x264 = NULL;
}

static struct wer_x264 *open_x264(const struct wer_output_opts *opts, struct wer_stream *stream,
                                  struct wer_movie *movie, struct wer_error *err)
{
    struct wer_x264 *self = malloc(sizeof(*self));
    if (!self) {
        (void)wer_fail_memory(err);
        return NULL;
    }
    *self = (struct wer_x264){ .stream = stream, .movie = movie };
    if (!start(self, opts, err))
        close_x264(&self);
    return self;
}

// Without a picture, it goes on with those that it holds.
static bool encode(struct wer_x264 *self, x264_picture_t *picture, struct wer_error *err)
{
    x264_nal_t *units;
    int count;
    x264_picture_t coded;
    int size = lib.x264_encoder_encode(self->encoder, &units, &count, picture, &coded);
    if (size < 0)
        return wer_fail(err, WER_E_SYSTEM, "cannot write %s: x264 has failed", self->movie->path);
    if (size == 0)
        return true;

    if (!coded.b_keyframe)
        wer_guide_count_bytes(&self->guide, size, (int)(intptr_t)coded.opaque);

    AVPacket *packet = self->movie->packet;
    packet->data = units[0].p_payload; // the rest follow it, and the muxer makes a copy
    packet->size = size;
    packet->pts = coded.i_pts;
    packet->dts = coded.i_dts;
    packet->flags = coded.b_keyframe ? AV_PKT_FLAG_KEY : 0;
    return wer_stream_write_packet(self->stream, self->movie, err);
}

// x264 frees the list when it has done with the frame.
static bool mark_unchanged_blocks(x264_picture_t *picture, const struct wer_held_frame *frame,
                                  struct wer_error *err)
{
    int count = frame->columns * frame->rows;
    uint8_t *marks = malloc(count);
    if (!marks)
        return wer_fail_memory(err);
    for (int i = 0; i < count; i++)
        marks[i] = frame->changed[i] ? 0 : X264_MBINFO_CONSTANT;
    picture->prop.mb_info = marks;
    picture->prop.mb_info_free = free;
    return true;
}

static bool write_x264(struct wer_x264 *self, const struct wer_held_frame *frame, struct wer_error *err)
{
    static const int types[] = { [WER_FRAME_KEY] = X264_TYPE_IDR,
                                 [WER_FRAME_P] = X264_TYPE_P,
                                 [WER_FRAME_B_REFERENCE] = X264_TYPE_BREF,
                                 [WER_FRAME_B] = X264_TYPE_B };
    if (frame->number == 0 && !wer_guide_start(&self->guide, frame->columns * frame->rows, err))
        return false;
    struct wer_frame_choice choice = wer_guide_next(&self->guide, frame);

    x264_picture_t picture;
    lib.x264_picture_init(&picture);
    picture.i_pts = frame->number;
    picture.opaque = (void *)(intptr_t)frame->changed_count; // NOLINT(performance-no-int-to-ptr)
    picture.i_type = types[choice.type];
    picture.i_qpplus1 = choice.quantiser + 1;
    picture.img.i_csp = X264_CSP_I420;
    picture.img.i_plane = 3;
    for (int i = 0; i < 3; i++) {
        picture.img.plane[i] = frame->planes[i];
        picture.img.i_stride[i] = frame->strides[i];
    }
    if (choice.type == WER_FRAME_P && !mark_unchanged_blocks(&picture, frame, err))
        return false;
    return encode(self, &picture, err);
}

static bool drain_x264(struct wer_x264 *self, struct wer_error *err)
{
    while (lib.x264_encoder_delayed_frames(self->encoder) > 0)
        if (!encode(self, NULL, err))
            return false;
    return true;
}

const struct wer_x264_calls *wer_x264_load(void)
{
    static const struct wer_x264_calls calls = {
        .open = open_x264, .write = write_x264, .drain = drain_x264, .close = close_x264
    };
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return is_loaded ? &calls : NULL;
}

#else

const struct wer_x264_calls *wer_x264_load(void)
{
    return NULL;
}

#endif

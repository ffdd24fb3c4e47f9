#include "encode/movie.h"

#include "core/base/quiet.h"

#include <string.h>

static bool check(const struct wer_movie *movie, int result, struct wer_error *err)
{
    if (!wer_libav_check(result, WER_E_SYSTEM, err))
        return wer_fail_in(err, "cannot write %s", movie->path);
    return true;
}

bool wer_movie_create(struct wer_movie *movie, const struct wer_staged *file, const char *muxer,
                      struct wer_error *err)
{
    movie->path = file->path;
    if (!wer_libav_load(err))
        return false;
    char url[PATH_MAX + 8]; // without the protocol, a colon in the path would name one
    snprintf(url, sizeof(url), "file:%s", file->temporary);
    if (!check(movie, wer_av.avformat_alloc_output_context2(&movie->container, NULL, muxer, url), err))
        return false;
    if (!check(movie, wer_av.avio_open(&movie->container->pb, url, AVIO_FLAG_WRITE), err))
        return false;
    movie->container->flags |= AVFMT_FLAG_BITEXACT; // no random ids, so that runs agree
    movie->packet = wer_av.av_packet_alloc();
    if (!movie->packet)
        return wer_fail_memory(err);
    return true;
}

bool wer_stream_create(struct wer_stream *stream, const char *encoder, struct wer_error *err)
{
    const AVCodec *codec = wer_av.avcodec_find_encoder_by_name(encoder);
    if (!codec)
        return wer_fail(err, WER_E_SYSTEM, "this FFmpeg has no %s encoder", encoder);
    stream->codec = wer_av.avcodec_alloc_context3(codec);
    if (!stream->codec)
        return wer_fail_memory(err);
    stream->frame = wer_av.av_frame_alloc();
    if (!stream->frame)
        return wer_fail_memory(err);
    return true;
}

struct opening {
    struct wer_stream *stream;
    int result;
};

static void open_codec(void *argument)
{
    struct opening *opening = argument;
    opening->result = wer_av.avcodec_open2(opening->stream->codec, NULL, &opening->stream->options);
}

static bool start_encoder(struct wer_stream *stream, const char *path, struct wer_error *err)
{
    struct opening opening = { .stream = stream };
    const AVCodec *encoder = stream->codec->codec;
    if (stream->prints)
        wer_call_quietly(open_codec, &opening);
    else
        open_codec(&opening);
    if (wer_libav_check(opening.result, WER_E_USAGE, err))
        return true;

    if (wer_ends_with(encoder->name, "nvenc"))
        return wer_fail(err, WER_E_SYSTEM,
                        "%s cannot start: it needs an NVIDIA GPU with a video encoder, and its driver",
                        encoder->name);
    // Fedora's FFmpeg comes with a stand-in for OpenH264 that only fails.
    if (strcmp(encoder->name, "libopenh264") == 0)
        return wer_fail(err, WER_E_SYSTEM,
                        "%s: this FFmpeg has no x264, and OpenH264 does not start; it needs the package "
                        "openh264, and holds at most 4096x2304 pixels",
                        path);
    return wer_fail_in(err, "%s: %s refuses this size, rate or quality", path, encoder->name);
}

bool wer_stream_open(struct wer_stream *stream, struct wer_movie *movie, struct wer_error *err)
{
    AVCodecContext *codec = stream->codec;
    const AVCodec *encoder = codec->codec;
    if (movie->container->oformat->flags & AVFMT_GLOBALHEADER)
        codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    if (!start_encoder(stream, movie->path, err))
        return false;

    AVFrame *frame = stream->frame;
    frame->format = encoder->type == AVMEDIA_TYPE_VIDEO ? (int)codec->pix_fmt : (int)codec->sample_fmt;
    frame->width = codec->width;
    frame->height = codec->height;
    frame->colorspace = codec->colorspace;
    frame->color_primaries = codec->color_primaries; // ProRes states these in each frame
    frame->color_trc = codec->color_trc;
    frame->color_range = codec->color_range;
    frame->chroma_location = codec->chroma_sample_location;
    frame->ch_layout = codec->ch_layout;
    frame->nb_samples = codec->frame_size;
    if (!check(movie, wer_av.av_frame_get_buffer(frame, 0), err))
        return false;
    return wer_stream_add(stream, movie, err);
}

bool wer_stream_add(struct wer_stream *stream, struct wer_movie *movie, struct wer_error *err)
{
    stream->stream = wer_av.avformat_new_stream(movie->container, NULL);
    if (!stream->stream)
        return wer_fail_memory(err);
    stream->stream->time_base = stream->codec->time_base;
    stream->stream->avg_frame_rate = stream->codec->framerate;
    return check(movie, wer_av.avcodec_parameters_from_context(stream->stream->codecpar, stream->codec), err);
}

bool wer_movie_start(struct wer_movie *movie, struct wer_error *err)
{
    // Only MP4 and QuickTime know these. With the sound's own time scale, its length is exact.
    wer_av.av_opt_set(movie->container->priv_data, "movflags", "+faststart+write_colr", 0);
    if (movie->container->nb_streams > 1)
        wer_av.av_opt_set_int(movie->container->priv_data, "movie_timescale", WER_SOUND_RATE, 0);
    return check(movie, wer_av.avformat_write_header(movie->container, NULL), err);
}

bool wer_stream_write_packet(struct wer_stream *stream, struct wer_movie *movie, struct wer_error *err)
{
    if (!stream->first_packet)
        stream->first_packet = wer_av.av_packet_clone(movie->packet);
    if (!stream->first_packet)
        return wer_fail_memory(err);
    if (stream->codec->codec_type == AVMEDIA_TYPE_VIDEO)
        movie->packet->duration = 1; // without one, the last frame is lost
    movie->packet->stream_index = stream->stream->index;
    wer_av.av_packet_rescale_ts(movie->packet, stream->codec->time_base, stream->stream->time_base);
    return check(movie, wer_av.av_interleaved_write_frame(movie->container, movie->packet), err);
}

static bool encode(struct wer_stream *stream, struct wer_movie *movie, const AVFrame *frame,
                   struct wer_error *err)
{
    if (!check(movie, wer_av.avcodec_send_frame(stream->codec, frame), err))
        return false;
    while (true) {
        int result = wer_av.avcodec_receive_packet(stream->codec, movie->packet);
        if (result == AVERROR(EAGAIN) || result == AVERROR_EOF)
            return true;
        if (!check(movie, result, err) || !wer_stream_write_packet(stream, movie, err))
            return false;
    }
}

bool wer_stream_write(struct wer_stream *stream, struct wer_movie *movie, struct wer_error *err)
{
    return encode(stream, movie, stream->frame, err);
}

bool wer_stream_drain(struct wer_stream *stream, struct wer_movie *movie, struct wer_error *err)
{
    return encode(stream, movie, NULL, err);
}

bool wer_movie_complete(struct wer_movie *movie, struct wer_error *err)
{
    if (!check(movie, wer_av.av_write_trailer(movie->container), err))
        return false;
    return check(movie, wer_av.avio_closep(&movie->container->pb), err);
}

void wer_stream_close(struct wer_stream *stream)
{
    if (stream->codec) {
        wer_av.avcodec_free_context(&stream->codec);
        wer_av.av_frame_free(&stream->frame);
        wer_av.av_packet_free(&stream->first_packet);
        wer_av.av_dict_free(&stream->options);
    }
}

void wer_movie_close(struct wer_movie *movie)
{
    if (movie->container) {
        wer_av.avio_closep(&movie->container->pb);
        wer_av.avformat_free_context(movie->container);
        wer_av.av_packet_free(&movie->packet);
    }
}

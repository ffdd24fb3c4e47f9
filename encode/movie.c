#include "encode/movie.h"

#include <string.h>

static bool check(const struct wer_movie *movie, int result, struct wer_error *err)
{
    return wer_libav_check(result, WER_E_SYSTEM, err) ||
           wer_fail_in(err, "cannot write %s", movie->file.path);
}

bool wer_movie_create(struct wer_movie *movie, const char *path, const char *encoder, struct wer_error *err)
{
    if (!wer_staged_open(&movie->file, path, err) || !wer_libav_load(err))
        return false;
    const AVCodec *codec = wer_av.avcodec_find_encoder_by_name(encoder);
    if (!codec)
        return wer_fail(err, WER_E_SYSTEM, "this FFmpeg has no %s encoder", encoder);
    const char *format = wer_ends_with(path, ".mkv")   ? "matroska"
                         : wer_ends_with(path, ".mov") ? "mov"
                         : wer_ends_with(path, ".gif") ? "gif"
                                                       : "mp4";
    char url[PATH_MAX + 8]; // without the protocol, a colon in the path would name one
    snprintf(url, sizeof(url), "file:%s", movie->file.temporary);
    if (!check(movie, wer_av.avformat_alloc_output_context2(&movie->container, NULL, format, url), err) ||
        !check(movie, wer_av.avio_open(&movie->container->pb, url, AVIO_FLAG_WRITE), err))
        return false;
    movie->codec = wer_av.avcodec_alloc_context3(codec);
    movie->packet = wer_av.av_packet_alloc();
    return (movie->codec && movie->packet && wer_av.avformat_new_stream(movie->container, NULL)) ||
           wer_fail_memory(err);
}

bool wer_movie_start(struct wer_movie *movie, struct wer_error *err)
{
    AVStream *stream = movie->container->streams[0];
    if (movie->container->oformat->flags & AVFMT_GLOBALHEADER)
        movie->codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    movie->container->flags |= AVFMT_FLAG_BITEXACT; // no random ids, so that runs agree
    stream->time_base = movie->codec->time_base;
    stream->avg_frame_rate = movie->codec->framerate;
    return check(movie, wer_av.avcodec_open2(movie->codec, NULL, &movie->options), err) &&
           check(movie, wer_av.avcodec_parameters_from_context(stream->codecpar, movie->codec), err) &&
           check(movie, wer_av.avformat_write_header(movie->container, &movie->options), err);
}

AVFrame *wer_movie_new_frame(struct wer_movie *movie, enum AVPixelFormat format, struct wer_error *err)
{
    AVFrame *frame = wer_av.av_frame_alloc();
    if (frame) {
        frame->format = format;
        frame->width = movie->codec->width;
        frame->height = movie->codec->height;
    }
    if (!check(movie, frame ? wer_av.av_frame_get_buffer(frame, 0) : AVERROR(ENOMEM), err))
        wer_av.av_frame_free(&frame);
    return frame;
}

bool wer_movie_write(struct wer_movie *movie, const AVFrame *frame, struct wer_error *err)
{
    int result = wer_av.avcodec_send_frame(movie->codec, frame);
    while (result >= 0 && (result = wer_av.avcodec_receive_packet(movie->codec, movie->packet)) >= 0) {
        movie->packet->duration = movie->frame_duration; // without one, the last frame is lost
        wer_av.av_packet_rescale_ts(movie->packet, movie->codec->time_base,
                                    movie->container->streams[0]->time_base);
        result = wer_av.av_interleaved_write_frame(movie->container, movie->packet);
    }
    return result == AVERROR(EAGAIN) || result == AVERROR_EOF || check(movie, result, err);
}

bool wer_movie_finish(struct wer_movie *movie, struct wer_error *err)
{
    return wer_movie_write(movie, NULL, err) &&
           check(movie, wer_av.av_write_trailer(movie->container), err) &&
           check(movie, wer_av.avio_closep(&movie->container->pb), err) &&
           wer_staged_commit(&movie->file, err);
}

void wer_movie_close(struct wer_movie *movie)
{
    if (movie->container) {
        wer_av.avio_closep(&movie->container->pb);
        wer_av.avformat_free_context(movie->container);
        wer_av.avcodec_free_context(&movie->codec);
        wer_av.av_packet_free(&movie->packet);
        wer_av.av_dict_free(&movie->options);
    }
    wer_staged_discard(&movie->file);
}

// One video stream, encoded into a container file. Create it, set up `codec`, start, write, finish.
#pragma once

#include "core/media/libav.h"
#include "encode/staged.h"

struct wer_movie {
    struct wer_staged file;
    AVFormatContext *container;
    AVCodecContext *codec;
    AVDictionary *options; // for the encoder and the container
    AVPacket *packet;
    int64_t frame_duration; // of the last frame, at least, in the codec's time base
};

// `movie` starts zeroed. The path's ending chooses the container.
bool wer_movie_create(struct wer_movie *movie, const char *path, const char *encoder, struct wer_error *err);
bool wer_movie_start(struct wer_movie *movie, struct wer_error *err);
bool wer_movie_write(struct wer_movie *movie, const AVFrame *frame, struct wer_error *err);
bool wer_movie_finish(struct wer_movie *movie, struct wer_error *err);

// A frame with pixels, of the codec's size. Free it with av_frame_free().
AVFrame *wer_movie_new_frame(struct wer_movie *movie, enum AVPixelFormat format, struct wer_error *err);

// Removes the file, unless it was finished.
void wer_movie_close(struct wer_movie *movie);

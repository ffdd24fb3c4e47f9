// An animated GIF with transparency. Each frame has its own palette and its own duration.
#pragma once

#include "encode/movie.h"
#include "werender/picture.h"

#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>

// clang-format off
#define WER_LIBAVFILTER_FUNCTIONS(X) \
    X(av_buffersink_get_frame) X(av_buffersrc_write_frame) X(avfilter_graph_alloc) X(avfilter_graph_config) \
    X(avfilter_graph_free) X(avfilter_graph_get_filter) X(avfilter_graph_parse_ptr)
// clang-format on

struct wer_gif {
    struct wer_movie movie;
    struct {
        WER_LIBAVFILTER_FUNCTIONS(WER_DYNLIB_FIELD)
    } filters;
    AVFilterGraph *graph;
    AVFrame *colours, *indexed;
    double seconds;
    int64_t ticks;
};

// `gif` starts zeroed.
bool wer_gif_open(struct wer_gif *gif, const char *path, int width, int height, struct wer_error *err);
bool wer_gif_write(struct wer_gif *gif, const struct wer_picture *picture, double seconds,
                   struct wer_error *err);
bool wer_gif_finish(struct wer_gif *gif, struct wer_error *err);
void wer_gif_close(struct wer_gif *gif);

#include "encode/gif.h"

#include <math.h>
#include <string.h>

enum { TICKS_PER_SECOND = 100, LEAST_TICKS = 2 }; // browsers slow anything shorter down

static bool check(const struct wer_gif *gif, int result, struct wer_error *err)
{
    return wer_libav_check(result, WER_E_SYSTEM, err) ||
           wer_fail_in(err, "cannot write %s", gif->movie.file.path);
}

bool wer_gif_open(struct wer_gif *gif, const char *path, int width, int height, struct wer_error *err)
{
    static const char *const names[] = { WER_LIBAVFILTER_FUNCTIONS(WER_DYNLIB_NAME) NULL };
    if (!wer_dynlib_load("libavfilter.so." AV_STRINGIFY(LIBAVFILTER_VERSION_MAJOR), names, &gif->filters,
                         err))
        return wer_fail_in(err, "GIF needs FFmpeg; install libavfilter%d", LIBAVFILTER_VERSION_MAJOR);
    if (!wer_movie_create(&gif->movie, path, "gif", err))
        return false;
    AVCodecContext *codec = gif->movie.codec;
    codec->width = width;
    codec->height = height;
    codec->pix_fmt = AV_PIX_FMT_PAL8;
    codec->time_base = (AVRational){ 1, TICKS_PER_SECOND };

    char description[512];
    snprintf(description, sizeof(description),
             "buffer@in=video_size=%dx%d:pix_fmt=rgba:time_base=1/"
             "%d,split[a][b];[a]palettegen=stats_mode=single[p];"
             "[b][p]paletteuse=new=1:dither=none,buffersink@out",
             width, height, TICKS_PER_SECOND);
    gif->graph = gif->filters.avfilter_graph_alloc();
    gif->indexed = wer_av.av_frame_alloc();
    return ((gif->graph && gif->indexed) || wer_fail_memory(err)) &&
           check(gif, gif->filters.avfilter_graph_parse_ptr(gif->graph, description, NULL, NULL, NULL),
                 err) &&
           check(gif, gif->filters.avfilter_graph_config(gif->graph, NULL), err) &&
           wer_movie_start(&gif->movie, err) &&
           (gif->colours = wer_movie_new_frame(&gif->movie, AV_PIX_FMT_RGBA, err));
}

// A NULL frame drains the filters.
static bool filter_and_encode(struct wer_gif *gif, const AVFrame *frame, struct wer_error *err)
{
    int result = gif->filters.av_buffersrc_write_frame(
        gif->filters.avfilter_graph_get_filter(gif->graph, "buffer@in"), frame);
    AVFilterContext *sink = gif->filters.avfilter_graph_get_filter(gif->graph, "buffersink@out");
    while (result >= 0 && (result = gif->filters.av_buffersink_get_frame(sink, gif->indexed)) >= 0) {
        bool written = wer_movie_write(&gif->movie, gif->indexed, err);
        wer_av.av_frame_unref(gif->indexed);
        if (!written)
            return false;
    }
    return result == AVERROR(EAGAIN) || result == AVERROR_EOF || check(gif, result, err);
}

bool wer_gif_write(struct wer_gif *gif, const struct wer_picture *picture, double seconds,
                   struct wer_error *err)
{
    if (!check(gif, wer_av.av_frame_make_writable(gif->colours), err))
        return false;
    size_t stride = (size_t)picture->width * 4;
    for (size_t y = 0; y < (size_t)picture->height; y++)
        memcpy(gif->colours->data[0] + y * gif->colours->linesize[0], picture->pixels + y * stride, stride);
    gif->colours->pts = gif->ticks;
    gif->seconds += fmin(fmax(seconds, 0), 600);
    gif->movie.frame_duration = WER_MAX(llround(gif->seconds * TICKS_PER_SECOND) - gif->ticks, LEAST_TICKS);
    gif->ticks += gif->movie.frame_duration;
    return filter_and_encode(gif, gif->colours, err);
}

bool wer_gif_finish(struct wer_gif *gif, struct wer_error *err)
{
    // The container takes each other frame's duration from the start of the next.
    return check(gif,
                 wer_av.av_opt_set_int(gif->movie.container->priv_data, "final_delay",
                                       gif->movie.frame_duration, 0),
                 err) &&
           filter_and_encode(gif, NULL, err) && wer_movie_finish(&gif->movie, err);
}

void wer_gif_close(struct wer_gif *gif)
{
    if (gif->movie.container) {
        gif->filters.avfilter_graph_free(&gif->graph);
        wer_av.av_frame_free(&gif->colours);
        wer_av.av_frame_free(&gif->indexed);
    }
    wer_movie_close(&gif->movie);
}

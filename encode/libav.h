// FFmpeg's libraries, loaded on first use: linking them would add 167 shared objects to every command's
// start.
#pragma once

#include "core/base/dynlib.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>

// clang-format off
#define WER_LIBAV_FUNCTIONS(X) \
    X(av_dict_free) X(av_dict_set) X(av_frame_alloc) X(av_frame_free) X(av_frame_get_buffer) \
    X(av_frame_make_writable) X(av_frame_unref) X(av_interleaved_write_frame) X(av_log_set_level) \
    X(av_packet_alloc) X(av_packet_free) X(av_packet_rescale_ts) X(av_strerror) X(av_write_trailer) \
    X(avcodec_alloc_context3) X(avcodec_find_encoder_by_name) X(avcodec_free_context) X(avcodec_open2) \
    X(avcodec_parameters_from_context) X(avcodec_receive_packet) X(avcodec_send_frame) \
    X(avformat_alloc_output_context2) X(avformat_free_context) X(avformat_new_stream) \
    X(av_opt_set_int) X(avformat_write_header) X(avio_closep) X(avio_open)
// clang-format on

struct wer_libav {
    WER_LIBAV_FUNCTIONS(WER_DYNLIB_FIELD)
};

bool wer_libav_load(struct wer_libav *av, struct wer_error *err);

// Passes on a libav result: false, with a message about `path`, if it is negative.
bool wer_libav_check(const struct wer_libav *av, int result, const char *path, struct wer_error *err);

// Decodes one stream of a media file. The video and sound readers are built on it.
#pragma once

#include "core/media/input.h"
#include "core/media/libav.h"

#include <stdio.h>

struct wer_decoder {
    FILE *file;
    int64_t size;
    AVIOContext *io;
    AVFormatContext *container;
    AVStream *stream;
    AVCodecContext *codec;
    AVPacket *packet;
    double reached; // the latest time that a packet of any stream has ended at
    int damage;     // the first error that decoding has gone on past, or 0
};

// `decoder` starts zeroed, and must not move. Fails with WER_E_MISSING if there is no such file or stream.
bool wer_decoder_open(struct wer_decoder *decoder, struct wer_media_input input, enum AVMediaType type,
                      struct wer_error *err);

// False at the end, and the frame is then empty.
bool wer_decoder_next(struct wer_decoder *decoder, AVFrame *frame);

// Goes to the last key frame at or before a time in the stream's own units.
bool wer_decoder_seek(struct wer_decoder *decoder, int64_t timestamp, struct wer_error *err);

// The stream's length, as the file states it; or 0.
double wer_decoder_seconds(const struct wer_decoder *decoder);

void wer_decoder_close(struct wer_decoder *decoder);

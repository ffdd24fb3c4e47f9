#include "core/media/decoder.h"

#include "core/base/limits.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

enum { BUFFER_BYTES = 1 << 16 };

#define SLACK_SECONDS 0.25

// Only formats that hold their own data.
#define FORMATS                                                                                            \
    "mov,matroska,avi,asf,flv,mpeg,mpegts,ogg,gif,apng,yuv4mpegpipe,mp3,flac,wav,w64,aiff,aac,ac3,caf,wv," \
    "ape,"                                                                                                 \
    "png_pipe,jpeg_pipe,webp_pipe,bmp_pipe"

static int read_bytes(void *user, uint8_t *buffer, int size)
{
    FILE *file = ((struct wer_decoder *)user)->file;
    size_t count = fread(buffer, 1, size, file);
    return count > 0 ? (int)count : ferror(file) ? AVERROR(EIO) : AVERROR_EOF;
}

static int64_t seek_bytes(void *user, int64_t offset, int whence)
{
    struct wer_decoder *decoder = user;
    if (whence & AVSEEK_SIZE)
        return decoder->size;
    return fseeko(decoder->file, offset, whence & ~AVSEEK_FORCE) == 0 ? ftello(decoder->file)
                                                                      : AVERROR(errno);
}

static bool open_file(struct wer_decoder *decoder, struct wer_media_input input, struct wer_error *err)
{
    struct stat info = { .st_mode = S_IFREG, .st_size = (off_t)input.bytes.size };
    if (input.path && stat(input.path, &info) != 0)
        return wer_fail(err, WER_E_MISSING, "%s", strerror(errno));
    if (!S_ISREG(info.st_mode) || info.st_size == 0)
        return wer_fail(err, WER_E_INPUT, S_ISREG(info.st_mode) ? "the file is empty" : "not a regular file");
    decoder->size = info.st_size;
    decoder->file =
        input.path ? fopen(input.path, "rbe") : fmemopen((void *)input.bytes.data, input.bytes.size, "rb");
    return decoder->file || wer_fail(err, WER_E_INPUT, "%s", strerror(errno));
}

static bool open_container(struct wer_decoder *decoder, struct wer_error *err)
{
    uint8_t *buffer = wer_av.av_malloc(BUFFER_BYTES);
    decoder->io =
        buffer ? wer_av.avio_alloc_context(buffer, BUFFER_BYTES, 0, decoder, read_bytes, NULL, seek_bytes)
               : NULL;
    if (!decoder->io)
        wer_av.av_freep(&buffer);
    AVFormatContext *container = decoder->container = decoder->io ? wer_av.avformat_alloc_context() : NULL;
    if (!container || wer_av.av_opt_set(container, "format_whitelist", FORMATS, 0) < 0 ||
        wer_av.av_opt_set(container, "protocol_whitelist", "none", 0) < 0)
        return wer_fail_memory(err);
    container->pb = decoder->io;
    int result = wer_av.avformat_open_input(&decoder->container, "", NULL, NULL);
    if (result >= 0)
        result = wer_av.avformat_find_stream_info(container, NULL);
    return result >= 0 || wer_fail(err, WER_E_INPUT, "damaged, or not a known kind of video or sound file");
}

static bool is_matroska(const struct wer_decoder *decoder)
{
    return wer_starts_with(decoder->container->iformat->name, "matroska");
}

bool wer_decoder_open(struct wer_decoder *decoder, struct wer_media_input input, enum AVMediaType type,
                      struct wer_error *err)
{
    if (!open_file(decoder, input, err) || !wer_libav_load(err) || !open_container(decoder, err))
        return false;
    const AVCodec *codec = NULL;
    const char *kind = type == AVMEDIA_TYPE_VIDEO ? "video" : "sound";
    int index = wer_av.av_find_best_stream(decoder->container, type, -1, -1, &codec, 0);
    if (index == AVERROR_DECODER_NOT_FOUND)
        return wer_fail(err, WER_E_INPUT, "this FFmpeg has no decoder for its %s", kind);
    if (index < 0)
        return wer_fail(err, WER_E_MISSING, "it holds no %s", kind);
    decoder->stream = decoder->container->streams[index];
    for (unsigned i = 0; !is_matroska(decoder) && i < decoder->container->nb_streams; i++)
        decoder->container->streams[i]->discard = (int)i == index ? AVDISCARD_DEFAULT : AVDISCARD_ALL;

    decoder->codec = wer_av.avcodec_alloc_context3(codec);
    decoder->packet = wer_av.av_packet_alloc();
    if (!decoder->codec || !decoder->packet ||
        wer_av.avcodec_parameters_to_context(decoder->codec, decoder->stream->codecpar) < 0)
        return wer_fail_memory(err);
    decoder->codec->pkt_timebase = decoder->stream->time_base;
    decoder->codec->max_pixels = (int64_t)WER_MAX_SIDE * WER_MAX_SIDE;
    decoder->codec->thread_count = type == AVMEDIA_TYPE_VIDEO ? 0 : 1;
    return wer_libav_check(wer_av.avcodec_open2(decoder->codec, codec, NULL), WER_E_INPUT, err);
}

static void note_damage(struct wer_decoder *decoder, int result)
{
    if (result < 0 && result != AVERROR_EOF && result != AVERROR(EAGAIN) && !decoder->damage)
        decoder->damage = result;
}

// A Matroska file that was cut short ends with no error, but before the time that it states.
static int read_packet(struct wer_decoder *decoder)
{
    const AVPacket *packet = decoder->packet;
    int result = wer_av.av_read_frame(decoder->container, decoder->packet);
    if (result >= 0)
        decoder->reached =
            fmax(decoder->reached, ((double)packet->pts + (double)packet->duration) *
                                       av_q2d(decoder->container->streams[packet->stream_index]->time_base));
    bool early = is_matroska(decoder) &&
                 decoder->container->duration_estimation_method == AVFMT_DURATION_FROM_STREAM &&
                 decoder->reached + SLACK_SECONDS < (double)decoder->container->duration / AV_TIME_BASE;
    return result == AVERROR_EOF && early ? AVERROR_INVALIDDATA : result;
}

bool wer_decoder_next(struct wer_decoder *decoder, AVFrame *frame)
{
    for (int result; (result = wer_av.avcodec_receive_frame(decoder->codec, frame)) < 0;) {
        note_damage(decoder, result);
        if (result == AVERROR_EOF)
            return false;
        if (result != AVERROR(EAGAIN))
            continue;
        result = read_packet(decoder);
        note_damage(decoder, result);
        if (result < 0) {
            if (wer_av.avcodec_send_packet(decoder->codec, NULL) == AVERROR_EOF)
                return false;
        } else if (decoder->packet->stream_index == decoder->stream->index && decoder->packet->size > 0) {
            note_damage(decoder, wer_av.avcodec_send_packet(decoder->codec, decoder->packet));
        }
        wer_av.av_packet_unref(decoder->packet);
    }
    return true;
}

bool wer_decoder_seek(struct wer_decoder *decoder, int64_t timestamp, struct wer_error *err)
{
    wer_av.avcodec_flush_buffers(decoder->codec);
    int result =
        wer_av.av_seek_frame(decoder->container, decoder->stream->index, timestamp, AVSEEK_FLAG_BACKWARD);
    return wer_libav_check(result, WER_E_INPUT, err) || wer_fail_in(err, "cannot seek");
}

double wer_decoder_seconds(const struct wer_decoder *decoder)
{
    const AVStream *stream = decoder->stream;
    return stream->duration > 0 ? (double)stream->duration * av_q2d(stream->time_base)
                                : (double)WER_MAX(decoder->container->duration, 0) / AV_TIME_BASE;
}

void wer_decoder_close(struct wer_decoder *decoder)
{
    if (decoder->io) {
        wer_av.av_packet_free(&decoder->packet);
        wer_av.avcodec_free_context(&decoder->codec);
        wer_av.avformat_close_input(&decoder->container);
        wer_av.av_freep(&decoder->io->buffer);
        wer_av.avio_context_free(&decoder->io);
    }
    if (decoder->file)
        fclose(decoder->file);
    *decoder = (struct wer_decoder){ 0 };
}

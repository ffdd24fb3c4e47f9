#include "core/media/audio.h"

#include <math.h>
#include <string.h>

enum { HIGHEST_RATE = 768000, WHOLE_RATE = 44100 };

// Leaves the next frame in audio->frame.
static void decode(struct wer_audio *audio)
{
    const AVFrame *frame = audio->frame;
    audio->ended = !wer_decoder_next(&audio->decoder, audio->frame) || frame->sample_rate < 1 ||
                   frame->sample_rate > HIGHEST_RATE;
    if (!audio->ended)
        audio->seconds += (double)frame->nb_samples / frame->sample_rate;
}

bool wer_audio_open(struct wer_audio *audio, struct wer_media_input input, double rate, struct wer_error *err)
{
    if (!wer_decoder_open(&audio->decoder, input, AVMEDIA_TYPE_AUDIO, err))
        return false;
    audio->rate = rate;
    if (!(audio->frame = wer_av.av_frame_alloc()) || !(audio->converted = wer_av.av_frame_alloc()))
        return wer_fail_memory(err);
    decode(audio);
    return !audio->ended || wer_fail(err, WER_E_INPUT, "the sound is damaged: no part of it decodes");
}

// Rates are whole numbers, so both are scaled up until rounding one cannot make the sound drift.
static int rate_scale(const struct wer_audio *audio)
{
    return audio->rate == round(audio->rate) ? 1 : (int)ceil(10 * WHOLE_RATE / audio->rate);
}

static int resample(struct wer_audio *audio)
{
    AVFrame *in = audio->ended ? NULL : audio->frame, *out = audio->converted;
    wer_av.av_frame_unref(out);
    out->format = AV_SAMPLE_FMT_FLT;
    out->ch_layout = (AVChannelLayout)AV_CHANNEL_LAYOUT_STEREO;
    out->sample_rate = (int)lround(audio->rate * rate_scale(audio));
    if (in && in->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
        wer_av.av_channel_layout_default(&in->ch_layout, in->ch_layout.nb_channels);
    // Normalised, a downmix cannot clip.
    if (!audio->resampler && (!(audio->resampler = wer_av.swr_alloc()) ||
                              wer_av.av_opt_set(audio->resampler, "rematrix_maxval", "1", 0) < 0))
        return AVERROR(ENOMEM);
    if (in)
        audio->mono = in->ch_layout.nb_channels == 1;
    return wer_av.swr_convert_frame(audio->resampler, out, in);
}

// False when nothing more will come.
static bool refill(struct wer_audio *audio)
{
    if (!audio->ended)
        audio->frame->sample_rate *= rate_scale(audio);
    int result = resample(audio);
    if (result < 0 && !audio->ended) { // the format may change within a file
        wer_av.swr_free(&audio->resampler);
        result = resample(audio);
    }
    audio->used = 0;
    if (result < 0)
        audio->converted->nb_samples = 0;
    if (audio->ended)
        return audio->converted->nb_samples > 0;
    decode(audio);
    return true;
}

void wer_audio_read(struct wer_audio *audio, float (*pairs)[2], int64_t count)
{
    audio->position += count;
    while (count > 0 && (audio->used < audio->converted->nb_samples || refill(audio))) {
        int part = (int)WER_MIN(count, audio->converted->nb_samples - audio->used);
        const float *samples = (const float *)audio->converted->data[0];
        float gain = audio->mono ? (float)M_SQRT2 : 1; // the resampler spreads its power over both sides
        for (int i = 0; pairs && i < 2 * part; i++) {
            float sample = samples[2 * audio->used + i]; // a file of floats can hold anything
            pairs[i / 2][i % 2] = fabsf(sample) < 100 ? sample * gain : 0;
        }
        pairs = pairs ? pairs + part : NULL;
        audio->used += part;
        count -= part;
    }
    if (pairs)
        memset(pairs, 0, count * sizeof(*pairs));
}

bool wer_audio_outlasts(struct wer_audio *audio, double seconds)
{
    while (!audio->ended && audio->seconds <= seconds)
        decode(audio);
    return audio->seconds > seconds;
}

void wer_audio_close(struct wer_audio *audio)
{
    if (audio->frame) {
        wer_av.swr_free(&audio->resampler);
        wer_av.av_frame_free(&audio->frame);
        wer_av.av_frame_free(&audio->converted);
    }
    wer_decoder_close(&audio->decoder);
    *audio = (struct wer_audio){ 0 };
}

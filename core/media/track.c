#include "core/media/track.h"

#include "core/base/limits.h"
#include "core/format/picture_file.h"
#include "core/media/audio.h"
#include "core/media/cover.h"

#include <stdlib.h>
#include <string.h>

// Ogg keeps its tags on the stream.
static const char *tag(struct wer_arena *arena, const struct wer_decoder *decoder, const char *key)
{
    const AVDictionaryEntry *entry = wer_av.av_dict_get(decoder->container->metadata, key, NULL, 0);
    entry = entry ? entry : wer_av.av_dict_get(decoder->stream->metadata, key, NULL, 0);
    return wer_arena_printf(arena, "%s", entry ? entry->value : "");
}

static const char *stem_of(struct wer_arena *arena, const char *path)
{
    const char *name = basename(path), *dot = strrchr(name, '.');
    return wer_arena_strndup(arena, name, dot ? (size_t)(dot - name) : strlen(name));
}

// The front cover, or else the first picture. Like a player, we pass over one that does not decode.
static void read_cover(struct wer_arena *arena, const AVFormatContext *container, struct wer_track *track)
{
    const AVPacket *chosen = NULL;
    for (unsigned i = 0; i < container->nb_streams; i++) {
        const AVStream *stream = container->streams[i];
        const AVDictionaryEntry *kind = wer_av.av_dict_get(stream->metadata, "comment", NULL, 0);
        if (stream->disposition & AV_DISPOSITION_ATTACHED_PIC &&
            (!chosen || (kind && strcmp(kind->value, "Cover (front)") == 0)))
            chosen = &stream->attached_pic;
    }
    struct wer_image cover;
    struct wer_error undecodable;
    if (chosen &&
        wer_picture_decode((struct wer_bytes){ chosen->data, chosen->size }, &cover, &undecodable) &&
        wer_arena_own(arena, free, cover.pixels)) {
        track->cover = cover;
        track->colours = wer_find_cover_colours(&cover);
    }
}

static bool describe(struct wer_arena *arena, struct wer_audio *audio, struct wer_track *track,
                     struct wer_error *err)
{
    const struct wer_decoder *decoder = &audio->decoder;
    const char *title = tag(arena, decoder, "title");
    track->title = title && *title ? title : stem_of(arena, track->input.path);
    track->artist = tag(arena, decoder, "artist");
    track->album = tag(arena, decoder, "album");
    track->album_artist = tag(arena, decoder, "album_artist");
    track->genre = tag(arena, decoder, "genre");
    read_cover(arena, decoder->container, track);
    // What a file says of its length counts padding, and may be a guess.
    if (wer_audio_outlasts(audio, WER_MAX_SECONDS))
        return wer_fail(err, WER_E_LIMIT, "past the limit of %d s", WER_MAX_SECONDS);
    track->seconds = audio->seconds;
    return !arena->failed || wer_fail_memory(err);
}

const struct wer_track *wer_track_open(struct wer_arena *arena, const char *path, struct wer_error *err)
{
    struct wer_track *track = WER_NEW(arena, struct wer_track, 1);
    struct wer_audio audio = { 0 };
    bool ok =
        ((track && (track->input.path = wer_arena_printf(arena, "%s", path))) || wer_fail_memory(err)) &&
        wer_audio_open(&audio, track->input, 1, err) && describe(arena, &audio, track, err);
    wer_audio_close(&audio);
    return ok || wer_fail_in(err, "%s", path) ? track : NULL;
}

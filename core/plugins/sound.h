// Sound objects, and the mix of them that becomes the clip's sound track.
//
// A change takes effect at the present step. The plugin comes after any that makes such changes, and reads
// each object's "volume" at every step. Unless the sound is wanted, or a script asks whether one has ended,
// no file is decoded.
#pragma once

#include "core/engine/engine.h"
#include "werender/sound.h"

struct wer_sound;

// The component of an entity, or NULL if it is no sound object.
struct wer_sound *wer_sound_of(struct wer_engine *engine, int entity);

// Resumes a paused sound, and starts any other from the top. One that is playing goes on.
void wer_sound_play(struct wer_sound *sound);
void wer_sound_pause(struct wer_sound *sound);
void wer_sound_stop(struct wer_sound *sound);
bool wer_sound_is_playing(struct wer_sound *sound);

// Whether the sound is wanted, and there is any to mix.
bool wer_mix_is_on(struct wer_engine *engine);

// The sound of one frame of the clip, valid until the next tick. Frames are taken in order, each once the
// engine has reached its end.
struct wer_samples wer_mix_take(struct wer_engine *engine, int64_t frame);

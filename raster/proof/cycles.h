// Finds how fast a pass's shader goes round as its time moves on, by running it at a few moments and watching
// what it takes the sine, the fraction or a repeating texture of. This is an estimate, not a proof.
#pragma once

#include "core/engine/frame.h"
#include "core/engine/rhythm.h"

// Adds to `rhythm`. The arena is only for scratch.
void wer_find_cycles(struct wer_arena *arena, const struct wer_frame *frame, const struct wer_pass *pass,
                     struct wer_rhythm *rhythm);

// How emitters, turbulence and vortices answer to sound.
#pragma once

#include "core/particles/design.h"

enum { WER_PARTICLE_BANDS = 16 };

// Sets an element's loudness from the bands of the left and right side.
void wer_element_hear(struct wer_element *element, const float bands[2][WER_PARTICLE_BANDS]);

void wer_designs_hear(const wer_designs *designs, const float bands[2][WER_PARTICLE_BANDS]);

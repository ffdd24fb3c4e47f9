// Brings a new system to the state that it would be in had it always run.
#pragma once

#include "core/particles/system.h"

// Continuous emitters run for a whole lifetime before time 0, and their children's too. Bursts and timed
// emitters start when the file says: `starttime` before time 0.
void wer_warm_up(struct wer_simulation *simulation, struct wer_particles *system);

// How long the effects of one of its births last, in its own seconds.
double wer_span_of_birth(const struct wer_design *design);

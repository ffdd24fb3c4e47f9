// When emitters spawn and how many, how new particles start, and the trails that they keep.
#pragma once

#include "core/particles/system.h"

void wer_emit(struct wer_step_context *context, struct wer_particle_step step);

bool wer_emitters_finished(const struct wer_particles *system);

// It has a rate, and no delay, end or period.
bool wer_emitter_is_continuous(const struct wer_element *emitter);

// Roughly how many particles one system of the design keeps alive.
float wer_expected_count(const struct wer_design *design);

// For a design with a rope trail: puts the whole history of the particles from `first` on at their position.
void wer_reset_trails(struct wer_particles *system, int first);
void wer_advance_trails(struct wer_particles *system, float dt);

// Whether its emitters may be held back by its capacity.
bool wer_can_fill_up(const struct wer_design *design);

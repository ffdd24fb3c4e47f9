// Moves a target's picture between GL and the painter's memory. On a software device that is only a copy.
#pragma once

#include "raster/gl/storage.h"

// Each does nothing if the picture is there already.
bool wer_bring_to_memory(const struct wer_gl *gl, struct wer_target *target, struct wer_error *err);
void wer_bring_to_gl(const struct wer_gl *gl, struct wer_target *target);

// The elements that can read or write any of a particle's values. Each serves as an initializer and as an
// operator.
#pragma once

#include "core/particles/system.h"

void wer_remap(const struct wer_element *element, const struct wer_step_context *step, int first);
void wer_inherit(const struct wer_element *element, const struct wer_step_context *step, int first);

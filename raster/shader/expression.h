// The integer expressions of #if, by Wallpaper Engine's forgiving rules: an undefined name is 0, fractions
// are cut off, division by 0 gives 0, and junk at the end is ignored.
#pragma once

#include "core/base/table.h"

// `macros` maps each defined name to its text.
int32_t wer_evaluate(const char *expression, const struct wer_table *macros);

// The length of the identifier that `text` starts with, or 0.
size_t wer_identifier_length(const char *text);

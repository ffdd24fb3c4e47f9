// A mirror has other layers drawn a second time, and those passes are signed as theirs. So when it comes or
// goes, their signatures change through no fault of their own.
#pragma once

#include "golden/signature.h"

// Of each layer that this has happened to, leaves only one drawing and no sketches, so that it is judged by
// its settings. Fails only for lack of memory.
bool wer_discount_mirrors(struct wer_arena *arena, wer_signatures *was, wer_signatures *is);

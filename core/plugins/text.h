// Text layers.
#pragma once

#include "core/plugins/drawable.h"

// The width, the height and the centre of a text layer's lines as they are now. Without a font it leaves
// `box`.
void wer_text_extent(struct wer_engine *engine, const struct wer_node *node, void *state, float box[4]);

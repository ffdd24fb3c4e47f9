// Text layers.
#pragma once

#include "core/plugins/drawable.h"

// The size of a text layer's lines as they are now, or zeros if it has no font.
void wer_text_extent(struct wer_engine *engine, const struct wer_node *node, void *state, float size[2]);

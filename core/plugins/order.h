// The two settings that change the order in which layers are drawn.
#pragma once

#include "core/plugins/layer.h"

// Reorders a list of siblings by `customsortorder` and `transparentsorting`, and returns its new head.
struct wer_layer *wer_sort_layers(struct wer_engine *engine, const struct wer_camera *camera,
                                  struct wer_layer *first);

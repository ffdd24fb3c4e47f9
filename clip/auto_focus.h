// Finds what a crop should keep, where the middle of the canvas would miss the subject.
#pragma once

#include "werender/render.h"

// Moves the focus of `opts` to where the picture has far more detail than in its middle, if there is such a
// place. `opts` have their size and length settled. A scene that states its own alignment is left to that.
bool wer_choose_focus(struct wer_scene *scene, struct wer_render_opts *opts, struct wer_error *err);

// Fog, smoke and glow are small textures magnified many times and piled deep. Sprites like that are drawn
// together on a smaller picture, which is then enlarged over the scene once.
#pragma once

#include "raster/plan/step.h"

// The greatest alpha, from 0 to 1, along the edges of a texture's frames. `image` is its first page.
float wer_find_rim(const struct wer_texture *texture, const struct wer_image *image);

// Sets the `magnification` of a step that draws a mesh and, if it can be reduced, its `reduction`, `reach`
// and `cost`.
void wer_judge_haze(struct wer_step *step, mat4s to_clip);

// This rounds differently, so it depends on nothing but the frame.
bool wer_graph_reduce_haze(struct wer_graph *graph);

// The bytes that a pass's shader is given: its constants, the layer's and the frame's values, and the
// built-in matrices and texture sizes. Sizes are always the authored ones, so a blur keeps its width
// whatever size its buffers really have.
#pragma once

#include "raster/plan/footprint.h"
#include "raster/shader/program.h"

// Rows of four floats: the vertex stage's block, and then the fragment stage's. Unused rows stay zero.
// Marks the rows that may differ in another frame, and returns whether there are any.
bool wer_fill_uniforms(const struct wer_frame *frame, const struct wer_pass *pass,
                       const struct wer_footprint *footprint, float (*rows)[4], bool *varying_rows);

// The routine that gives a step's pixels.
#pragma once

#include "raster/cpu/pixels.h"
#include "raster/cpu/shapes.h"
#include "raster/cpu/trim.h"

// Its results: the texels, of which bytes need only the first, and then whether a pixel is kept.
enum { WER_KEPT = 2 };

// For one shape, its inputs are each pixel's column and row. For many they are the ports: a value by pixel,
// or by shape one of the three parts of its plane.
enum { WER_PLANE_PARTS = 3 };

struct wer_fragment {
    struct wer_routine routine;
    bool discards;

    // If it draws nothing where slot 0 is clear: the ports that are the coordinates of each sample there.
    int trimmed_samples, trimmed_ports[WER_MOST_TRIMMED_SAMPLES][2];
};

static inline bool wer_is_one_shape(const struct wer_shapes *shapes)
{
    return shapes->list.count == 1 && !shapes->in_perspective;
}

// A colour as a texel of bytes, or as one pair of halves.
int wer_pack_colour(struct wer_code *code, const int colour[4], bool halves, int pair);

// The step's inputs must be in memory. False if only GL can draw it, or if the arena has failed.
bool wer_compile_fragment(struct wer_cpu_compiler *compiler, struct wer_arena *arena,
                          const struct wer_step *step, const struct wer_shapes *shapes,
                          struct wer_fragment *fragment);

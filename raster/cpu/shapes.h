// Primitive assembly for flat drawing, where nothing needs depth or clipping: a task's vertices are gathered
// into triangles or parallelograms, whose planes the fragment stage can be specialised for.
#pragma once

#include "raster/cpu/vertices.h"

struct wer_shape {
    int rect[4];         // the pixels that it may cover: left, top, right, bottom
    int vertices[3];     // a parallelogram's fourth lies opposite the first
    float corners[4][2]; // in pixels, clockwise; a triangle's last two are the same
};

struct wer_shapes {
    WER_LIST(struct wer_shape) list;
    bool in_perspective; // within some shape
    bool parallelograms;

    // What the vertex stage gives. The position is in pixels, then the depth, and then 1 over w.
    struct wer_port ports[WER_PORTS];
    enum wer_rate rates[WER_PORTS]; // by row: it is even across each shape
};

// NULL if the task must be drawn as a mesh, or if the arena has failed. Its sources need not have been drawn.
const struct wer_shapes *wer_find_shapes(struct wer_cpu_compiler *compiler, struct wer_arena *arena,
                                         const struct wer_task *task);

// NULL if there is no memory.
const struct wer_coverage *wer_coverage_of(struct wer_arena *arena, const struct wer_shapes *shapes);

// One rectangle, and no ports.
const struct wer_shapes *wer_shapes_filling(struct wer_arena *arena, const int size[2]);

// A port across a shape, from the centre of the pixel at `origin`. In perspective it is divided by w.
struct wer_plane wer_shape_plane(const struct wer_shapes *shapes, const struct wer_shape *shape, int port,
                                 const int origin[2]);

// Whether a texture's coordinate, given from the centre of the pixel at `origin`, lies from 0 to 1 all over a
// shape.
bool wer_stays_in_texture(const struct wer_shape *shape, struct wer_plane coordinate, const int origin[2]);

// A shape's sides, for finding what it covers of each row. Each side's x is start + slope * y.
struct wer_outline {
    double start[2][2], slope[2][2]; // two on the left, and two on the right
    int left, right;
};

struct wer_outline wer_shape_outline(const struct wer_shape *shape);

// A pixel is covered if its centre is inside, or on a left or top edge. `span` may be empty or reversed.
static inline void wer_outline_span(const struct wer_outline *o, int row, int span[2])
{
    double y = row + 0.5;
    const double edges[2] = {
        WER_MAX(o->start[0][0] + o->slope[0][0] * y, o->start[0][1] + o->slope[0][1] * y),
        WER_MIN(o->start[1][0] + o->slope[1][0] * y, o->start[1][1] + o->slope[1][1] * y)
    };
    for (int side = 0; side < 2; side++) // rounds up
        span[side] = o->right - (int)(o->right - WER_CLAMP(edges[side] - 0.5, o->left, o->right));
}

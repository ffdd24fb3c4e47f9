#include "raster/plan/footprint.h"

#include <math.h>

#define SLACK (1.0 / 256) // of a pixel: what a rasteriser cannot tell apart
#define OVERSAMPLING 2

// In an octave. The width of the filter takes finer steps than the size, or they would show during a zoom.
enum { SIZE_STEPS = 8, FILTER_STEPS = 24 };

#define FAR_OFF 1e7 // pixels

static const struct wer_span authored_span = { .cells = WER_MAX_SIDE, .to = 1 };

// The corners in the order of a pass's, in pixels from the top left.
struct outline {
    double corners[4][2];
    bool in_front; // of the camera, so that the corners mean something
    bool in_depth; // not clipped by the near or far plane
};

int wer_surface_side(const struct wer_surface *surface, const struct wer_footprint *footprints, int axis)
{
    return surface->placement == WER_NONE ? surface->size[axis]
                                          : WER_MIN(surface->size[axis] * WER_MAX(surface->detail, 1),
                                                    footprints[surface->placement].spans[axis].cells);
}

static struct outline project(const struct wer_placement *placement, const int surface[2])
{
    struct outline outline = { .in_front = true, .in_depth = true };
    mat4s matrix = glms_mat4_mul(placement->view_projection, placement->model);
    for (int corner = 0; corner < 4; corner++) {
        double x = placement->size[0] * (corner < 2 ? -0.5 : 0.5),
               y = placement->size[1] * (corner % 2 ? -0.5 : 0.5), clip[4];
        for (int i = 0; i < 4; i++)
            clip[i] = matrix.raw[0][i] * x + matrix.raw[1][i] * y + matrix.raw[3][i];
        double *pixel = outline.corners[corner];
        pixel[0] = (1 + clip[0] / clip[3]) * surface[0] / 2;
        pixel[1] = (1 - clip[1] / clip[3]) * surface[1] / 2;
        outline.in_front &= clip[3] > 0 && fabs(pixel[0]) < FAR_OFF && fabs(pixel[1]) < FAR_OFF;
        outline.in_depth &= fabs(clip[2]) < clip[3];
    }
    return outline;
}

static bool is_square_to_screen(const struct outline *o)
{
    return fabs(o->corners[0][0] - o->corners[1][0]) < SLACK &&
           fabs(o->corners[2][0] - o->corners[3][0]) < SLACK &&
           fabs(o->corners[0][1] - o->corners[2][1]) < SLACK &&
           fabs(o->corners[1][1] - o->corners[3][1]) < SLACK;
}

static double distance(const struct outline *o, int a, int b)
{
    return hypot(o->corners[a][0] - o->corners[b][0], o->corners[a][1] - o->corners[b][1]);
}

// The density is rounded, so that a layer whose size drifts does not need new buffers in every frame.
static struct wer_span loose_span(const struct outline *outline, int axis, int resolution)
{
    double length = axis ? fmax(distance(outline, 0, 1), distance(outline, 2, 3))
                         : fmax(distance(outline, 0, 2), distance(outline, 1, 3));
    // Never just two cells a pixel: all pixels would share one phase, and the whole layer would blink softer
    // or sharper.
    double octaves = log2(resolution / fmax(length, 1)),
           sized = resolution / exp2(floor(SIZE_STEPS * octaves - 0.1) / SIZE_STEPS);
    return (struct wer_span){ .cells = (int)fmin(round(sized * OVERSAMPLING), WER_MAX_SIDE),
                              .pixels =
                                  (float)(resolution / exp2(round(FILTER_STEPS * octaves) / FILTER_STEPS)),
                              .to = 1 };
}

// A pixel is covered when its centre is, so an edge might as well be at the nearest pixel boundary.
static double nearest_boundary(double edge)
{
    return ceil(edge - 0.5 - SLACK / 2);
}

static void make_exact(struct wer_footprint *footprint, const struct outline *outline, int axis,
                       int resolution, int side)
{
    double start = outline->corners[0][axis], end = outline->corners[3][axis];
    double first = nearest_boundary(start), last = nearest_boundary(end);
    if (first == last || fabs(last - first) > WER_MIN(resolution, WER_MAX_SIDE) ||
        fabs(end - start) > resolution + SLACK)
        return;
    footprint->spans[axis] = (struct wer_span){
        .exact = true,
        .cells = (int)fabs(last - first),
        .pixels = (float)fabs(last - first),
        .from = fabs(first - start) < SLACK ? 0 : (float)((first - start) / (end - start)),
        .to = fabs(last - end) < SLACK ? 1 : (float)((last - start) / (end - start)),
    };
    // The same stretch and shift, in clip space, where y runs up.
    double stretch = (last - first) / (end - start),
           shift = 2 * (first - stretch * start) / side + stretch - 1;
    for (int column = 0; column < 4; column++) {
        float *entries = footprint->view_projection.raw[column];
        entries[axis] = (float)(entries[axis] * stretch + entries[3] * (axis ? -shift : shift));
    }
}

static struct wer_footprint measure(const struct wer_placement *placement, const int surface[2],
                                    bool keep_size)
{
    struct wer_footprint footprint = { { authored_span, authored_span },
                                       placement->view_projection,
                                       .area = 1 };
    struct outline outline = project(placement, surface);
    if (!outline.in_front)
        return footprint;
    bool square = footprint.square = is_square_to_screen(&outline);
    footprint.covers = square && outline.in_depth;
    for (int axis = 0; axis < 2; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (int corner = 0; corner < 4; corner++) {
            low = fmin(low, outline.corners[corner][axis]);
            high = fmax(high, outline.corners[corner][axis]);
        }
        footprint.covers &= low < 0.25 && high > surface[axis] - 0.25;
        footprint.area *= (float)(fmax(fmin(high, surface[axis]) - fmax(low, 0), 0) / surface[axis]);
        if (keep_size)
            continue;
        footprint.spans[axis] = loose_span(&outline, axis, placement->resolution[axis]);
        if (square && !placement->moves)
            make_exact(&footprint, &outline, axis, placement->resolution[axis], surface[axis]);
    }
    return footprint;
}

// A host's placement comes before its children's, so the surface that each lands on is already sized.
static void measure_all(const struct wer_frame *frame, const bool *keep_size,
                        struct wer_footprint *footprints)
{
    for (int i = 0; i < frame->placements.count; i++) {
        const struct wer_placement *placement = &frame->placements.items[i];
        const struct wer_surface *surface = &frame->surfaces.items[placement->surface];
        const int size[2] = { wer_surface_side(surface, footprints, 0),
                              wer_surface_side(surface, footprints, 1) };
        footprints[i] = measure(placement, size, keep_size[i]);
    }
}

// A layer that another uses as a texture must have enough pixels for that one's place too.
static bool mark_undersized_sources(const struct wer_frame *frame, const struct wer_footprint *footprints,
                                    bool *keep_size)
{
    bool any = false;
    for (int i = 0; i < frame->passes.count; i++) {
        const struct wer_pass *pass = &frame->passes.items[i];
        for (int slot = 0; slot < WER_SLOTS; slot++) {
            int index = pass->inputs[slot].surface;
            int source = index == WER_NONE ? WER_NONE : frame->surfaces.items[index].placement;
            if (source == WER_NONE || source == pass->placement)
                continue;
            bool undersized = pass->placement == WER_NONE && frame->surfaces.items[pass->target].history &&
                              frame->surfaces.items[pass->target].placement == WER_NONE;
            if (pass->placement != WER_NONE && frame->placements.items[pass->placement].surface != index)
                for (int axis = 0; axis < 2; axis++)
                    undersized |=
                        footprints[source].spans[axis].cells < footprints[pass->placement].spans[axis].cells;
            keep_size[source] |= undersized;
            any |= undersized;
        }
    }
    return any;
}

struct wer_footprint *wer_find_footprints(struct wer_arena *arena, const struct wer_frame *frame,
                                          bool authored)
{
    struct wer_footprint *footprints = WER_NEW(arena, struct wer_footprint, frame->placements.count);
    bool *keep_size = WER_NEW(arena, bool, frame->placements.count);
    if (!footprints || !keep_size)
        return NULL;
    for (int i = 0; i < frame->placements.count; i++)
        keep_size[i] = authored;
    measure_all(frame, keep_size, footprints);
    if (mark_undersized_sources(frame, footprints, keep_size))
        measure_all(frame, keep_size, footprints);
    return footprints;
}

struct wer_resample_axis wer_span_reduction(const struct wer_span *span, int across, int limit)
{
    struct wer_resample_axis axis = { .size = limit, .limit = limit, .to = (float)limit, .filter = 1 };
    if (span->pixels == 0 || (span->exact && across < span->cells))
        return axis;
    if (span->exact && across == limit) {
        axis.size = span->cells;
        axis.from = span->from * (float)limit;
        axis.to = span->to * (float)limit;
        axis.filter = (axis.to - axis.from) / (float)axis.size;
        return axis;
    }
    // Averaging over a whole pixel's area removes what would shimmer. The boost makes up for the bilinear
    // sampling that follows: 1/12 cancels its variance, and the rest, which was fitted on pictures with
    // detail in every octave, is for the coarseness of the source's own pixels.
    double density = across / (double)span->pixels;
    axis.size = (int)fmax(
        round(limit / fmax(span->exact ? density / OVERSAMPLING : (double)across / span->cells, 1)), 1);
    axis.filter = (float)fmax(density, 1);
    double step = (double)limit / axis.size;
    axis.boost = (float)((1.0 / 12 + 0.27 / (step * step)) * fmin(axis.filter - 1, 1));
    return axis;
}

#include "raster/cpu/shapes.h"

#include <string.h>

#define DO(...) WER_DO(code, __VA_ARGS__)
#define FAR_OFF 1e7f // pixels

enum { X = WER_POSITION_PORT, Y, DEPTH, INVERSE_W };

struct assembly {
    struct wer_arena *arena;
    const struct wer_task *task;
    const struct wer_mesh *mesh;
    struct wer_shapes *shapes;
    int vertex_count;
};

static void project(struct wer_code *code, const int size[2], int *position)
{
    int inverse_w = DO(DIVIDE, WER_ONE, position[3]);
    for (int axis = 0; axis < 3; axis++) {
        int half = wer_code_constant(code, axis < 2 ? (float)size[axis] / 2 : 0.5f);
        position[axis] = DO(MULTIPLY_ADD, DO(MULTIPLY, position[axis], inverse_w), half, half);
    }
    position[3] = inverse_w;
}

static bool shade_vertices(struct wer_cpu_compiler *compiler, const struct assembly *a)
{
    struct wer_code *code = &compiler->code;
    int outputs[WER_PORTS];
    if (!wer_compile_vertices(compiler, a->arena, a->task, a->mesh, NULL, outputs))
        return false;
    project(code, a->task->recipe.size, outputs + WER_POSITION_PORT);
    bool has_area = !wer_code_is_constant(code, outputs[X]) && !wer_code_is_constant(code, outputs[Y]);
    if (code->refused || !has_area)
        return false;
    return wer_shade_vertices(compiler, a->arena, a->mesh, outputs, a->shapes->ports);
}

// Sets the port's rate, and returns whether it changes evenly across each quad.
WER_VECTORISED static bool classify(const struct assembly *a, int index)
{
    struct wer_port *port = &a->shapes->ports[index];
    const float *values = port->values;
    int differs = 0, slopes = a->mesh->indices != NULL, bends = slopes;
    for (int i = 0; values && i < a->vertex_count; i++)
        differs |= values[i] != values[0];
    for (int i = 0; differs && !a->mesh->indices && i < a->vertex_count; i += 4) {
        const float *v = values + i;
        slopes |= (v[0] != v[1]) | (v[0] != v[2]) | (v[0] != v[3]);
        bends |= fabsf(v[0] + v[3] - v[1] - v[2]) >
                 2e-6f * (fabsf(v[0]) + fabsf(v[1]) + fabsf(v[2]) + fabsf(v[3])) + (index >= X ? 1e-3f : 0);
    }
    a->shapes->rates[index] = !differs ? WER_CONSTANT : slopes ? WER_BY_PIXEL : WER_BY_ROW;
    port->constant = values ? values[0] : port->constant;
    return !bends;
}

// The sum leaves no bits below the point.
static float snapped(float pixels)
{
    return (float)(((double)pixels * WER_SUBPIXELS + 0x1.8p52 - 0x1.8p52) / WER_SUBPIXELS);
}

static int first_centre_from(float edge, int side)
{
    return side - (int)(side - WER_CLAMP(edge - 0.5, 0, side));
}

// `ring` goes round the shape. Returns false if it would have to be clipped.
static bool add_shape(const struct assembly *a, const int ring[4])
{
    const struct wer_recipe *recipe = &a->task->recipe;
    struct wer_shape shape = { .vertices = { ring[0], ring[1], ring[3] } };
    float(*corners)[2] = shape.corners;
    int too_near = 0, too_far = 0, wild = 0;
    for (int i = 0; i < 4; i++) {
        float x = corners[i][0] = snapped(a->shapes->ports[X].values[ring[i]]),
              y = corners[i][1] = snapped(a->shapes->ports[Y].values[ring[i]]);
        float depth = wer_port_value(&a->shapes->ports[DEPTH], ring[i]);
        bool behind = wer_port_value(&a->shapes->ports[INVERSE_W], ring[i]) <= 0;
        if (isnan(x + y))
            return true;
        too_near += behind || depth < 0;
        too_far += !behind && depth > 1;
        wild += fabsf(x) + fabsf(y) > FAR_OFF;
    }
    if (too_near || too_far || wild)
        return too_near == 4 || too_far == 4;
    double area = ((double)corners[1][0] - corners[0][0]) * ((double)corners[3][1] - corners[0][1]) -
                  ((double)corners[3][0] - corners[0][0]) * ((double)corners[1][1] - corners[0][1]);
    if (area == 0 || (recipe->cull && (area > 0) != recipe->mirrored))
        return true;
    for (int axis = 0; axis < 2; axis++) {
        float second = corners[1][axis], third = corners[2][axis], last = corners[3][axis];
        corners[1][axis] = area > 0 ? second : last;
        corners[3][axis] = area > 0 ? last : second;
        shape.rect[axis] = first_centre_from(WER_MIN(WER_MIN(corners[0][axis], second), WER_MIN(third, last)),
                                             recipe->size[axis]);
        shape.rect[2 + axis] = first_centre_from(
            WER_MAX(WER_MAX(corners[0][axis], second), WER_MAX(third, last)), recipe->size[axis]);
    }
    if (shape.rect[0] < shape.rect[2] && shape.rect[1] < shape.rect[3])
        a->shapes->list.items[a->shapes->list.count++] = shape;
    return true;
}

static bool assemble(const struct assembly *a)
{
    bool even = true, ok = true;
    for (int port = 0; port < WER_PORTS; port++)
        even &= classify(a, port);
    a->shapes->in_perspective = a->shapes->rates[INVERSE_W] == WER_BY_PIXEL;
    even = a->shapes->parallelograms = even && !a->shapes->in_perspective && !a->mesh->indices;
    const uint32_t *indices = a->mesh->indices;
    if (!(a->shapes->list.items =
              WER_NEW(a->arena, struct wer_shape,
                      indices ? a->mesh->index_count / 3 : a->mesh->quads * (even ? 1 : 2))))
        return false;
    for (int i = 0; ok && indices && i + 2 < a->mesh->index_count; i += 3)
        ok = add_shape(
            a, (int[]){ (int)indices[i], (int)indices[i + 1], (int)indices[i + 2], (int)indices[i + 2] });
    for (int i = 0; ok && !indices && i < a->vertex_count; i += 4)
        ok = even ? add_shape(a, (int[]){ i, i + 1, i + 3, i + 2 })
                  : add_shape(a, (int[]){ i, i + 1, i + 2, i + 2 }) &&
                        add_shape(a, (int[]){ i + 2, i + 1, i + 3, i + 3 });
    return ok;
}

const struct wer_shapes *wer_find_shapes(struct wer_cpu_compiler *compiler, struct wer_arena *arena,
                                         const struct wer_task *task)
{
    const struct wer_mesh quad = wer_quad_of(&task->recipe), *mesh = task->mesh ? task->mesh : &quad;
    const struct assembly a = { arena, task, mesh, WER_NEW(arena, struct wer_shapes, 1),
                                wer_vertex_count(mesh) };
    return a.shapes && a.vertex_count > 0 && !mesh->wireframe && shade_vertices(compiler, &a) && assemble(&a)
               ? a.shapes
               : NULL;
}

const struct wer_shapes *wer_shapes_filling(struct wer_arena *arena, const int size[2])
{
    float width = (float)size[0], height = (float)size[1];
    const struct wer_shape whole = {
        { 0, 0, size[0], size[1] }, .corners = { { 0, 0 }, { width, 0 }, { width, height }, { 0, height } }
    };
    struct wer_shapes *shapes = WER_NEW(arena, struct wer_shapes, 1);
    return shapes && WER_APPEND(arena, &shapes->list, whole) ? shapes : NULL;
}

// The plane that has these values at the shape's vertices.
static struct wer_plane plane_through(const struct wer_shapes *shapes, const struct wer_shape *shape,
                                      const double values[3], const int origin[2])
{
    double x[3], y[3], v[3];
    for (int i = 0; i < 3; i++) {
        x[i] = shapes->ports[X].values[shape->vertices[i]] - (i ? x[0] : 0);
        y[i] = shapes->ports[Y].values[shape->vertices[i]] - (i ? y[0] : 0);
        v[i] = values[i] - (i ? v[0] : 0);
    }
    double scale = 1 / (x[1] * y[2] - x[2] * y[1]);
    double across = (v[1] * y[2] - v[2] * y[1]) * scale, down = (v[2] * x[1] - v[1] * x[2]) * scale;
    return (struct wer_plane){ (float)(v[0] + across * (origin[0] + 0.5 - x[0]) +
                                       down * (origin[1] + 0.5 - y[0])),
                               { (float)across, (float)down } };
}

struct wer_plane wer_shape_plane(const struct wer_shapes *shapes, const struct wer_shape *shape, int port,
                                 const int origin[2])
{
    const int *at = shape->vertices;
    if (shapes->rates[port] != WER_BY_PIXEL)
        return (struct wer_plane){ .value = wer_port_value(&shapes->ports[port], at[0]) };
    double values[3];
    for (int i = 0; i < 3; i++)
        values[i] = shapes->ports[port].values[at[i]] *
                    (shapes->in_perspective && port < X ? shapes->ports[INVERSE_W].values[at[i]] : 1.0);
    return plane_through(shapes, shape, values, origin);
}

bool wer_stays_in_texture(const struct wer_shape *shape, struct wer_plane coordinate, const int origin[2])
{
    // Corners have been snapped, which moves them by a little of a pixel.
    const float slack = (fabsf(coordinate.slopes[0]) + fabsf(coordinate.slopes[1])) / WER_SUBPIXELS + 1e-4f;
    for (int i = 0; i < 4; i++) {
        float value = coordinate.value;
        for (int axis = 0; axis < 2; axis++)
            value += coordinate.slopes[axis] * (shape->corners[i][axis] - ((float)origin[axis] + 0.5f));
        if (!(value >= -slack && value <= 1 + slack))
            return false;
    }
    return true;
}

const struct wer_coverage *wer_coverage_of(struct wer_arena *arena, const struct wer_shapes *shapes)
{
    struct wer_coverage *coverage = WER_NEW(arena, struct wer_coverage, 1);
    int(*rects)[4] = wer_arena_alloc(arena, shapes->list.count, sizeof(*rects));
    if (!coverage || !rects)
        return NULL;
    *coverage = (struct wer_coverage){ .rects = rects,
                                       .count = shapes->list.count,
                                       .is_parallelogram = shapes->parallelograms && shapes->list.count == 1,
                                       .prepared = shapes };
    for (int i = 0; i < shapes->list.count; i++)
        memcpy(rects[i], shapes->list.items[i].rect, sizeof(rects[i]));
    for (int axis = 0; coverage->is_parallelogram && axis < 2; axis++) {
        const double ends[3] = { 0, axis == 1, axis == 0 };
        const struct wer_plane plane = plane_through(shapes, shapes->list.items, ends, (const int[]){ 0, 0 });
        coverage->along[axis].value = plane.value;
        memcpy(coverage->along[axis].slopes, plane.slopes, sizeof(plane.slopes));
    }
    return coverage;
}

struct wer_outline wer_shape_outline(const struct wer_shape *shape)
{
    struct wer_outline outline = { .start = { { -INFINITY, -INFINITY }, { INFINITY, INFINITY } },
                                   .left = shape->rect[0],
                                   .right = shape->rect[2] };
    int found[2] = { 0 };
    for (int i = 0; i < 4; i++) {
        const float *from = shape->corners[i], *to = shape->corners[(i + 1) % 4];
        int side = to[1] > from[1];
        if (from[1] == to[1] || found[side] == 2)
            continue;
        const float *upper = side ? from : to; // so that the shape beyond this edge finds the very same
        double slope = ((double)to[0] - from[0]) / ((double)to[1] - from[1]);
        outline.slope[side][found[side]] = slope;
        outline.start[side][found[side]++] = upper[0] - slope * upper[1];
    }
    return outline;
}

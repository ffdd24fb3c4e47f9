// Surfaces of revolution. Each point of the profile becomes a ring of vertices, and a cap is one more band.
#include "core/mesh/geometry.h"

#define ON_AXIS 1e-6 // of the profile's length: what rounding leaves of a radius of 0

struct lathe {
    const struct wer_lathe_opts *opts;
    struct wer_geometry *geometry;
    mat4s upright; // turns y onto the axis
    double length; // of the profile
    bool falls;    // the profile runs downwards on its outer side
    double from, sweep;
};

struct ring {
    size_t first; // vertex
    float radius, height;
};

struct wer_lathe_opts wer_lathe_defaults(void)
{
    return (struct wer_lathe_opts){ .scale = 1,
                                    .axis = { 0, 1, 0 },
                                    .end_angle = 360,
                                    .divisions = 8,
                                    .caps = { true, true },
                                    .crease_angle = 60 };
}

static bool check(const struct wer_lathe_opts *opts, struct wer_error *err)
{
    if (!opts->profile || opts->point_count < 2)
        return wer_fail(err, WER_E_USAGE, "a lathe needs at least two points in its profile, not %zu",
                        opts->profile ? opts->point_count : 0);
    if (opts->divisions < 1)
        return wer_fail(err, WER_E_USAGE, "a lathe needs at least one division, not %d", opts->divisions);
    if (!isnormal(glms_vec3_norm(wer_vec3(opts->axis))))
        return wer_fail(err, WER_E_USAGE, "a lathe's axis needs a direction");
    if (!isnormal(opts->scale) || opts->scale < 0)
        return wer_fail(err, WER_E_USAGE, "a lathe's scale must be above 0, not %g", opts->scale);
    if (!isnormal(opts->end_angle - opts->start_angle))
        return wer_fail(err, WER_E_USAGE, "a lathe's start and end angles must differ");
    return true;
}

static double distance_to_next(const struct wer_lathe_opts *opts, size_t point)
{
    return glm_vec2_distance((float *)opts->profile[point], (float *)opts->profile[point + 1]);
}

static bool measure(struct lathe *lathe, struct wer_error *err)
{
    const struct wer_lathe_opts *opts = lathe->opts;
    double area = 0;
    for (size_t i = 0; i + 1 < opts->point_count; i++) {
        lathe->length += distance_to_next(opts, i);
        area += (double)(opts->profile[i][0] + opts->profile[i + 1][0]) *
                (opts->profile[i + 1][1] - opts->profile[i][1]);
    }
    if (!isnormal(lathe->length))
        return wer_fail(err, WER_E_USAGE, "a lathe needs at least two different points in its profile");
    for (size_t i = 0; i < opts->point_count; i++)
        if (opts->profile[i][0] < -ON_AXIS * lathe->length)
            return wer_fail(err, WER_E_USAGE, "point %zu of a lathe's profile has a radius below 0", i);
    // A flat profile faces along the axis.
    lathe->falls = area != 0 ? area < 0 : opts->profile[0][0] < opts->profile[opts->point_count - 1][0];
    lathe->from = fminf(opts->start_angle, opts->end_angle);
    lathe->sweep = fminf(fabsf(opts->end_angle - opts->start_angle), 360);
    vec3s y = { { 0, 1, 0 } }, axis = glms_vec3_normalize(wer_vec3(opts->axis)),
          pivot = glms_vec3_cross(y, axis);
    if (glms_vec3_norm2(pivot) > 0)
        lathe->upright = glms_rotate_make(atan2f(glms_vec3_norm(pivot), axis.y), pivot);
    else
        lathe->upright = glms_scale_make((vec3s){ { 1, axis.y, axis.y } });
    return true;
}

// A full turn's last vertex repeats its first exactly, so that the seam is watertight. A cap's texture lies
// flat on it, at `spread` from its middle; the side's is wrapped round, and `v` is its row.
static struct ring add_ring(const struct lathe *lathe, float radius, float height, bool cap,
                            float v_or_spread)
{
    struct wer_geometry *geometry = lathe->geometry;
    struct ring ring = { geometry->vertex_count, radius > ON_AXIS * lathe->length ? radius : 0, height };
    int divisions = lathe->opts->divisions;
    for (int i = 0; i <= divisions; i++) {
        double angle =
            (lathe->from + lathe->sweep * (lathe->sweep == 360 ? i % divisions : i) / divisions) * M_PI / 180;
        float x = (float)sin(angle), z = (float)cos(angle);
        vec3s p = glms_mat4_mulv3(lathe->upright, (vec3s){ { ring.radius * x, height, ring.radius * z } }, 0);
        struct wer_mesh_vertex *vertex = &geometry->vertices[geometry->vertex_count++];
        glm_vec3_scale(p.raw, lathe->opts->scale, vertex->position);
        vertex->uv[0] = cap ? 0.5f + v_or_spread * x : (float)i / (float)divisions;
        vertex->uv[1] = cap ? 0.5f + v_or_spread * z : v_or_spread;
    }
    return ring;
}

static void add_band(const struct lathe *lathe, struct ring earlier, struct ring later)
{
    struct ring low = lathe->falls ? later : earlier, high = lathe->falls ? earlier : later;
    if (low.radius == high.radius && low.height == high.height)
        return;
    for (int i = 0; i < lathe->opts->divisions; i++) {
        if (low.radius > 0)
            wer_add_triangle(lathe->geometry, low.first + i, low.first + i + 1, high.first + i);
        if (high.radius > 0)
            wer_add_triangle(lathe->geometry, high.first + i, low.first + i + 1, high.first + i + 1);
    }
}

static void add_cap(const struct lathe *lathe, const float point[2], bool last)
{
    if (point[0] <= ON_AXIS * lathe->length)
        return;
    struct ring middle = add_ring(lathe, 0, point[1], true, 0),
                rim = add_ring(lathe, point[0], point[1], true, 0.5f);
    add_band(lathe, last ? rim : middle, last ? middle : rim);
}

bool wer_sweep_profile(const struct wer_lathe_opts *opts, struct wer_geometry *geometry,
                       struct wer_error *err)
{
    struct lathe lathe = { .opts = opts, .geometry = geometry };
    *geometry = (struct wer_geometry){ 0 };
    double points = (double)opts->point_count;
    if (!check(opts, err) || !measure(&lathe, err) ||
        !wer_geometry_reserve(geometry, (points + 4) * (opts->divisions + 1.0), 2 * points * opts->divisions,
                              err))
        return false;
    struct ring previous = { 0 };
    double travelled = 0;
    for (size_t i = 0; i < opts->point_count; i++) {
        travelled += i > 0 ? distance_to_next(opts, i - 1) : 0;
        float along = (float)(travelled / lathe.length);
        struct ring ring = add_ring(&lathe, opts->profile[i][0], opts->profile[i][1], false,
                                    lathe.falls ? along : 1 - along);
        if (i > 0)
            add_band(&lathe, previous, ring);
        previous = ring;
    }
    // A profile that ends level with its start is a ring or a disc, and its caps would only cover each other.
    const float *ends[2] = { opts->profile[0], opts->profile[opts->point_count - 1] };
    for (int last = 0; last < 2 && ends[0][1] != ends[1][1]; last++)
        if (opts->caps[last])
            add_cap(&lathe, ends[last], last);
    return true;
}

bool wer_geometry_lathe(const struct wer_lathe_opts *opts, struct wer_geometry *geometry,
                        struct wer_error *err)
{
    if (wer_sweep_profile(opts, geometry, err) &&
        wer_geometry_make_normals(geometry, opts->crease_angle, err))
        return true;
    wer_geometry_free(geometry);
    return false;
}

// The plane, the cube and the sphere.
#include "core/mesh/geometry.h"

#include <stdlib.h>

// A grid of squares about `centre`. Seen from its front, `right` and `up` are its whole sides.
static void add_face(struct wer_geometry *geometry, vec3s centre, vec3s right, vec3s up, vec3s normal,
                     int divisions)
{
    size_t first = geometry->vertex_count, row = (size_t)divisions + 1;
    for (int y = 0; y <= divisions; y++) {
        for (int x = 0; x <= divisions; x++) {
            float u = (float)x / (float)divisions, v = (float)y / (float)divisions;
            vec3s p = glms_vec3_muladds(up, 0.5f - v, glms_vec3_muladds(right, u - 0.5f, centre));
            geometry->vertices[geometry->vertex_count++] =
                (struct wer_mesh_vertex){ { p.x, p.y, p.z }, { normal.x, normal.y, normal.z }, { u, v } };
            size_t top_left = first + y * row + x;
            if (x == divisions || y == divisions)
                continue;
            wer_add_triangle(geometry, top_left, top_left + row, top_left + 1);
            wer_add_triangle(geometry, top_left + 1, top_left + row, top_left + row + 1);
        }
    }
}

static bool check_size(const char *shape, const float *size, int count, struct wer_error *err)
{
    for (int i = 0; i < count; i++)
        if (!(size[i] > 0) || isinf(size[i]))
            return wer_fail(err, WER_E_USAGE, "a %s's size must be above 0, not %g", shape, size[i]);
    return true;
}

bool wer_geometry_plane(const float size[2], int divisions, struct wer_geometry *geometry,
                        struct wer_error *err)
{
    *geometry = (struct wer_geometry){ 0 };
    if (divisions < 1)
        return wer_fail(err, WER_E_USAGE, "a plane needs at least one division, not %d", divisions);
    if (!check_size("plane", size, 2, err) ||
        !wer_geometry_reserve(geometry, pow(divisions + 1.0, 2), 2 * pow(divisions, 2), err))
        return false;
    add_face(geometry, glms_vec3_zero(), (vec3s){ { size[0], 0, 0 } }, (vec3s){ { 0, 0, -size[1] } },
             (vec3s){ { 0, 1, 0 } }, divisions);
    return true;
}

bool wer_geometry_cube(const float size[3], struct wer_geometry *geometry, struct wer_error *err)
{
    static const vec3s faces[6][2] = {
        // the normal, and the way up
        { { { 1, 0, 0 } }, { { 0, 1, 0 } } },  { { { -1, 0, 0 } }, { { 0, 1, 0 } } },
        { { { 0, 1, 0 } }, { { 0, 0, -1 } } }, { { { 0, -1, 0 } }, { { 0, 0, 1 } } },
        { { { 0, 0, 1 } }, { { 0, 1, 0 } } },  { { { 0, 0, -1 } }, { { 0, 1, 0 } } },
    };
    *geometry = (struct wer_geometry){ 0 };
    if (!check_size("cube", size, 3, err) || !wer_geometry_reserve(geometry, 24, 12, err))
        return false;
    for (int i = 0; i < WER_COUNT(faces); i++) {
        vec3s normal = faces[i][0], up = faces[i][1], sides = wer_vec3(size);
        add_face(geometry, glms_vec3_scale(glms_vec3_mul(normal, sides), 0.5f),
                 glms_vec3_mul(glms_vec3_cross(up, normal), sides), glms_vec3_mul(up, sides), normal, 1);
    }
    return true;
}

bool wer_geometry_sphere(float radius, int divisions, struct wer_geometry *geometry, struct wer_error *err)
{
    *geometry = (struct wer_geometry){ 0 };
    if (divisions < 3)
        return wer_fail(err, WER_E_USAGE, "a sphere needs at least three divisions, not %d", divisions);
    if (!check_size("sphere", &radius, 1, err))
        return false;
    int rings = WER_CLAMP(divisions / 2, 2, 1 << 16); // any more are past the limit anyway
    float(*profile)[2] = calloc(rings + 1, sizeof(*profile));
    if (!profile)
        return wer_fail_memory(err);
    for (int i = 0; i <= rings; i++) {
        profile[i][0] = (float)sin(M_PI * i / rings);
        profile[i][1] = (float)-cos(M_PI * i / rings);
    }
    struct wer_lathe_opts lathe = wer_lathe_defaults();
    lathe.profile = profile;
    lathe.point_count = rings + 1;
    lathe.scale = radius;
    lathe.divisions = divisions;
    lathe.start_angle = -180; // the middle of the texture faces +z
    lathe.end_angle = 180;
    bool ok = wer_sweep_profile(&lathe, geometry, err);
    free(profile);
    for (size_t i = 0; i < geometry->vertex_count; i++)
        glm_vec3_divs(geometry->vertices[i].position, radius, geometry->vertices[i].normal);
    return ok;
}

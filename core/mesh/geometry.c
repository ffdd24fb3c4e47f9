#include "core/mesh/geometry.h"

#include "core/base/limits.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct vertex {
    struct wer_mesh_vertex given;
    float tangent[4];
};

void wer_geometry_free(struct wer_geometry *geometry)
{
    free(geometry->vertices);
    free(geometry->indices);
    *geometry = (struct wer_geometry){ 0 };
}

static bool check_counts(double vertices, double triangles, struct wer_error *err)
{
    return (triangles <= WER_MAX_TRIANGLES && vertices <= 3.0 * WER_MAX_TRIANGLES) ||
           wer_fail(err, WER_E_LIMIT, "past the limit of %d triangles", WER_MAX_TRIANGLES);
}

bool wer_geometry_reserve(struct wer_geometry *geometry, double vertices, double triangles,
                          struct wer_error *err)
{
    if (!check_counts(vertices, triangles, err))
        return false;
    geometry->vertices = calloc((size_t)vertices + 1, sizeof(*geometry->vertices));
    geometry->indices = calloc(3 * (size_t)triangles + 1, sizeof(*geometry->indices));
    if (geometry->vertices && geometry->indices)
        return true;
    wer_geometry_free(geometry);
    return wer_fail_memory(err);
}

bool wer_geometry_check(const struct wer_geometry *geometry, struct wer_error *err)
{
    if (geometry->index_count % 3)
        return wer_fail(err, WER_E_USAGE, "%zu indices are not whole triangles", geometry->index_count);
    for (size_t i = 0; i < geometry->index_count; i++)
        if (geometry->indices[i] >= geometry->vertex_count)
            return wer_fail(err, WER_E_USAGE,
                            "index %zu refers to vertex %" PRIu32 ", but there are only %zu", i,
                            geometry->indices[i], geometry->vertex_count);
    return check_counts((double)geometry->vertex_count, (double)geometry->index_count / 3, err);
}

// Each triangle adds the way in which u grows. A normal map's green is up, where v falls, which w records.
static void add_tangent(struct vertex *corners[3])
{
    const struct wer_mesh_vertex *a = &corners[0]->given, *b = &corners[1]->given, *c = &corners[2]->given;
    vec3s ab = glms_vec3_sub(wer_vec3(b->position), wer_vec3(a->position)),
          ac = glms_vec3_sub(wer_vec3(c->position), wer_vec3(a->position));
    float down_ab = b->uv[1] - a->uv[1], down_ac = c->uv[1] - a->uv[1];
    float side = copysignf(1, (b->uv[0] - a->uv[0]) * down_ac - (c->uv[0] - a->uv[0]) * down_ab);
    vec3s across = glms_vec3_sub(glms_vec3_scale(ab, side * down_ac), glms_vec3_scale(ac, side * down_ab));
    for (int i = 0; i < 3; i++) {
        glm_vec3_add(corners[i]->tangent, across.raw, corners[i]->tangent);
        corners[i]->tangent[3] = -side;
    }
}

bool wer_geometry_to_mesh(struct wer_arena *arena, const struct wer_geometry *geometry,
                          struct wer_mdl_mesh *mesh)
{
    struct vertex *vertices = WER_NEW(arena, struct vertex, geometry->vertex_count);
    uint32_t *indices = WER_NEW(arena, uint32_t, geometry->index_count);
    if (!vertices || !indices)
        return false;
    for (size_t i = 0; i < geometry->vertex_count; i++)
        vertices[i].given = geometry->vertices[i];
    for (size_t i = 0; i < geometry->index_count; i++)
        indices[i] = geometry->indices[i];
    for (size_t i = 0; i < geometry->index_count; i += 3)
        add_tangent((struct vertex *[]){ &vertices[indices[i]], &vertices[indices[i + 1]],
                                         &vertices[indices[i + 2]] });
    for (struct vertex *vertex = vertices; vertex < vertices + geometry->vertex_count; vertex++) {
        glm_vec3_muladds(vertex->given.normal, -glm_vec3_dot(vertex->given.normal, vertex->tangent),
                         vertex->tangent);
        glm_vec3_normalize(vertex->tangent);
    }
    *mesh = (struct wer_mdl_mesh){ .vertices = (float *)vertices,
                                   .indices = indices,
                                   .vertex_count = (int)geometry->vertex_count,
                                   .index_count = (int)geometry->index_count,
                                   .stride = sizeof(*vertices) / sizeof(float),
                                   .streams = { [WER_ATTRIBUTE_POSITION] = { 0, 3 },
                                                [WER_ATTRIBUTE_NORMAL] = { 3, 3 },
                                                [WER_ATTRIBUTE_UV] = { 6, 2 },
                                                [WER_ATTRIBUTE_TANGENT] = { 8, 4 } } };
    return true;
}

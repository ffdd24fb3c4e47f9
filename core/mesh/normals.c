// Normals for any mesh. The corners of triangles are joined into fans across each edge that is no crease, and
// each fan gets one normal. Corners are numbered as the indices are.
#include "core/mesh/geometry.h"

#include <string.h>
#include <xxhash.h>

#define NONE UINT32_MAX

struct job {
    struct wer_arena arena;
    const struct wer_geometry *geometry;
    uint32_t *places; // by vertex: the first with the same position
    vec3s *faces;     // by triangle: its unit normal, or 0 if it has no area
    uint32_t *fans;   // by corner: another of its fan, or itself if it stands for the fan
    uint32_t *slots;  // a hash table of numbers, for one step at a time
    size_t slot_mask;
};

static size_t next_corner(size_t corner)
{
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static vec3s position_at(const struct job *job, size_t corner)
{
    return wer_vec3(job->geometry->vertices[job->geometry->indices[corner]].position);
}

static uint32_t place_at(const struct job *job, size_t corner)
{
    return job->places[job->geometry->indices[corner]];
}

static uint32_t fan_of(const struct job *job, uint32_t corner)
{
    while (job->fans[corner] != corner)
        corner = job->fans[corner] = job->fans[job->fans[corner]];
    return corner;
}

// What makes two things the same, for one use of the table.
struct key {
    uint32_t words[3];
};

typedef struct key (*key_maker)(const struct job *job, uint32_t thing);

static void clear_table(const struct job *job)
{
    memset(job->slots, 0xff, (job->slot_mask + 1) * sizeof(*job->slots));
}

// The first thing that was given with the same key as this one.
static uint32_t first_like(const struct job *job, uint32_t thing, key_maker key_of)
{
    struct key key = key_of(job, thing);
    for (size_t slot = XXH3_64bits(&key, sizeof(key));; slot++) {
        uint32_t *held = &job->slots[slot & job->slot_mask];
        if (*held == NONE)
            return *held = thing;
        struct key other = key_of(job, *held);
        if (memcmp(&key, &other, sizeof(key)) == 0)
            return *held;
    }
}

static struct key position_key(const struct job *job, uint32_t vertex)
{
    vec3s position = glms_vec3_adds(wer_vec3(job->geometry->vertices[vertex].position), 0); // -0 becomes 0
    struct key key;
    memcpy(&key, &position, sizeof(key));
    return key;
}

static struct key edge_key(const struct job *job, uint32_t corner)
{
    uint32_t from = place_at(job, corner), to = place_at(job, next_corner(corner));
    return (struct key){ { WER_MIN(from, to), WER_MAX(from, to) } };
}

static struct key split_key(const struct job *job, uint32_t corner)
{
    return (struct key){ { job->geometry->indices[corner], fan_of(job, corner) } };
}

static void join_fans(const struct job *job, float crease_angle)
{
    float least_cosine = cosf(glm_rad(glm_clamp(crease_angle, 0, 180))) - 1e-5f;
    clear_table(job);
    for (uint32_t corner = 0; corner < job->geometry->index_count; corner++) {
        if (glms_vec3_norm2(job->faces[corner / 3]) == 0)
            continue;
        uint32_t other = first_like(job, corner, edge_key);
        if (other == corner || glms_vec3_dot(job->faces[corner / 3], job->faces[other / 3]) < least_cosine)
            continue;
        uint32_t ends[2] = { other, (uint32_t)next_corner(other) };
        bool opposed = place_at(job, corner) != place_at(job, other);
        job->fans[fan_of(job, corner)] = fan_of(job, ends[opposed]);
        job->fans[fan_of(job, (uint32_t)next_corner(corner))] = fan_of(job, ends[!opposed]);
    }
}

// A face counts by its angle at the corner, so that how it was cut into triangles does not matter.
static void sum_normals(const struct job *job, vec3s *sums)
{
    for (uint32_t corner = 0; corner < job->geometry->index_count; corner++) {
        vec3s at = position_at(job, corner), a = glms_vec3_sub(position_at(job, next_corner(corner)), at),
              b = glms_vec3_sub(position_at(job, next_corner(next_corner(corner))), at);
        float angle = atan2f(glms_vec3_norm(glms_vec3_cross(a, b)), glms_vec3_dot(a, b));
        vec3s *sum = &sums[fan_of(job, corner)];
        *sum = glms_vec3_muladds(job->faces[corner / 3], angle, *sum);
    }
}

static void split_vertices(const struct job *job, const vec3s *sums, struct wer_geometry *result)
{
    clear_table(job);
    for (uint32_t corner = 0; corner < job->geometry->index_count; corner++) {
        uint32_t first = first_like(job, corner, split_key);
        result->indices[result->index_count++] =
            first == corner ? (uint32_t)result->vertex_count : result->indices[first];
        if (first != corner)
            continue;
        struct wer_mesh_vertex *vertex = &result->vertices[result->vertex_count++];
        *vertex = job->geometry->vertices[job->geometry->indices[corner]];
        glm_vec3_normalize_to((float *)sums[fan_of(job, corner)].raw, vertex->normal);
    }
}

static bool make_normals(struct job *job, float crease_angle, struct wer_geometry *result,
                         struct wer_error *err)
{
    size_t corners = job->geometry->index_count, vertices = job->geometry->vertex_count;
    for (job->slot_mask = 1; job->slot_mask < WER_MAX(corners, vertices) * 3 / 2;)
        job->slot_mask = 2 * job->slot_mask + 1;
    job->slots = WER_NEW(&job->arena, uint32_t, job->slot_mask + 1);
    job->places = WER_NEW(&job->arena, uint32_t, vertices);
    job->faces = WER_NEW(&job->arena, vec3s, corners / 3);
    job->fans = WER_NEW(&job->arena, uint32_t, corners);
    vec3s *sums = WER_NEW(&job->arena, vec3s, corners);
    if (job->arena.failed)
        return wer_fail_memory(err);
    if (!wer_geometry_reserve(result, (double)corners, (double)corners / 3, err))
        return false;

    clear_table(job);
    for (uint32_t vertex = 0; vertex < vertices; vertex++)
        job->places[vertex] = first_like(job, vertex, position_key);
    for (uint32_t corner = 0; corner < corners; corner++)
        job->fans[corner] = corner;
    for (size_t corner = 0; corner < corners; corner += 3) {
        vec3s at = position_at(job, corner);
        job->faces[corner / 3] =
            glms_vec3_normalize(glms_vec3_cross(glms_vec3_sub(position_at(job, corner + 1), at),
                                                glms_vec3_sub(position_at(job, corner + 2), at)));
    }
    join_fans(job, crease_angle);
    sum_normals(job, sums);
    split_vertices(job, sums, result);
    return true;
}

bool wer_geometry_make_normals(struct wer_geometry *geometry, float crease_angle, struct wer_error *err)
{
    struct job job = { .geometry = geometry };
    struct wer_geometry result = { 0 };
    bool ok = wer_geometry_check(geometry, err) && make_normals(&job, crease_angle, &result, err);
    wer_arena_free(&job.arena);
    if (ok) {
        wer_geometry_free(geometry);
        *geometry = result;
    }
    return ok;
}

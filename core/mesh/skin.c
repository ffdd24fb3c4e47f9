#include "core/mesh/skin.h"

#include "core/base/scalar.h"

#include <string.h>

#define FULL_DELTA 32767.0f

struct skinner {
    const struct wer_mdl_mesh *source;
    const struct wer_skeleton *skeleton;
    const mat4s *skins; // by bone: from the bind pose to the present one
};

struct wer_mesh wer_mesh_at_rest(const struct wer_mdl_mesh *source)
{
    struct wer_mesh mesh = { .vertices = source->vertices,
                             .stride = source->stride,
                             .indices = source->indices,
                             .vertex_count = source->vertex_count,
                             .index_count = source->index_count };
    memcpy(mesh.streams, source->streams, sizeof(mesh.streams));
    mesh.streams[WER_ATTRIBUTE_POSITION].width = 3;
    return mesh;
}

void wer_mesh_widen_box(const struct wer_mesh *mesh, vec3s box[2])
{
    const float *position = mesh->vertices + mesh->streams[WER_ATTRIBUTE_POSITION].offset;
    for (int i = 0; i < mesh->vertex_count; i++, position += mesh->stride) {
        glm_vec3_minv(box[0].raw, (float *)position, box[0].raw);
        glm_vec3_maxv(box[1].raw, (float *)position, box[1].raw);
    }
}

static bool morphs(const struct wer_mdl_mesh *source)
{
    return source->morphs.count > 0 && source->streams[WER_ATTRIBUTE_POSITION].width == 4;
}

bool wer_mesh_deforms(const struct wer_mdl_mesh *source)
{
    return source->weights.width > 0 || morphs(source);
}

bool wer_mesh_fades(const struct wer_mdl_mesh *source)
{
    return wer_mesh_deforms(source) && source->flags & (WER_MDL_FADES | WER_MDL_MORPHS_ALPHA);
}

static float nearness(const struct skinner *s, const struct wer_mdl_morph *target, const float *position)
{
    if (target->bone < 0)
        return 1;
    vec3s from_bone = glms_mat4_mulv3(s->skeleton->bones[target->bone].unbind,
                                      (vec3s){ { position[0], position[1], position[2] } }, 1);
    float distance = target->along_bone ? from_bone.x : glms_vec3_norm(from_bone);
    return wer_ease(wer_ramp(distance, target->fade[0], target->fade[1]));
}

// Returns the vertex's alpha.
static float morph(const struct skinner *s, const float *from, float *to)
{
    const struct wer_mdl_mesh *source = s->source;
    struct wer_stream position = source->streams[WER_ATTRIBUTE_POSITION],
                      normal = source->streams[WER_ATTRIBUTE_NORMAL];
    int index = (int)from[position.offset + 3] - 1;
    float alpha = 1;
    for (int i = 0; index >= 0 && i < source->morphs.count; i++) {
        const struct wer_mdl_morph *target = &source->morphs.items[i];
        float weight = s->skeleton->dials[WER_DIAL_MORPH][source->first_morph + i];
        if (weight == 0)
            continue;
        weight *= nearness(s, target, from + position.offset);
        for (int axis = 0; axis < 3; axis++)
            to[position.offset + axis] +=
                weight * source->morph_scale * target->positions[3 * index + axis] / FULL_DELTA;
        for (int axis = 0; target->normals && axis < normal.width; axis++)
            to[normal.offset + axis] += weight * target->normals[3 * index + axis] / FULL_DELTA;
        alpha *= target->alphas ? wer_mix(1, target->alphas[index] / FULL_DELTA, weight) : 1;
    }
    return alpha;
}

static void transform(const mat4s *matrix, float *vector, float w)
{
    vec4s result = glms_mat4_mulv(*matrix, (vec4s){ { vector[0], vector[1], vector[2], w } });
    memcpy(vector, result.raw, 3 * sizeof(float));
}

// Returns the vertex's alpha. A vertex that no bone holds stays where it is.
static float skin(const struct skinner *s, float *vertex)
{
    const struct wer_mdl_mesh *source = s->source;
    mat4s sum = GLMS_MAT4_ZERO_INIT;
    float alpha = 0;
    for (int n = 0; n < 4; n++) {
        float weight = vertex[source->weights.offset + n];
        if (weight == 0)
            continue;
        int bone = (int)vertex[source->bones.offset + n];
        for (int column = 0; column < 4; column++)
            sum.col[column] = glms_vec4_muladds(s->skins[bone].col[column], weight, sum.col[column]);
        alpha += weight * s->skeleton->dials[WER_DIAL_OPACITY][bone];
    }
    if (sum.m33 == 0)
        return 1;
    transform(&sum, vertex + source->streams[WER_ATTRIBUTE_POSITION].offset, 1);
    for (int direction = WER_ATTRIBUTE_NORMAL; direction <= WER_ATTRIBUTE_TANGENT; direction++)
        if (source->streams[direction].width > 0)
            transform(&sum, vertex + source->streams[direction].offset, 0);
    return wer_saturate(alpha);
}

struct wer_mesh *wer_mesh_posed(struct wer_arena *arena, const struct wer_mdl_mesh *source,
                                const struct wer_skeleton *skeleton, float fraction)
{
    bool fades = wer_mesh_fades(source);
    int stride = source->stride + (fades ? 4 : 0);
    struct wer_mesh *mesh = WER_NEW(arena, struct wer_mesh, 1);
    mat4s *skins = WER_NEW(arena, mat4s, skeleton->mdl->bones.count);
    float *to = WER_NEW(arena, float, (size_t)source->vertex_count *stride);
    if (!mesh || !skins || !to)
        return NULL;
    *mesh = wer_mesh_at_rest(source);
    mesh->vertices = to;
    mesh->stride = stride;
    if (fades)
        mesh->streams[WER_ATTRIBUTE_COLOUR] = (struct wer_stream){ source->stride, 4 };
    for (int bone = 0; bone < skeleton->mdl->bones.count; bone++)
        skins[bone] = glms_mat4_mul(wer_bone_pose(skeleton, bone, fraction), skeleton->bones[bone].unbind);

    const struct skinner s = { source, skeleton, skins };
    const float *from = source->vertices;
    for (int i = 0; i < source->vertex_count; i++, from += source->stride, to += stride) {
        memcpy(to, from, source->stride * sizeof(float));
        float alpha = morphs(source) ? morph(&s, from, to) : 1;
        alpha *= source->weights.width > 0 ? skin(&s, to) : 1;
        if (fades)
            memcpy(to + source->stride, (float[]){ 1, 1, 1, alpha }, 4 * sizeof(float));
    }
    return mesh;
}

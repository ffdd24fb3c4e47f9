#include "core/mesh/decompose.h"

struct wer_pose wer_pose_of(mat4s matrix)
{
    struct wer_pose pose = { .origin = glms_vec3(matrix.col[3]), .scale = glms_decompose_scalev(matrix) };
    vec3s x = glms_vec3_normalize(glms_vec3(matrix.col[0])),
          y = glms_vec3_normalize(glms_vec3(matrix.col[1]));
    if (glms_mat4_det(matrix) < 0) {
        pose.scale.x = -pose.scale.x;
        x = glms_vec3_negate(x);
    }
    float level = hypotf(x.x, x.y);
    pose.angles.y = atan2f(-x.z, level);
    if (level > 1e-5f) {
        pose.angles.x = atan2f(y.z, glms_vec3_cross(x, y).z);
        pose.angles.z = atan2f(x.y, x.x);
    } else { // straight up or down, where the turns about x and z are one
        pose.angles.z = atan2f(-y.x, y.y);
    }
    return pose;
}

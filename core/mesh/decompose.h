// From a matrix back to an origin, angles and a scale.
#pragma once

#include "core/format/pose.h"

// The inverse of wer_pose_matrix(). Shear is lost, and a mirror becomes a negative scale along x.
struct wer_pose wer_pose_of(mat4s matrix);

// Moves a mesh's vertices with its skeleton. It is done here, not in a shader, so that any material, a
// wallpaper's own too, draws a posed mesh, and so do shadows.
#pragma once

#include "core/mesh/mesh.h"
#include "core/mesh/skeleton.h"

// The mesh as it is stored.
struct wer_mesh wer_mesh_at_rest(const struct wer_mdl_mesh *source);

// Grows the box until it holds every vertex of a mesh of triangles.
void wer_mesh_widen_box(const struct wer_mesh *mesh, vec3s box[2]);

// Whether its bones or morph targets can move it, and whether they can fade it.
bool wer_mesh_deforms(const struct wer_mdl_mesh *source);
bool wer_mesh_fades(const struct wer_mdl_mesh *source);

// The mesh morphed and skinned, at `fraction` of the last step. One that fades has that in its colours. NULL
// for lack of memory.
struct wer_mesh *wer_mesh_posed(struct wer_arena *arena, const struct wer_mdl_mesh *source,
                                const struct wer_skeleton *skeleton, float fraction);

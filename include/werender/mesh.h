// Meshes of triangles: making plain shapes, giving any mesh normals, and adding one to a scene. None of this
// needs GL.
//
// Space is right-handed with y up. Front faces go round counter-clockwise, and v = 0 is a texture's top row.
#pragma once

#include "werender/scene.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct wer_mesh_vertex {
    float position[3], normal[3], uv[2];
};

// Both arrays come from malloc(). A call that fails to make one leaves it empty.
struct wer_geometry {
    struct wer_mesh_vertex *vertices;
    uint32_t *indices; // three for each triangle
    size_t vertex_count, index_count;
};

// A profile swept about an axis through the origin. Its faces look outwards, whichever way the profile runs.
struct wer_lathe_opts {
    const float (*profile)[2]; // a distance from the axis and a height along it; at least two
    size_t point_count;
    float scale;                  // 1
    float axis[3];                // 0, 1, 0
    float start_angle, end_angle; // 0, 360: degrees. About y they go from +z towards +x
    int divisions;                // 8, of that sweep
    bool caps[2];                 // both: a disc closes the profile's first point; its last
    float crease_angle;           // 60: see wer_geometry_make_normals()
};

struct wer_lathe_opts wer_lathe_defaults(void);

// Each is centred on the origin. The plane faces +y, and `size` is along x and z. A sphere has `divisions`
// round its equator, and half as many from pole to pole.
bool wer_geometry_plane(const float size[2], int divisions, struct wer_geometry *geometry,
                        struct wer_error *err);
bool wer_geometry_sphere(float radius, int divisions, struct wer_geometry *geometry, struct wer_error *err);
bool wer_geometry_cube(const float size[3], struct wer_geometry *geometry, struct wer_error *err);
bool wer_geometry_lathe(const struct wer_lathe_opts *opts, struct wer_geometry *geometry,
                        struct wer_error *err);

// Replaces the normals. Faces that meet at up to `crease_angle` degrees are shaded as one surface, also
// across a seam in the texture; at a sharper edge the vertices are split. On failure the geometry is as it
// was.
bool wer_geometry_make_normals(struct wer_geometry *geometry, float crease_angle, struct wer_error *err);

// Accepts an empty geometry, and leaves one.
void wer_geometry_free(struct wer_geometry *geometry);

struct wer_mesh_opts {
    const char *name;                     // NULL
    const char *material;                 // NULL for plain lit white; else a material's path in the scene
    float origin[3], angles[3], scale[3]; // 0, 0 and 1; radians, as in scene.json
    bool wireframe;                       // false
    bool casts_shadow;                    // true
};

struct wer_mesh_opts wer_mesh_defaults(void);

// Adds a copy of the geometry as a model, after the scene's own objects. Renderers made later draw it.
bool wer_scene_add_mesh(struct wer_scene *scene, const struct wer_geometry *geometry,
                        const struct wer_mesh_opts *opts, struct wer_error *err);

#ifdef __cplusplus
}
#endif

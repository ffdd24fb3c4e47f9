// A frame as a graph of pictures. Each task makes one picture from earlier ones, and no picture ever
// changes: drawing onto a surface makes a new picture, with the old one under it.
//
// So a copy or a swap is free, a picture is named by the hash of what goes into it, and one that was made
// in an earlier frame need not be made again. Depth is part of a multisampled picture, so that holds for it
// too.
#pragma once

#include "raster/plan/pool.h"
#include "raster/plan/view.h"
#include "raster/shader/program.h"

// A shadow is looked up within 1.5 texels along each axis, so a surface is pushed back in its map by its
// slope over that.
#define WER_SHADOW_SLOPE_BIAS 2.2f
#define WER_SHADOW_BIAS 16.0f // of the smallest steps in depth

// A task's sources are the pictures in its slots, and then the one under it.
enum { WER_UNDER = WER_SLOTS, WER_SOURCES };

enum wer_task_kind {
    WER_TASK_GIVEN,   // a texture, or what an earlier frame left
    WER_TASK_FILL,    // the clear colour
    WER_TASK_DRAW,    // a shader's quad
    WER_TASK_OVERLAY, // slot 0, which is premultiplied and of the same size
    WER_TASK_ENLARGE, // slot 0, which is premultiplied and smaller
    WER_TASK_RESIZE,  // slot 0, stretched to fit; or a multisampled picture's samples, averaged
    WER_TASK_PASTE,   // slot 0, as it is, at `paste_at`
};

// All that decides a task's picture, apart from its inputs and uniforms. It is hashed whole.
struct wer_recipe {
    struct wer_program *program;
    enum wer_task_kind kind;
    enum wer_format format;
    enum wer_planes planes;
    int size[2], paste_at[2];
    float clear[4]; // the background, if there is nothing under it
    struct wer_vertex corners[4];
    uint64_t mesh_hash;
    enum wer_blend blend;
    enum wer_alpha_rule alpha;
    struct wer_sampling sampling[WER_SLOTS];
    enum wer_depth depth;
    bool cull, mirrored;
    bool hides_all; // it replaces every pixel, so needs no background
};

// What a task with no mesh draws.
static inline struct wer_mesh wer_quad_of(const struct wer_recipe *recipe)
{
    return (
        struct wer_mesh){ .vertices = recipe->corners[0].position,
                          .quads = 1,
                          .stride = 5,
                          .streams = { [WER_ATTRIBUTE_POSITION] = { 0, 3 }, [WER_ATTRIBUTE_UV] = { 3, 2 } } };
}

static inline int wer_vertex_count(const struct wer_mesh *mesh)
{
    return mesh->indices ? mesh->vertex_count : 4 * mesh->quads;
}

static inline enum wer_texture_kind wer_texture_kind_of(const struct wer_target *target)
{
    if (target->planes == WER_PLANES_DEPTH)
        return WER_TEXTURE_SHADOW;
    return target->slices > 0 ? WER_TEXTURE_VOLUME : WER_TEXTURE_FLAT;
}

enum wer_action {
    WER_ACTION_SKIP,  // the task changes nothing there
    WER_ACTION_SHADE, // its shader runs
    WER_ACTION_COPY,  // it comes to a copy of an input
    WER_ACTION_SHOW,  // it comes to that input, blended
};

struct wer_patch {
    int rect[4]; // left, top, right, bottom
    enum wer_action action;
    int slot;    // of that input
    bool opaque; // its shader gives an alpha of 1, so need not be blended
};

// What is in no patch is skipped.
struct wer_patches {
    WER_LIST(struct wer_patch) list;
    int origin[2]; // where the top left of a copied input lands
};

// Pictures are divided into squares. llvmpipe works in this size, and the painter in this width.
enum { WER_TILE = 64 };

static inline int wer_tiles_along(int pixels)
{
    return (pixels - 1) / WER_TILE + 1;
}

// Of rectangles: left, top, right, bottom. Returns whether they have any pixel in common.
static inline bool wer_intersect(const int a[4], const int b[4], int common[4])
{
    for (int i = 0; i < 4; i++)
        common[i] = i < 2 ? WER_MAX(a[i], b[i]) : WER_MIN(a[i], b[i]);
    return common[0] < common[2] && common[1] < common[3];
}

static inline int wer_tile_count(const int size[2])
{
    return wer_tiles_along(size[0]) * wer_tiles_along(size[1]);
}

static inline void wer_tile_rect(const int size[2], int tile, int rect[4])
{
    const int columns = wer_tiles_along(size[0]);
    rect[0] = tile % columns * WER_TILE;
    rect[1] = tile / columns * WER_TILE;
    rect[2] = WER_MIN(rect[0] + WER_TILE, size[0]);
    rect[3] = WER_MIN(rect[1] + WER_TILE, size[1]);
}

// Where a task draws, as its executor finds it.
struct wer_coverage {
    int (*rects)[4]; // one around each shape
    int count;

    // If it is one parallelogram: where a pixel's centre lies along each of its sides, from 0 to 1.
    bool is_parallelogram;
    struct {
        float value, slopes[2];
    } along[2];

    const void *prepared; // what the executor has worked out on the way, and can draw from
};

// What a task does on one tile, at any moment.
struct wer_tile {
    uint8_t action, slot;
    bool hides;                   // the background
    uint16_t reach[WER_SLOTS][4]; // the tiles that it reads of each input: left, top, right, bottom
};

// The tiles of a task's picture; or, if it is `loose`, cells of its quad, wherever that lands.
struct wer_tile_map {
    int columns, rows;
    const struct wer_tile **tiles; // NULL for each that it does not touch
    int first, end;                // the others' indices lie between these

    uint64_t hash; // of all that it rests on
    bool loose;
};

static inline const struct wer_tile *wer_mapped_tile(const struct wer_tile_map *map, int index)
{
    static const struct wer_tile untouched = { .action = WER_ACTION_SKIP };
    return map->tiles[index] ? map->tiles[index] : &untouched;
}

static inline void wer_map_tile(struct wer_tile_map *map, int index, const struct wer_tile *tile)
{
    map->first = map->end > 0 ? WER_MIN(map->first, index) : index;
    map->end = WER_MAX(map->end, index + 1);
    map->tiles[index] = tile;
}

// What must be done on a tile in this frame.
enum { WER_WANT_BACKGROUND = 1, WER_WANT_DRAWING = 2, WER_WANT_TILE = 4 };

struct wer_task {
    struct wer_task *next, *previous; // in the order of drawing
    const char *label;
    struct wer_recipe recipe;
    float (*uniforms)[4];
    bool *varying_rows; // that may differ in another frame
    int uniform_rows;
    const struct wer_mesh *mesh; // the frame's, if it draws one
    struct wer_task *sources[WER_SOURCES];

    bool of_layer;
    bool opaque, covers; // it writes an alpha of 1; over every pixel
    float cost;          // roughly, where showing a picture over all of its own is 1
    bool varies_itself;  // its uniforms or inputs may differ in another frame
    bool varies;         // or what shows under it

    float magnification; // the least, of its sprites' texture; 0 if it is not known
    int reduction;       // by which its sprites can be drawn smaller and lose nothing, or 0
    int reach[4];        // the rectangle that they lie in
    bool lifted;         // marked for wer_graph_lift()

    const struct wer_patches *patches; // NULL: its shader runs everywhere
    const struct wer_ranges *ranges;   // of its picture, where known
    bool solid;                        // its picture's alpha is 1 throughout

    const struct wer_tile_map *map;      // NULL: it may draw anywhere, and read anything
    const struct wer_coverage *coverage; // where it draws, if that has been worked out
    uint64_t *tile_hashes;               // NULL: `hash` stands for each
    uint8_t *wanted;                     // for each tile; NULL: all of everything. The rest is left undefined
    bool wholly_wanted;

    uint64_t hash, own_hash; // of its picture; of all but its sources
    int readers;
    bool runs;              // it must be drawn in this frame
    bool keep;              // for later frames
    bool takes_last_output; // for its target, whose other tiles are still right
    struct wer_target *target;
};

static inline uint64_t wer_tile_hash(const struct wer_task *task, int tile)
{
    return task->tile_hashes ? task->tile_hashes[tile] : task->hash;
}

// A picture of an earlier frame.
struct wer_remembered {
    uint64_t hash;
    struct wer_target *target; // NULL if the picture was not kept
    const uint64_t *tile_hashes;
};

// A picture that the next frame starts a surface with.
struct wer_feedback {
    const void *history;
    struct wer_task *task; // in this frame
    struct wer_target *target;
    uint64_t hash;
};

typedef WER_LIST(struct wer_feedback) wer_feedbacks;

struct wer_graph {
    struct wer_arena arena;
    struct wer_task *first, *last, *output;
    wer_feedbacks feedbacks;
};

// Inserts a zeroed task before `before`, or at the end if that is NULL.
struct wer_task *wer_graph_insert(struct wer_graph *graph, struct wer_task *before);

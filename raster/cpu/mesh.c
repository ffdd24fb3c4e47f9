#include "raster/cpu/mesh.h"

#include "raster/cpu/setup.h"

#include <string.h>

_Static_assert((int)WER_FRAGMENTS <= (int)WER_BATCH,
               "the fragments that wait are at most one batch of the routine");
_Static_assert((int)WER_SAMPLES == (int)WER_SCAN_SAMPLES && WER_SCAN_SLACK >= WER_TILE + WER_WIDEST,
               "a row fits");

const struct wer_mesh_draw *wer_prepare_mesh(struct wer_painter *painter, const struct wer_task *task)
{
    struct wer_arena *arena = &painter->scratch;
    struct wer_cpu_compiler *compiler = &painter->compiler;
    struct wer_mesh_draw *draw = WER_NEW(arena, struct wer_mesh_draw, 1);
    struct wer_samplers samplers;
    if (!draw || !wer_samplers_init(&samplers, arena, &compiler->code, task))
        return NULL;
    draw->kernels = compiler->kernels;
    draw->triangles.recipe = &task->recipe;

    struct wer_mesh mesh = task->mesh ? *task->mesh : wer_quad_of(&task->recipe);
    int outputs[WER_PORTS];
    if (!wer_compile_vertices(compiler, arena, task, &mesh, &samplers, outputs)) {
        if (arena->failed)
            return NULL;
        wer_report_refusal(painter, task);
        mesh = (struct wer_mesh){ 0 };
    }
    samplers.early_slots = draw->fragment.early_slots = samplers.read_slots;
    if (!wer_shade_vertices(compiler, arena, &mesh, outputs, draw->triangles.ports))
        return NULL;
    if (!wer_assemble_triangles(arena, &mesh, &draw->triangles))
        return NULL;
    if (draw->triangles.list.count > 0 &&
        !wer_compile_for_mesh(painter, &samplers, draw->triangles.ports, &draw->fragment))
        return NULL;
    return draw;
}

// One thread's work on one rectangle.
struct shading {
    const struct wer_mesh_draw *draw;
    const struct wer_attachments *onto;
    float *bank;
    bool late_depth; // the shader may discard, so depth is written only after it has run
    struct wer_fragments fragments;
};

static uint32_t *sample_at(const struct wer_attachments *onto, const struct wer_level *plane, int x, int y)
{
    return wer_texel_at(plane, x - onto->origin[0], y - onto->origin[1]);
}

// Takes the discarded pixels out of a span's coverage. Earlier spans may have come nearer since it was
// tested.
static void apply_discards(struct shading *shading, struct wer_scan_span *span, const float *kept)
{
    const struct wer_attachments *onto = shading->onto;
    uint32_t *coverage = shading->fragments.coverage + span->first;
    span->whole = false;
    for (int x = 0; x < span->length; x++)
        coverage[x] = kept[x] != 0 ? coverage[x] : 0;
    if (!shading->late_depth)
        return;
    for (int sample = 0; sample < (onto->tile ? WER_SAMPLES : 1); sample++) {
        const float *depths = shading->fragments.depths[sample] + span->first;
        float *stored =
            (float *)sample_at(onto, &onto->depth, span->x, span->y) + sample * onto->sample_stride;
        for (int x = 0; x < span->length; x++) {
            coverage[x] &= ~((uint32_t)(depths[x] > stored[x]) << sample);
            stored[x] = coverage[x] >> sample & 1 ? depths[x] : stored[x];
        }
    }
}

static void merge(const struct shading *shading, const struct wer_scan_span *span, const uint32_t *first,
                  const uint32_t *second)
{
    struct wer_stroke stroke = { .from = { first, second }, .count = span->length };
    const struct wer_attachments *onto = shading->onto;
    const struct wer_kernels *kernels = shading->draw->kernels;
    for (int pair = 0; pair <= onto->halves; pair++)
        stroke.to[pair] = sample_at(onto, &onto->colour[pair], span->x, span->y);
    stroke.kept = span->whole ? NULL : shading->fragments.coverage + span->first;

    uint32_t kept[WER_SAMPLES][WER_TILE];
    const uint64_t row = onto->tile ? (uint64_t)1 << (span->y - onto->origin[1]) : 0;
    if (onto->tile && (!span->whole || onto->tile->split_rows & row)) {
        if (!(onto->tile->split_rows & row))
            memset(sample_at(onto, &onto->split, onto->origin[0], span->y), 0, WER_TILE * sizeof(uint32_t));
        onto->tile->split_rows |= row;
        const struct wer_sample_row samples = { .colours = { stroke.to[0], stroke.to[1] },
                                                .split = sample_at(onto, &onto->split, span->x, span->y),
                                                .sample_stride = onto->sample_stride,
                                                .count = span->length };
        const bool overwrites = onto->blend == WER_BLEND_REPLACE && onto->alpha == WER_ALPHA_BLEND;
        if (kernels->triangles.split(&samples, shading->fragments.coverage + span->first, overwrites, kept[0],
                                     WER_TILE))
            stroke.more_rows = WER_SAMPLES - 1;
        stroke.kept = kept[0];
        stroke.kept_stride = WER_TILE;
        stroke.to_stride = onto->sample_stride;
    }
    kernels->blend[onto->halves](&stroke, onto->blend, onto->alpha);
}

static void flush(struct shading *shading)
{
    const struct wer_fragment *fragment = &shading->draw->fragment;
    const struct wer_register *results = fragment->routine.results;
    struct wer_fragments *fragments = &shading->fragments;
    if (fragments->count == 0)
        return;
    const wer_banks banks = { [WER_CONSTANT] = fragment->routine.constants, [WER_BY_PIXEL] = shading->bank };
    wer_routine_run(&fragment->routine, WER_BY_PIXEL, banks, (fragments->count - 1) / WER_RUN + 1);

    const uint32_t *colours[2] = { (const uint32_t *)wer_register_in(banks, results[0]),
                                   (const uint32_t *)wer_register_in(banks, results[1]) };
    int done = 0;
    for (int i = 0; i < fragments->span_count; i++) {
        struct wer_scan_span *span = &fragments->spans[i];
        if (fragment->discards)
            apply_discards(shading, span, wer_register_in(banks, results[WER_KEPT]) + done);
        if (shading->onto->colour[0].pixels)
            merge(shading, span, colours[0] + done, colours[1] + done);
        done += span->length;
    }
    fragments->count = fragments->span_count = fragments->covered_count = 0;
}

// Adds a triangle's visible pixels to those that wait, and shades them all whenever there is no more room.
static void add_fragments(struct shading *shading, const struct wer_triangle *triangle,
                          const struct wer_scan *scan, struct wer_interpolation *interpolation)
{
    const struct wer_mesh_draw *draw = shading->draw;
    const struct wer_scan_kernels *kernels = &draw->kernels->triangles;
    struct wer_fragments *fragments = &shading->fragments;
    bool has_varyings = false;
    for (int row = scan->rect[1]; row < scan->rect[3];) {
        const int first = fragments->count;
        row = kernels->scan(scan, row, fragments);
        if (fragments->count > first) {
            if (!has_varyings)
                wer_set_up_varyings(&draw->triangles, triangle, &draw->fragment.routine, scan, interpolation);
            has_varyings = true;
            kernels->interpolate(interpolation, fragments->x + first, fragments->y + first,
                                 fragments->count - first, shading->bank + first);
        }
        if (row < scan->rect[3])
            flush(shading);
    }
}

// Where the scan is to find its depths; or NULL if it need not look.
static float *prepare_depth(const struct wer_attachments *onto, enum wer_depth depth,
                            const struct wer_scan *scan)
{
    struct wer_tile_state *tile = onto->tile;
    if (depth == WER_DEPTH_OFF || (depth == WER_DEPTH_TEST && tile && scan->farthest <= tile->nearest))
        return NULL;
    if (tile && !tile->has_depth) {
        wer_fill_texels((uint32_t *)onto->depth.pixels, WER_FARTHEST_TEXEL,
                        WER_SAMPLES * onto->sample_stride);
        tile->has_depth = true;
    }
    if (tile && depth == WER_DEPTH_WRITE)
        tile->nearest = WER_MIN(tile->nearest, scan->nearest);
    return (float *)sample_at(onto, &onto->depth, scan->rect[0], scan->rect[1]);
}

static void draw_in_tile(struct shading *shading, int tile, const int rect[4])
{
    const struct wer_mesh_draw *draw = shading->draw;
    const struct wer_triangles *triangles = &draw->triangles;
    const struct wer_attachments *onto = shading->onto;
    const enum wer_depth depth = triangles->recipe->depth;
    const bool shades = onto->colour[0].pixels || draw->fragment.discards;
    struct wer_varying varyings[WER_PORTS * WER_PLANE_PARTS];
    struct wer_interpolation interpolation = { .varyings = varyings };
    struct wer_scan scan = { .multisampled = onto->tile != NULL,
                             .row_stride = onto->depth.stride / (int)sizeof(float),
                             .sample_stride = onto->sample_stride,
                             .writes_depth = depth == WER_DEPTH_WRITE && !shading->late_depth,
                             .keeps_depths = shading->late_depth };

    for (int i = triangles->bin_starts[tile]; i < triangles->bin_starts[tile + 1]; i++) {
        const struct wer_triangle *triangle = &triangles->list.items[triangles->binned[i]];
        if (!wer_set_up_edges(triangle, rect, &scan) ||
            !wer_set_up_planes(triangles, triangle, &scan, &interpolation))
            continue;
        scan.depths = prepare_depth(onto, depth, &scan);
        if (shades)
            add_fragments(shading, triangle, &scan, &interpolation);
        else
            draw->kernels->triangles.scan(&scan, scan.rect[1], NULL);
    }
}

void wer_draw_mesh(const struct wer_mesh_draw *draw, const struct wer_attachments *onto, float *bank,
                   const int rect[4])
{
    const struct wer_recipe *recipe = draw->triangles.recipe;
    struct shading shading; // too large to clear
    shading.draw = draw;
    shading.onto = onto;
    shading.bank = bank;
    shading.late_depth = draw->fragment.discards && recipe->depth == WER_DEPTH_WRITE;
    shading.fragments.count = shading.fragments.span_count = shading.fragments.covered_count = 0;

    const int columns = wer_tiles_along(recipe->size[0]);
    for (int row = rect[1] / WER_TILE; row * WER_TILE < rect[3]; row++) {
        for (int column = rect[0] / WER_TILE; column * WER_TILE < rect[2]; column++) {
            int part[4];
            wer_tile_rect(recipe->size, row * columns + column, part);
            wer_intersect(part, rect, part);
            draw_in_tile(&shading, row * columns + column, part);
        }
    }
    flush(&shading);
}

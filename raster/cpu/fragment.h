// The routine that gives a task's pixels.
#pragma once

#include "raster/cpu/context.h"
#include "raster/cpu/shapes.h"
#include "raster/cpu/sprites.h"
#include "raster/cpu/trim.h"

// Its results: the texels, of which bytes need only the first, and then whether a pixel is kept.
enum { WER_KEPT = 2 };

// For one shape, its inputs are each pixel's column and row. For many they are the ports: a value by pixel,
// or by shape one of the three parts of its plane. For a mesh, all three parts are by pixel.
enum { WER_PLANE_PARTS = 3 };

struct wer_fragment {
    struct wer_routine routine;
    bool discards;
    unsigned early_slots; // a bit for each whose picture is read while the task is prepared
    const struct wer_sprite_shader *as_sprites; // or NULL

    // If it draws nothing where slot 0 is clear: the ports that are the coordinates of each sample there.
    int trimmed_samples, trimmed_ports[WER_MOST_TRIMMED_SAMPLES][2];
    const uint8_t *clearance;
};

static inline bool wer_is_one_shape(const struct wer_shapes *shapes)
{
    return shapes->list.count == 1 && !shapes->in_perspective;
}

// As the kernels would round it, if a shader gave it. There is a texel for each pair.
void wer_pack_clear_colour(struct wer_cpu_compiler *compiler, const struct wer_recipe *recipe,
                           uint32_t texels[2]);

// Each compiles into the painter's scratch arena, and is false if there is no memory. A shader that is
// refused is reported, and gives zeros.
bool wer_compile_for_shapes(struct wer_painter *painter, const struct wer_task *task,
                            const struct wer_shapes *shapes, struct wer_fragment *fragment);
bool wer_compile_for_mesh(struct wer_painter *painter, struct wer_samplers *samplers,
                          const struct wer_port ports[WER_PORTS], struct wer_fragment *fragment);

// Says that a stage of the task's shader is past the painter's limits.
void wer_report_refusal(const struct wer_painter *painter, const struct wer_task *task);

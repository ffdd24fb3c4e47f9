// A material made ready to draw with: its shader compiled for its combos, its textures found, and its
// constants matched to uniforms.
#pragma once

#include "core/engine/engine.h"

struct wer_paint {
    const struct wer_shader *shader;
    const struct wer_texture *textures[WER_SLOTS];
    const char *targets[WER_SLOTS]; // names of render targets, in slots that have no texture
    wer_values constants;
    wer_combos combos;                  // all that it was compiled with
    bool builtin;                       // the shader is our own
    bool counts_pixels;                 // it is not, and uses the size of the screen or a pixel's place on it
    struct wer_constant_source *source; // keeps the constants live
};

// `bound_slots` has a bit for each slot that the caller will fill, whatever the material says. A slot whose
// texture cannot be had is an error only if the shader reads it.
bool wer_paint_load(struct wer_engine *engine, const struct wer_material *material, unsigned bound_slots,
                    struct wer_paint *paint, struct wer_error *err);

// One of the engine's own shaders, with one combo or none. The caller fills every slot.
bool wer_paint_load_own(struct wer_engine *engine, const char *shader, const char *combo, int value,
                        struct wer_paint *paint, struct wer_error *err);

// Gives the pass the paint's shader, constants as they are now, and textures.
void wer_paint_apply(const struct wer_paint *paint, struct wer_pass *pass);

// A draw that fills a new surface, and reads the frame's output, unfiltered, in slot 0. The caller adds it to
// the frame. Its target is WER_NONE if memory runs out.
struct wer_pass wer_paint_from_output(const struct wer_paint *paint, struct wer_frame *frame,
                                      const struct wer_surface *surface, const char *label);

bool wer_paint_reads(const struct wer_paint *paint, const char *target);

// Whether the scene is drawn into float buffers.
bool wer_engine_is_hdr(const struct wer_engine *engine);

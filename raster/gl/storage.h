// The GL objects behind a target.
#pragma once

#include "raster/context/gl_functions.h"
#include "raster/plan/pool.h"

enum { WER_UPLOAD_UNIT = 15 }; // a texture unit that no shader reads

// Creates the target's texture if need be, and sets one of its levels from the top-left `size` of an image.
// Levels come in order. `depth` is 1 unless the target is a volume.
void wer_gl_upload(const struct wer_gl *gl, struct wer_target *target, int level,
                   const struct wer_image *image, const int size[2], int depth);

void wer_gl_download(const struct wer_gl *gl, struct wer_target *target, int level, void *pixels);

// Makes every level from the first.
void wer_gl_make_mips(const struct wer_gl *gl, struct wer_target *target);

// The target's framebuffer, made on first use along with its texture; or 0 if the driver cannot.
unsigned wer_gl_framebuffer(const struct wer_gl *gl, struct wer_target *target);

// Deletes its GL objects; and then also frees its copy in memory.
void wer_gl_release(const struct wer_gl *gl, struct wer_target *target);
void wer_gl_destroy_target(const struct wer_gl *gl, struct wer_target *target);

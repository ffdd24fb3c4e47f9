// Render targets, shared out by reference count. The pool only keeps the books: whoever runs a plan gives a
// target its storage on first use.
#pragma once

#include "raster/proof/ranges.h"

enum { WER_SAMPLES = 4 }; // the most that every GL driver has

enum wer_planes {
    WER_PLANES_COLOUR,
    WER_PLANES_DEEP,  // colour and depth, multisampled; no shader can read it
    WER_PLANES_DEPTH, // a shadow map
};

struct wer_target {
    int size[2];
    enum wer_format format;
    enum wer_planes planes;
    unsigned texture, framebuffer, renderbuffers[2]; // GL's names, or 0
    uint8_t *pixels;                                 // the painter's copy, from malloc(); or NULL
    size_t room;
    uint64_t *held; // the hash of each tile of those pixels, from malloc(); or NULL if they are not known
    enum { WER_IN_GL, WER_IN_MEMORY, WER_IN_BOTH } place; // of its latest picture
    bool returned;                                        // to GL, from memory
    bool mipmapped, volume;
    int top_level;                   // the last, if it is mipmapped
    bool opaque;                     // of a loaded texture: its alpha is 1 throughout
    uint64_t version;                // and that of its pixels
    float rim;                       // and wer_find_rim() of it
    uint8_t *clearance;              // and wer_map_clearance() of it, from malloc(); or NULL
    const struct wer_ranges *ranges; // of its top level, or NULL

    bool pooled; // else it is a loaded texture, and must not be drawn on
    int references;
    bool used, of_layer; // since the last trim; by a layer's effects
    struct wer_target *next;
};

void wer_target_forget_tiles(struct wer_target *target);

// Takes a struct wer_target.
void wer_target_free_pixels(void *target);

struct wer_pool {
    struct wer_target *targets;
    void (*destroy)(void *user, struct wer_target *target); // frees its storage
    void *user;
    size_t peak_bytes, peak_layer_bytes;
};

// Returns a target with one reference, or NULL.
struct wer_target *wer_pool_acquire(struct wer_pool *pool, const int size[2], enum wer_format format,
                                    enum wer_planes planes, bool of_layer);

// Destroys the targets that are free, and that nothing has used since the last trim.
void wer_pool_trim(struct wer_pool *pool);

void wer_pool_free(struct wer_pool *pool);

// A target's picture in memory: its levels one after another, with no padding.
//
// The kernels draw only 32-bit texels. So a row of halves holds every pixel's red and green, and then every
// blue and alpha; a format with fewer channels is widened, unless it is a texture of bytes; and a shadow
// map's texel is a float. A volume's slices lie one below another, each followed by its first row again.
#pragma once

#include "core/base/table.h"
#include "raster/cpu/kernels.h"
#include "raster/plan/pool.h"

enum { WER_CLEARANCES = 5 };

struct wer_cpu_storage {
    enum wer_format format; // as stored
    uint8_t *pixels;
    size_t capacity;
    uint64_t *tile_hashes; // of what the pixels hold; or NULL if that is not known

    // What has been worked out from a texture's pixels.
    struct wer_arena derived;
    const uint8_t *peaks, *clearances[WER_CLEARANCES]; // see trim.c; or NULL
    struct wer_table copies;                           // see repack.h
    unsigned examined_channels, even_channels;         // see wer_is_channel_even()
};

static inline struct wer_cpu_storage *wer_storage_of(const struct wer_target *target)
{
    return target->storage;
}

// `pair` is 1 for the blue and alpha of halves. Bytes have one plane, which either gives.
struct wer_level wer_level_of(const struct wer_target *target, int level, int pair);

static inline uint32_t *wer_texel_at(const struct wer_level *level, int x, int y)
{
    return (uint32_t *)(level->pixels + (size_t)y * level->stride) + x;
}

// Makes room to draw on a target, and for the levels that it says it has. Its pixels are kept.
bool wer_storage_reserve(struct wer_target *target, struct wer_error *err);

bool wer_storage_upload(struct wer_target *texture, int level, const struct wer_image *image,
                        struct wer_error *err);

// Whether a channel of a texture that has ranges is the same in every texel of every level.
bool wer_is_channel_even(const struct wer_target *texture, int channel);

void wer_storage_forget_tiles(struct wer_cpu_storage *storage);

void wer_storage_release(struct wer_target *target);

enum { WER_FARTHEST_TEXEL = 0x3f800000 }; // a depth of 1

void wer_fill_texels(uint32_t *row, uint32_t texel, int count);

// Each of these is for a rectangle of a target that can be drawn on. `texels` has one for each pair.
void wer_fill_rect(const struct wer_target *target, const int rect[4], const uint32_t texels[2]);

// The top left of `from`, which has the same format, lies at `origin`.
void wer_copy_texels(const struct wer_target *target, const int rect[4], const struct wer_target *from,
                     const int origin[2]);

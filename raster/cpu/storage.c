#include "raster/cpu/storage.h"

#include "core/base/pages.h"
#include "raster/cpu/multisample.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

static int stored_rows(const struct wer_target *target, int level)
{
    int height = wer_level_side(target, level, 1);
    return target->slices > 0 ? (height + 1) * target->slices : height;
}

struct wer_level wer_level_of(const struct wer_target *target, int level, int pair)
{
    const struct wer_cpu_storage *storage = wer_storage_of(target);
    struct wer_level found = { .pixels = storage->pixels };
    for (int i = 0; i <= level; i++) {
        found.pixels += (size_t)found.stride * found.size[1];
        found.size[0] = wer_level_side(target, i, 0);
        found.size[1] = stored_rows(target, i);
        found.stride = (int)wer_format_bytes(storage->format, found.size[0], 1);
    }
    if (pair == 1 && wer_format_is_float(storage->format))
        found.pixels += found.stride / 2;
    return found;
}

static size_t count_bytes(const struct wer_target *target, enum wer_format format)
{
    if (target->planes == WER_PLANES_MULTISAMPLED)
        return wer_multisampled_bytes(target);
    size_t bytes = WER_OVERREAD;
    for (int i = 0; i <= target->top_level; i++)
        bytes += wer_format_bytes(format, wer_level_side(target, i, 0), stored_rows(target, i));
    return bytes;
}

static bool reserve(struct wer_target *target, enum wer_format format, struct wer_error *err)
{
    if (!target->storage)
        target->storage = calloc(1, sizeof(struct wer_cpu_storage));
    struct wer_cpu_storage *storage = wer_storage_of(target);
    if (!storage)
        return wer_fail_memory(err);
    storage->format = format;
    size_t bytes = count_bytes(target, format);
    if (bytes <= storage->capacity)
        return true;

    // Most of a multisampled tile is never touched, which huge pages would spoil.
    void *pixels =
        target->planes == WER_PLANES_MULTISAMPLED ? aligned_alloc(CACHE_LINE, bytes) : wer_alloc_large(bytes);
    if (!pixels)
        return wer_fail_memory(err);
    if (storage->pixels)
        memcpy(pixels, storage->pixels, storage->capacity);
    free(storage->pixels);
    storage->pixels = pixels;
    storage->capacity = bytes;
    return true;
}

bool wer_storage_reserve(struct wer_target *target, struct wer_error *err)
{
    if (target->storage)
        return reserve(target, wer_storage_of(target)->format, err);
    bool halves = wer_format_is_float(target->format) && target->planes != WER_PLANES_DEPTH;
    return reserve(target, halves ? WER_RGBA16F : WER_RGBA8, err);
}

static void store_halves(uint8_t *row, const uint8_t *pixels, size_t width, size_t channels)
{
    const size_t half = sizeof(uint16_t);
    memset(row, 0, width * 4 * half);
    for (size_t x = 0; x < width; x++)
        for (size_t c = 0; c < channels; c++)
            memcpy(row + ((c / 2 * width + x) * 2 + c % 2) * half, pixels + (x * channels + c) * half, half);
}

bool wer_storage_upload(struct wer_target *texture, int level, const struct wer_image *image,
                        struct wer_error *err)
{
    bool halves = wer_format_is_float(texture->format);
    if (!reserve(texture, halves ? WER_RGBA16F : texture->format, err))
        return false;
    const struct wer_level to = wer_level_of(texture, level, 0);
    const int height = wer_level_side(texture, level, 1);
    for (int y = 0; y < to.size[1]; y++) {
        int slice = y / (height + 1), source_row = slice * height + y % (height + 1) % height;
        const uint8_t *from = image->pixels + wer_format_bytes(image->format, image->width, source_row);
        uint8_t *row = to.pixels + (size_t)y * to.stride;
        if (halves)
            store_halves(row, from, to.size[0], wer_format_channels(image->format));
        else
            memcpy(row, from, to.stride);
    }
    struct wer_cpu_storage *storage = wer_storage_of(texture);
    wer_arena_free(&storage->derived);
    storage->peaks = NULL;
    memset((void *)storage->clearances, 0, sizeof(storage->clearances));
    storage->copies = (struct wer_table){ 0 };
    storage->examined_channels = storage->even_channels = 0;
    return true;
}

bool wer_is_channel_even(const struct wer_target *texture, int channel)
{
    struct wer_cpu_storage *storage = wer_storage_of(texture);
    const unsigned bit = 1u << channel;
    if (storage->examined_channels & bit)
        return storage->even_channels & bit;
    const uint8_t *first = storage->pixels + channel;
    const uint8_t *end = storage->pixels + count_bytes(texture, storage->format) - WER_OVERREAD;
    const uint8_t *at = texture->top_level > 0 ? wer_level_of(texture, 1, 0).pixels + channel : end;
    bool even = texture->ranges->whole.low[channel] == texture->ranges->whole.high[channel];
    for (; even && at < end; at += wer_format_channels(storage->format))
        even = *at == *first;
    storage->examined_channels |= bit;
    storage->even_channels |= even ? bit : 0;
    return even;
}

void wer_storage_forget_tiles(struct wer_cpu_storage *storage)
{
    free(storage->tile_hashes);
    storage->tile_hashes = NULL;
}

void wer_storage_release(struct wer_target *target)
{
    struct wer_cpu_storage *storage = wer_storage_of(target);
    if (!storage)
        return;
    free(storage->pixels);
    wer_arena_free(&storage->derived);
    free(storage->tile_hashes);
    free(storage);
    target->storage = NULL;
}

WER_VECTORISED void wer_fill_texels(uint32_t *row, uint32_t texel, int count)
{
    for (int x = 0; x < count; x++)
        row[x] = texel;
}

static int count_pairs(const struct wer_target *target)
{
    return wer_format_is_float(wer_storage_of(target)->format) ? 2 : 1;
}

void wer_fill_rect(const struct wer_target *target, const int rect[4], const uint32_t texels[2])
{
    for (int pair = 0; pair < count_pairs(target); pair++) {
        const struct wer_level plane = wer_level_of(target, 0, pair);
        for (int y = rect[1]; y < rect[3]; y++)
            wer_fill_texels(wer_texel_at(&plane, rect[0], y), texels[pair], rect[2] - rect[0]);
    }
}

static void widen(uint32_t *to, const uint8_t *from, int count, size_t bytes)
{
    for (int x = 0; x < count; x++) {
        to[x] = 0;
        memcpy(&to[x], from + x * bytes, bytes);
    }
}

void wer_copy_texels(const struct wer_target *target, const int rect[4], const struct wer_target *from,
                     const int origin[2])
{
    if (target == from)
        return;
    const size_t bytes = wer_format_channels(wer_storage_of(from)->format);
    const int count = rect[2] - rect[0];
    for (int pair = 0; pair < count_pairs(target); pair++) {
        const struct wer_level to = wer_level_of(target, 0, pair), source = wer_level_of(from, 0, pair);
        for (int y = rect[1]; y < rect[3]; y++) {
            const uint8_t *row =
                source.pixels + (size_t)(y - origin[1]) * source.stride + (rect[0] - origin[0]) * bytes;
            if (bytes == sizeof(uint32_t))
                memcpy(wer_texel_at(&to, rect[0], y), row, count * bytes);
            else
                widen(wer_texel_at(&to, rect[0], y), row, count, bytes);
        }
    }
}

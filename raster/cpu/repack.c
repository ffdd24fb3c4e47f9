#include "raster/cpu/repack.h"

#include <string.h>

enum { MOST_REPACKED_TEXELS = 1 << 20 };

// What tells a texture's copies apart.
enum form { TRANSPOSED, QUADS, PYRAMID_OF_QUADS };

static uint64_t key_of(enum form form, int level, struct wer_quad_layout layout)
{
    return (uint64_t)form << 16 | level << 8 | layout.channels << 1 | layout.repeat;
}

static void *find_copy(const struct wer_target *texture, uint64_t key)
{
    return wer_table_get_number(&wer_storage_of(texture)->copies, key);
}

static void *new_copy(const struct wer_target *texture, uint64_t key, size_t bytes)
{
    struct wer_cpu_storage *storage = wer_storage_of(texture);
    void *copy = wer_arena_alloc(&storage->derived, 1, bytes);
    return copy && wer_table_set_number(&storage->copies, &storage->derived, key, copy) ? copy : NULL;
}

bool wer_is_worth_repacking(const struct wer_target *texture)
{
    // Only a texture of bytes that never changes has ranges.
    return texture->ranges && texture->slices == 0 &&
           (int64_t)texture->size[0] * texture->size[1] <= MOST_REPACKED_TEXELS;
}

struct wer_level wer_transposed_level(const struct wer_target *texture, int level)
{
    const struct wer_level from = wer_level_of(texture, level, 0);
    const int bytes = wer_format_channels(wer_storage_of(texture)->format);
    const uint64_t key = key_of(TRANSPOSED, level, (struct wer_quad_layout){ 0 });
    struct wer_level to = { .pixels = find_copy(texture, key),
                            .size = { from.size[1], from.size[0] },
                            .stride = from.size[1] * bytes };
    if (to.pixels)
        return to;
    to.pixels = new_copy(texture, key, (size_t)to.stride * to.size[1] + WER_OVERREAD);
    for (size_t y = 0; to.pixels && y < (size_t)to.size[1]; y++)
        for (size_t x = 0; x < (size_t)to.size[0]; x++)
            memcpy(to.pixels + y * to.stride + x * bytes, from.pixels + x * from.stride + y * bytes, bytes);
    return to;
}

// Of a texel that may lie just outside.
static size_t wrap(int texel, int side, bool repeat)
{
    if (repeat)
        return (texel + side) % side;
    return WER_CLAMP(texel, 0, side - 1);
}

static void repack_channel(const struct wer_level *level, size_t texel_bytes, int channel, bool repeat,
                           uint32_t *out, size_t words)
{
    const int width = level->size[0], height = level->size[1];
    for (int y = 0; y <= height; y++) {
        const uint8_t *upper = level->pixels + wrap(y - 1, height, repeat) * level->stride + channel;
        const uint8_t *lower = level->pixels + wrap(y, height, repeat) * level->stride + channel;
        size_t at = wrap(-1, width, repeat) * texel_bytes;
        uint32_t left = upper[at] | (uint32_t)lower[at] << 16;
        for (int x = 0; x <= width; x++, out += words) {
            at = (x < width ? (size_t)x : wrap(x, width, repeat)) * texel_bytes;
            uint32_t right = upper[at] | (uint32_t)lower[at] << 16;
            *out = left | right << 8;
            left = right;
        }
    }
}

static void repack_level(const struct wer_target *texture, int level, struct wer_quad_layout layout,
                         void *quads)
{
    const struct wer_level texels = wer_level_of(texture, level, 0);
    const int texel_bytes = wer_format_channels(wer_storage_of(texture)->format);
    uint32_t *word = quads;
    for (int channel = 0; channel < 4; channel++)
        if (layout.channels & 1u << channel)
            repack_channel(&texels, texel_bytes, channel, layout.repeat, word++, wer_quad_words(layout));
}

const uint8_t *wer_quads_of(const struct wer_target *texture, int level, struct wer_quad_layout layout)
{
    const uint64_t key = key_of(QUADS, level, layout);
    uint8_t *quads = find_copy(texture, key);
    if (quads)
        return quads;
    quads = new_copy(texture, key, wer_quad_bytes(texture, level, layout));
    if (quads)
        repack_level(texture, level, layout, quads);
    return quads;
}

bool wer_use_quads(const struct wer_target *texture, int channel, struct wer_sampler *sampler)
{
    const struct wer_quad_layout layout = { .channels = 1u << channel, .repeat = sampler->repeat };
    size_t bytes = 0;
    for (int level = 0; level < sampler->level_count; level++) {
        sampler->level_offsets[level] = (uint32_t)bytes;
        bytes += wer_quad_bytes(texture, level, layout);
    }
    const uint64_t key = key_of(PYRAMID_OF_QUADS, sampler->level_count, layout);
    sampler->channel = channel;
    sampler->quads = find_copy(texture, key);
    if (sampler->quads)
        return true;
    uint8_t *quads = new_copy(texture, key, bytes);
    for (int level = 0; quads && level < sampler->level_count; level++)
        repack_level(texture, level, layout, quads + sampler->level_offsets[level]);
    sampler->quads = quads;
    return quads != NULL;
}

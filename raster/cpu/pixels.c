#include "raster/cpu/pixels.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

struct wer_level wer_level_of(const struct wer_target *target, int level, int pair)
{
    struct wer_level found = { .pixels = target->pixels };
    for (int i = 0; i <= level; i++) {
        found.pixels += (size_t)found.stride * found.size[1];
        found.size[0] = WER_MAX(target->size[0] >> i, 1);
        found.size[1] = WER_MAX(target->size[1] >> i, 1);
        found.stride = (int)wer_format_bytes(target->format, found.size[0], 1);
    }
    found.pixels += pair * found.stride / 2;
    return found;
}

bool wer_make_room(struct wer_target *target, struct wer_error *err)
{
    size_t bytes = WER_OVERREAD;
    for (int i = 0; i < wer_level_count(target); i++)
        bytes += wer_format_bytes(target->format, WER_MAX(target->size[0] >> i, 1),
                                  WER_MAX(target->size[1] >> i, 1));
    if (bytes <= target->room)
        return true;
    wer_target_free_pixels(target);
    if (posix_memalign((void **)&target->pixels, bytes < HUGE_PAGE ? CACHE_LINE : HUGE_PAGE, bytes) != 0)
        return wer_fail_memory(err);
    if (bytes >= HUGE_PAGE) // fewer faults, and fewer misses when sampling across rows
        madvise(target->pixels, bytes, MADV_HUGEPAGE);
    target->room = bytes;
    return true;
}

WER_VECTORISED static void pair_row(uint32_t *restrict row, size_t width, bool apart)
{
    uint32_t old[2 * WER_MAX_SIDE];
    memcpy(old, row, 2 * width * sizeof(*row));
    for (size_t x = 0; apart && x < width; x++)
        row[x] = old[2 * x], row[width + x] = old[2 * x + 1];
    for (size_t x = 0; !apart && x < width; x++)
        row[2 * x] = old[x], row[2 * x + 1] = old[width + x];
}

void wer_pair_halves(const struct wer_target *target, bool apart)
{
    for (int i = 0; target->format == WER_RGBA16F && i < wer_level_count(target); i++) {
        struct wer_level level = wer_level_of(target, i, 0);
        for (size_t y = 0; y < (size_t)level.size[1]; y++)
            pair_row((uint32_t *)(level.pixels + y * level.stride), level.size[0], apart);
    }
}

#include "core/image/image.h"

#include "core/base/limits.h"

#include <inttypes.h>
#include <stdlib.h>

bool wer_check_size(int64_t width, int64_t height, struct wer_error *err)
{
    if (width < 1 || height < 1)
        return wer_fail(err, WER_E_INPUT, "%" PRId64 "x%" PRId64 " is not a size", width, height);
    if (width > WER_MAX_SIDE || height > WER_MAX_SIDE)
        return wer_fail(err, WER_E_LIMIT, "%" PRId64 "x%" PRId64 " is past the limit of %d pixels a side",
                        width, height, WER_MAX_SIDE);
    return true;
}

bool wer_image_alloc(struct wer_image *image, int width, int height, enum wer_format format,
                     struct wer_error *err)
{
    if (!wer_check_size(width, height, err))
        return false;
    *image = (struct wer_image){ malloc(wer_format_bytes(format, width, height)), width, height, format };
    return image->pixels || wer_fail_memory(err);
}

void wer_image_free(struct wer_image *image)
{
    free(image->pixels);
    *image = (struct wer_image){ 0 };
}

bool wer_image_is_opaque(const struct wer_image *image, int width, int height)
{
    if (image->format != WER_RGBA8)
        return image->format != WER_RGBA16F;
    for (int y = 0; y < height; y++) {
        const uint8_t *row = image->pixels + (size_t)y * image->width * 4;
        uint8_t alpha = 255;
        for (int x = 0; x < width; x++)
            alpha &= row[x * 4 + 3];
        if (alpha != 255)
            return false;
    }
    return true;
}

#include "core/format/dxt.h"
#include "core/format/etc.h"
#include "core/format/tex_variant.h"
#include "core/media/picture.h"

#include <limits.h>
#include <lz4.h>
#include <stdlib.h>
#include <string.h>

enum { LZ4_BEST_RATIO = 255 };

static const struct layout {
    const char *name;
    enum wer_format decoded;
    int pixel_bytes, block_bytes; // as stored; one of them is 0
    void (*decode_blocks)(enum wer_tex_format format, const uint8_t *blocks, struct wer_image *image);
} layouts[] = {
    [WER_TEX_RGBA8888] = { "RGBA8888", WER_RGBA8, .pixel_bytes = 4 },
    [WER_TEX_RGB888] = { "RGB888", WER_RGBA8, .pixel_bytes = 3 },
    [WER_TEX_ETC1] = { "ETC1", WER_RGBA8, .block_bytes = 8, .decode_blocks = wer_etc_decode },
    [WER_TEX_ETC2_RGBA8] = { "ETC2", WER_RGBA8, .block_bytes = 16, .decode_blocks = wer_etc_decode },
    [WER_TEX_DXT5] = { "DXT5", WER_RGBA8, .block_bytes = 16, .decode_blocks = wer_dxt_decode },
    [WER_TEX_DXT3] = { "DXT3", WER_RGBA8, .block_bytes = 16, .decode_blocks = wer_dxt_decode },
    [WER_TEX_DXT1] = { "DXT1", WER_RGBA8, .block_bytes = 8, .decode_blocks = wer_dxt_decode },
    [WER_TEX_RG88] = { "RG88", WER_RG8, .pixel_bytes = 2 },
    [WER_TEX_R8] = { "R8", WER_R8, .pixel_bytes = 1 },
    [WER_TEX_RG1616F] = { "RG1616F", WER_RG16F, .pixel_bytes = 4 },
    [WER_TEX_R16F] = { "R16F", WER_R16F, .pixel_bytes = 2 },
    [WER_TEX_RGBA16161616F] = { "RGBA16161616F", WER_RGBA16F, .pixel_bytes = 8 },
    [WER_TEX_RGB161616F] = { "RGB161616F", WER_RGBA16F, .pixel_bytes = 6 },
};

const char *wer_tex_format_name(enum wer_tex_format format)
{
    return (unsigned)format < WER_COUNT(layouts) ? layouts[format].name : NULL;
}

enum wer_format wer_tex_decoded_format(const struct wer_texture *texture)
{
    return texture->embedded || !wer_tex_format_name(texture->format) ? WER_RGBA8
                                                                      : layouts[texture->format].decoded;
}

static bool unpack(const struct wer_tex_level *level, uint8_t *out, size_t size, struct wer_error *err)
{
    if (!level->lz4) {
        memcpy(out, level->data.data, size);
        return true;
    }
    // LZ4 also succeeds on a block that is shorter than promised.
    int unpacked = size > INT_MAX || level->data.size > INT_MAX
                       ? -1
                       : LZ4_decompress_safe((const char *)level->data.data, (char *)out,
                                             (int)level->data.size, (int)size);
    return (size_t)unpacked == size || wer_fail(err, WER_E_INPUT, "the LZ4 data is damaged");
}

static void add_opaque_alpha(const uint8_t *rgb, struct wer_image *image)
{
    static const uint8_t one_byte[] = { 0xff }, one_half[] = { 0x00, 0x3c };
    size_t channel = wer_format_is_float(image->format) ? 2 : 1;
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        memcpy(image->pixels + i * 4 * channel, rgb + i * 3 * channel, 3 * channel);
        memcpy(image->pixels + (i * 4 + 3) * channel, channel == 2 ? one_half : one_byte, channel);
    }
}

static size_t raw_size(const struct layout *layout, int width, int height)
{
    return (size_t)width * height * layout->pixel_bytes +
           (size_t)((width + 3) / 4) * ((height + 3) / 4) * layout->block_bytes;
}

static bool decode_raw(enum wer_tex_format format, const struct wer_tex_level *level, struct wer_image *image,
                       struct wer_error *err)
{
    if (!wer_tex_format_name(format))
        return wer_fail(err, WER_E_INPUT, "pixel format %d is not supported", (int)format);
    const struct layout *layout = &layouts[format];
    int width = level->width, height = level->height * level->depth;
    size_t size = raw_size(layout, width, height);
    if (level->data.size * (level->lz4 ? LZ4_BEST_RATIO : 1) < size)
        return wer_fail(err, WER_E_INPUT, "%zu bytes are too few for %dx%d %s", level->data.size, width,
                        height, layout->name);
    if (!wer_image_alloc(image, width, height, layout->decoded, err))
        return false;
    if (!layout->block_bytes && size == wer_format_bytes(image->format, width, height))
        return unpack(level, image->pixels, size, err);

    uint8_t *stored = malloc(size);
    bool ok = stored ? unpack(level, stored, size, err) : wer_fail_memory(err);
    if (ok && layout->block_bytes)
        layout->decode_blocks(format, stored, image);
    else if (ok)
        add_opaque_alpha(stored, image);
    free(stored);
    return ok;
}

static bool decode_embedded(const struct wer_tex_level *level, struct wer_image *image, struct wer_error *err)
{
    if (!wer_embedded_picture_decode(level->data, image, err))
        return false;
    return (image->width == level->width && image->height == level->height * level->depth) ||
           wer_fail(err, WER_E_INPUT, "the picture inside is %dx%d, not %dx%d", image->width, image->height,
                    level->width, level->height * level->depth);
}

// Nothing says whether a patch's pixels are packed, but their size does.
static bool decode_patch(enum wer_tex_format format, const struct wer_tex_patch *patch,
                         struct wer_image *image, struct wer_error *err)
{
    if (patch->embedded)
        return wer_embedded_picture_decode(patch->data, image, err);
    if (!wer_check_size(patch->width, patch->height, err))
        return false;
    struct wer_tex_level level = {
        .width = patch->width, .height = patch->height, .depth = 1, .data = patch->data
    };
    level.lz4 = wer_tex_format_name(format) &&
                patch->data.size != raw_size(&layouts[format], level.width, level.height);
    return decode_raw(format, &level, image, err);
}

static bool apply_patches(enum wer_tex_format format, const struct wer_tex_level *level,
                          struct wer_image *image, struct wer_error *err)
{
    bool ok = true;
    for (int i = 0; ok && i < level->patches.count; i++) {
        struct wer_image pixels = { 0 };
        if (!level->patches.items[i].chosen)
            continue;
        ok = decode_patch(format, &level->patches.items[i], &pixels, err) &&
             (pixels.format == image->format ||
              wer_fail(err, WER_E_INPUT, "its pixels are of another format"));
        if (ok)
            wer_tex_apply_patch(&level->patches.items[i], &pixels, image);
        wer_image_free(&pixels);
    }
    return ok || wer_fail_in(err, "a variant");
}

static bool decode_video(struct wer_video *video, const struct wer_tex_level *level, struct wer_image *image,
                         struct wer_error *err)
{
    return wer_image_alloc(image, level->width, level->height, WER_RGBA8, err) &&
           wer_video_pixels(video, image, err);
}

bool wer_tex_decode(const struct wer_texture *texture, int page, int level, struct wer_image *image,
                    struct wer_error *err)
{
    const struct wer_tex_level *stored = &texture->pages.items[page].levels.items[level];
    *image = (struct wer_image){ 0 };
    if (texture->video ? decode_video(texture->video, stored, image, err)
                       : (texture->embedded ? decode_embedded(stored, image, err)
                                            : decode_raw(texture->format, stored, image, err)) &&
                             apply_patches(texture->format, stored, image, err))
        return true;
    wer_image_free(image);
    return wer_fail_in(err, "image %d, mip level %d", page, level);
}

#include "encode/texture_export.h"

#include "encode/gif.h"
#include "encode/png.h"

#include <math.h>
#include <stdlib.h>

static uint8_t byte_of_half(const uint8_t *half)
{
    int exponent = half[1] >> 2 & 31, fraction = (half[1] & 3) << 8 | half[0];
    float value = half[1] & 0x80
                      ? 0
                      : ldexpf((float)(exponent ? fraction + 1024 : fraction), WER_MAX(exponent, 1) - 25);
    return (uint8_t)lroundf(fminf(value, 1) * 255);
}

static void read_texel(const struct wer_image *page, int x, int y, uint8_t out[4])
{
    int channels = wer_format_channels(page->format);
    const uint8_t *texel =
        page->pixels + ((size_t)y * page->width + x) * wer_format_bytes(page->format, 1, 1);
    out[2] = 0;
    out[3] = 255;
    for (size_t c = 0; c < (size_t)channels; c++)
        out[c] = wer_format_is_float(page->format) ? byte_of_half(texel + 2 * c) : texel[c];
    if (channels == 1)
        out[1] = out[2] = out[0];
}

// Fills `out` with the part of the page that a frame names, which may lie on its side.
static void cut_out(const struct wer_image *page, const struct wer_tex_frame *frame, struct wer_image *out)
{
    uint8_t *pixel = out->pixels;
    for (int y = 0; y < out->height; y++) {
        for (int x = 0; x < out->width; x++, pixel += 4) {
            double u = (x + 0.5) / out->width, v = (y + 0.5) / out->height;
            int column = (int)(frame->origin[0] + u * frame->across[0] + v * frame->down[0]);
            int row = (int)(frame->origin[1] + u * frame->across[1] + v * frame->down[1]);
            read_texel(page, WER_CLAMP(column, 0, page->width - 1), WER_CLAMP(row, 0, page->height - 1),
                       pixel);
        }
    }
}

static bool export_page(const struct wer_texture *texture, int index, const char *stem, struct wer_error *err)
{
    struct wer_image page, cropped = { 0 };
    struct wer_bytes png = { 0 };
    if (!wer_tex_decode(texture, index, 0, &page, err))
        return false;
    bool whole = index > 0 || texture->flags & (WER_TEX_SHEET | WER_TEX_VOLUME);
    int width = whole ? page.width : texture->image_size[0],
        height = whole ? page.height : texture->image_size[1];
    bool ok = wer_image_alloc(&cropped, width, height, WER_RGBA8, err);
    if (ok)
        cut_out(&page, &(struct wer_tex_frame){ .across = { (float)width, 0 }, .down = { 0, (float)height } },
                &cropped);
    char path[PATH_MAX + 32];
    snprintf(path, sizeof(path), index ? "%s.%d.png" : "%s.png", stem, index);
    wer_unlink_special(path);
    ok = ok &&
         wer_png_encode(&(struct wer_picture){ cropped.pixels, width, height, false }, true, &png, err) &&
         wer_write_file(path, png.data, png.size, err);
    free((void *)png.data);
    wer_image_free(&cropped);
    wer_image_free(&page);
    return ok;
}

static bool export_animation(const struct wer_texture *texture, const char *path, struct wer_error *err)
{
    struct wer_gif gif = { 0 };
    struct wer_image page = { 0 }, out = { 0 };
    const int *size = texture->picture_size;
    bool ok = wer_image_alloc(&out, size[0], size[1], WER_RGBA8, err) &&
              wer_gif_open(&gif, path, (struct wer_gif_opts){ size[0], size[1], .alpha = true }, err);
    for (int i = 0; ok && i < texture->frames.count; i++) {
        const struct wer_tex_frame *frame = &texture->frames.items[i];
        if (i == 0 || frame->page != frame[-1].page) {
            wer_image_free(&page);
            ok = wer_tex_decode(texture, frame->page, 0, &page, err);
        }
        if (ok)
            cut_out(&page, frame, &out);
        ok = ok && wer_gif_write(&gif, &(struct wer_picture){ out.pixels, size[0], size[1], false },
                                 frame->duration, err);
    }
    ok = ok && wer_gif_complete(&gif, err) && wer_staged_commit(&gif.file, err);
    wer_gif_close(&gif);
    wer_image_free(&page);
    wer_image_free(&out);
    return ok;
}

bool wer_export_texture(const struct wer_texture *texture, const char *stem, struct wer_error *err)
{
    char path[PATH_MAX + 32];
    snprintf(path, sizeof(path), "%s.%s", stem, texture->flags & WER_TEX_VIDEO ? "mp4" : "gif");
    if (texture->flags & (WER_TEX_VIDEO | WER_TEX_SHEET))
        wer_unlink_special(path);
    if (texture->flags & WER_TEX_VIDEO)
        return wer_write_file(path, wer_tex_top_level(texture, 0)->data.data,
                              wer_tex_top_level(texture, 0)->data.size, err);
    for (int page = 0; page < texture->pages.count; page++)
        if (!export_page(texture, page, stem, err))
            return false;
    return texture->frames.count == 0 || export_animation(texture, path, err);
}

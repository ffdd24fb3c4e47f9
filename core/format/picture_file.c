#include "core/format/picture_file.h"

#include "core/base/cursor.h"
#include "core/format/plain_png.h"

#include <limits.h>
#include <png.h>
#include <stb/stb_image.h>
#include <stdlib.h>
#include <turbojpeg.h>

static void read_png_bytes(png_structp png, png_bytep out, size_t size)
{
    struct wer_cursor *in = png_get_io_ptr(png);
    struct wer_bytes bytes = wer_read_bytes(in, size);
    if (in->overrun)
        png_error(png, "the data ends early");
    memcpy(out, bytes.data, size);
}

static void on_png_error(png_structp png, png_const_charp message)
{
    wer_set_error(png_get_error_ptr(png), WER_E_INPUT, "damaged PNG: %s", message);
    png_longjmp(png, 1);
}

static void on_png_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

// libpng's simplified reader would apply gamma.
static bool read_png(png_structp png, png_infop info, struct wer_image *image, struct wer_error *err)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_read_info(png, info);
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    if (!wer_image_alloc(image, (int)png_get_image_width(png, info), (int)png_get_image_height(png, info),
                         WER_RGBA8, err))
        return false;
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < image->height; y++)
            png_read_row(png, image->pixels + (size_t)y * image->width * 4, NULL);
    return true;
}

static bool decode_png(struct wer_bytes file, struct wer_image *image, struct wer_error *err)
{
    if (wer_plain_png_decode(file, image))
        return true;
    struct wer_cursor in = { .bytes = file };
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, err, on_png_error, on_png_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &in, read_png_bytes);
    bool ok = info ? read_png(png, info, image, err) : wer_fail_memory(err);
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}

static bool fail_jpeg(tjhandle jpeg, struct wer_error *err)
{
    // Real files often have stray bytes between segments, which libjpeg warns of and steps over.
    const char *message = tjGetErrorStr2(jpeg);
    if (tjGetErrorCode(jpeg) == TJERR_WARNING && !strstr(message, "remature end"))
        return true;
    return wer_fail(err, WER_E_INPUT, "damaged JPEG: %s", message);
}

static bool decode_jpeg(struct wer_bytes file, struct wer_image *image, struct wer_error *err)
{
    tjhandle jpeg = tjInitDecompress();
    if (!jpeg)
        return wer_fail_memory(err);
    int width = 0, height = 0, subsampling, colour_space;
    bool ok =
        (tjDecompressHeader3(jpeg, file.data, file.size, &width, &height, &subsampling, &colour_space) == 0 ||
         fail_jpeg(jpeg, err)) &&
        wer_image_alloc(image, width, height, WER_RGBA8, err) &&
        (tjDecompress2(jpeg, file.data, file.size, image->pixels, width, 0, height, TJPF_RGBA,
                       TJFLAG_ACCURATEDCT | TJFLAG_LIMITSCANS) == 0 ||
         fail_jpeg(jpeg, err));
    tjDestroy(jpeg);
    return ok;
}

static bool check_stb_header(struct wer_bytes file, struct wer_error *err)
{
    int width, height, channels;
    if (file.size > INT_MAX || !stbi_info_from_memory(file.data, (int)file.size, &width, &height, &channels))
        return wer_fail(err, WER_E_INPUT, "not a PNG, JPEG, GIF or TGA picture");
    return wer_check_size(width, height, err);
}

static bool decode_other(struct wer_bytes file, struct wer_image *image, struct wer_error *err)
{
    if (!check_stb_header(file, err))
        return false;
    int channels;
    image->pixels =
        stbi_load_from_memory(file.data, (int)file.size, &image->width, &image->height, &channels, 4);
    return image->pixels || wer_fail(err, WER_E_INPUT, "damaged picture: %s", stbi_failure_reason());
}

bool wer_picture_decode(struct wer_bytes file, struct wer_image *image, struct wer_error *err)
{
    *image = (struct wer_image){ .format = WER_RGBA8 };
    bool is_png = file.size >= 8 && png_sig_cmp(file.data, 0, 8) == 0;
    bool is_jpeg = file.size >= 2 && file.data[0] == 0xff && file.data[1] == 0xd8;
    if ((is_png ? decode_png : is_jpeg ? decode_jpeg : decode_other)(file, image, err))
        return true;
    wer_image_free(image);
    return false;
}

bool wer_gif_decode(struct wer_arena *arena, struct wer_bytes file, struct wer_gif_frames *animation,
                    struct wer_error *err)
{
    if (!check_stb_header(file, err))
        return false;
    int channels;
    animation->pixels =
        stbi_load_gif_from_memory(file.data, (int)file.size, &animation->delays, &animation->width,
                                  &animation->height, &animation->count, &channels, 4);
    if (!animation->pixels)
        return wer_fail(err, WER_E_INPUT, "damaged GIF: %s", stbi_failure_reason());
    bool pixels_owned = wer_arena_own(arena, free, animation->pixels);
    return (wer_arena_own(arena, free, animation->delays) && pixels_owned) || wer_fail_memory(err);
}

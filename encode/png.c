#include "encode/png.h"

#include "core/base/text.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

static void on_error(png_structp png, png_const_charp message)
{
    (void)message; // with a valid picture and a stream in memory, only memory can run out
    png_longjmp(png, 1);
}

static bool write_rows(png_structp png, png_infop info, const struct wer_picture *picture, bool alpha,
                       FILE *out)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_text software = { .compression = PNG_TEXT_COMPRESSION_NONE,
                          .key = (char[]){ "Software" },
                          .text = (char[]){ "werender" } };
    png_init_io(png, out);
    png_set_IHDR(png, info, picture->width, picture->height, 8,
                 alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_text(png, info, &software, 1);
    png_set_compression_level(png, 1);
    png_set_filter(png, 0, PNG_FILTER_UP);
    png_write_info(png, info);
    if (!alpha)
        png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (int y = 0; y < picture->height; y++)
        png_write_row(png, picture->pixels + (size_t)y * picture->width * 4);
    png_write_end(png, NULL);
    return true;
}

bool wer_png_encode(const struct wer_picture *picture, bool alpha, struct wer_bytes *file,
                    struct wer_error *err)
{
    struct wer_text stream;
    if (!wer_text_open(&stream))
        return wer_fail_memory(err);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, NULL);
    png_infop info = png_create_info_struct(png);
    bool ok = info && write_rows(png, info, picture, alpha, stream.out);
    png_destroy_write_struct(&png, &info);
    if (fclose(stream.out) == 0 && ok) {
        *file = (struct wer_bytes){ (uint8_t *)stream.data, stream.size };
        return true;
    }
    free(stream.data);
    return wer_fail_memory(err);
}

bool wer_png_is_ours(const char *path)
{
    static const char mark[] = "tEXtSoftware\0werender";
    char start[96];
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    size_t size = fread(start, 1, sizeof(start), file);
    fclose(file);
    return memmem(start, size, mark, sizeof(mark) - 1) != NULL;
}

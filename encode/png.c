// libdeflate packs a picture three times as fast as libpng's zlib, which leaves only the chunks to write.
#include "encode/png.h"

#include <endian.h>
#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SOFTWARE "Software\0werender"

enum { FILTER_UP = 2, COLOUR_RGB = 2, COLOUR_RGBA = 6, CHUNK_HEAD = 8, ROOM_FOR_CHUNKS = 128 };

static uint8_t *put_number(uint8_t *at, uint32_t number)
{
    return mempcpy(at, &(uint32_t){ htobe32(number) }, sizeof(number));
}

// Returns its end. `data` may be in its place already.
static uint8_t *put_chunk(uint8_t *at, const char type[4], const void *data, size_t size)
{
    memcpy(put_number(at, (uint32_t)size), type, 4);
    memmove(at + CHUNK_HEAD, data, size);
    return put_number(at + CHUNK_HEAD + size, libdeflate_crc32(0, at + 4, size + 4));
}

WER_VECTORISED static void subtract_rgb(uint8_t *restrict out, const uint8_t *row, const uint8_t *above,
                                        size_t width)
{
    for (size_t x = 0; x < width; x++)
        for (size_t c = 0; c < 3; c++)
            out[3 * x + c] = row[4 * x + c] - above[4 * x + c];
}

// `lines` has room for one more row, which is zeroed.
static void filter(const struct wer_picture *picture, bool alpha, size_t line_size, uint8_t *lines)
{
    size_t stride = (size_t)picture->width * 4;
    const uint8_t *above = lines + line_size * picture->height, *row = picture->pixels;
    for (int y = 0; y < picture->height; y++, above = row, row += stride, lines += line_size) {
        lines[0] = FILTER_UP;
        if (!alpha)
            subtract_rgb(lines + 1, row, above, picture->width);
        for (size_t i = 0; alpha && i < stride; i++)
            lines[1 + i] = row[i] - above[i];
    }
}

bool wer_png_encode(const struct wer_picture *picture, bool alpha, struct wer_bytes *file,
                    struct wer_error *err)
{
    size_t line_size = 1 + (size_t)picture->width * (alpha ? 4 : 3), size = line_size * picture->height;
    size_t bound = libdeflate_zlib_compress_bound(NULL, size);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    uint8_t *lines = calloc(size + (size_t)picture->width * 4, 1);
    uint8_t *start = compressor && lines ? malloc(bound + ROOM_FOR_CHUNKS) : NULL;
    if (start) {
        uint8_t header[13] = { [8] = 8, alpha ? COLOUR_RGBA : COLOUR_RGB };
        put_number(put_number(header, picture->width), picture->height);
        uint8_t *at = put_chunk(mempcpy(start, "\x89PNG\r\n\x1a\n", 8), "IHDR", header, sizeof(header));
        at = put_chunk(at, "tEXt", SOFTWARE, sizeof(SOFTWARE) - 1);
        filter(picture, alpha, line_size, lines);
        at = put_chunk(at, "IDAT", at + CHUNK_HEAD,
                       libdeflate_zlib_compress(compressor, lines, size, at + CHUNK_HEAD, bound));
        *file = (struct wer_bytes){ start, put_chunk(at, "IEND", "", 0) - start };
    }
    free(lines);
    libdeflate_free_compressor(compressor);
    return start || wer_fail_memory(err);
}

bool wer_png_is_ours(const char *path)
{
    static const char mark[] = "tEXt" SOFTWARE;
    char start[96];
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    size_t size = fread(start, 1, sizeof(start), file);
    fclose(file);
    return memmem(start, size, mark, sizeof(mark) - 1) != NULL;
}

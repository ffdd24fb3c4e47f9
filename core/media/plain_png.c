#include "core/media/plain_png.h"

#include "core/base/pages.h"
#include "core/media/chunks.h"

#include <libdeflate.h>
#include <stdlib.h>

enum { ZLIB_HEADER = 2, ROW_MARGIN = 32, DEFLATE_BEST_RATIO = 1032 };
enum { COLOUR_RGB = 2, COLOUR_RGBA = 6 };
enum { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH };

typedef uint8_t bytes16 __attribute__((vector_size(16)));
typedef uint32_t quads4 __attribute__((vector_size(16)));
typedef int16_t lanes __attribute__((vector_size(16))); // a pixel's channels, in the first four

// The size of the compressed data, which is also checked and gathered unless `out` is NULL. 0 if the rest of
// the file is not plain.
static size_t gather(struct wer_cursor in, uint8_t *out)
{
    // Transparency by colour, animation, and HDR or a wide gamut.
    static const char *const not_plain[] = { "tRNS", "acTL", "cICP", NULL };
    size_t size = 0;
    struct wer_chunk chunk;
    while (wer_read_chunk(&in, WER_PNG_CHUNKS, &chunk) && !in.overrun) {
        if (out && !wer_png_chunk_is_intact(&chunk))
            return 0;
        if (strcmp(chunk.type, "IEND") == 0)
            return size;
        if (strcmp(chunk.type, "IDAT") == 0) {
            if (out)
                memcpy(out + size, chunk.data.data, chunk.data.size);
            size += chunk.data.size;
        } else if (chunk.type[0] < 'a' || wer_index_of(chunk.type, not_plain) >= 0) {
            return 0;
        }
    }
    return 0;
}

static inline lanes load_pixel(const uint8_t *pixel)
{
    uint32_t bits;
    memcpy(&bits, pixel, sizeof(bits));
    return (lanes)__builtin_shufflevector((bytes16)(quads4){ bits }, (bytes16){ 0 }, 0, 16, 1, 17, 2, 18, 3,
                                          19, 4, 20, 5, 21, 6, 22, 7, 23);
}

static inline void store_pixel(uint8_t *pixel, lanes value)
{
    bytes16 packed = __builtin_shufflevector((bytes16)value, (bytes16)value, 0, 2, 4, 6, 0, 2, 4, 6, 0, 2, 4,
                                             6, 0, 2, 4, 6);
    memcpy(pixel, &packed, 4);
}

static inline lanes distance(lanes x)
{
    lanes result;
    for (int i = 0; i < 8; i++)
        result[i] = (int16_t)abs(x[i]);
    return result;
}

static inline lanes paeth(lanes left, lanes up, lanes corner)
{
    lanes to_left = distance(up - corner), to_up = distance(left - corner),
          to_corner = distance(left + (up - corner - corner));
    lanes corner_wins = to_up > to_corner, left_loses = (to_left > to_up) | (to_left > to_corner);
    return (left & ~left_loses) | (((up & ~corner_wins) | (corner & corner_wins)) & left_loses);
}

// Both rows have a margin after them.
WER_VECTORISED static bool unfilter(const uint8_t *restrict line, const uint8_t *restrict above,
                                    uint8_t *restrict row, int size, int channels)
{
    lanes left = { 0 }, corner = { 0 };
    switch (*line++) {
    case FILTER_NONE:
        memcpy(row, line, size);
        return true;
    case FILTER_UP:
        for (int i = 0; i < size; i++)
            row[i] = line[i] + above[i];
        return true;
    case FILTER_SUB:
        for (int i = 0; i < size; i += channels)
            store_pixel(row + i, left = (left + load_pixel(line + i)) & 255);
        return true;
    case FILTER_AVERAGE:
        for (int i = 0; i < size; i += channels)
            store_pixel(row + i, left = (load_pixel(line + i) + ((left + load_pixel(above + i)) >> 1)) & 255);
        return true;
    case FILTER_PAETH:
        for (int i = 0; i < size; i += channels) {
            lanes up = load_pixel(above + i);
            store_pixel(row + i, left = (load_pixel(line + i) + paeth(left, up, corner)) & 255);
            corner = up;
        }
        return true;
    default:
        return false;
    }
}

WER_VECTORISED static void add_alpha(const uint8_t *restrict row, uint8_t *restrict out, int width)
{
    for (int x = 0; x < width; x += 4) {
        bytes16 rgb, opaque = ~(bytes16){ 0 };
        memcpy(&rgb, row + 3 * x, sizeof(rgb));
        rgb = __builtin_shufflevector(rgb, opaque, 0, 1, 2, 16, 3, 4, 5, 16, 6, 7, 8, 16, 9, 10, 11, 16);
        if (x + 4 <= width)
            memcpy(out + 4 * x, &rgb, sizeof(rgb));
        else
            memcpy(out + 4 * x, &rgb, (size_t)4 * (width - x));
    }
}

static bool read_rows(const uint8_t *lines, int channels, struct wer_image *image)
{
    int size = image->width * channels;
    uint8_t *rows = calloc(2, size + ROW_MARGIN);
    bool ok = rows != NULL;
    for (int y = 0; ok && y < image->height; y++) {
        uint8_t *row = rows + y % 2 * (size + ROW_MARGIN),
                *out = image->pixels + (size_t)y * image->width * 4;
        ok = unfilter(lines + (size_t)y * (size + 1), rows + (y + 1) % 2 * (size + ROW_MARGIN), row, size,
                      channels);
        if (channels == 3)
            add_alpha(row, out, image->width);
        else
            memcpy(out, row, size);
    }
    free(rows);
    return ok;
}

// One buffer holds the compressed data at its start and the filtered lines at its end. The pixels then
// overwrite both, and never catch up with the line that is being read.
static bool read_pixels(struct wer_cursor in, int channels, struct wer_image *image)
{
    size_t packed = gather(in, NULL), lines = ((size_t)image->width * channels + 1) * image->height;
    size_t size = WER_MAX(packed + lines, wer_format_bytes(WER_RGBA8, image->width, image->height));
    if (packed <= ZLIB_HEADER || lines / DEFLATE_BEST_RATIO > packed)
        return false;
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    uint8_t *buffer = image->pixels = wer_alloc_large(size + ROW_MARGIN);
    // The chunks' CRCs have covered the data, so zlib's own checksum is passed over.
    bool ok = inflater && buffer && gather(in, buffer) == packed &&
              libdeflate_deflate_decompress(inflater, buffer + ZLIB_HEADER, packed - ZLIB_HEADER,
                                            buffer + size - lines, lines, NULL) == LIBDEFLATE_SUCCESS &&
              read_rows(buffer + size - lines, channels, image);
    libdeflate_free_decompressor(inflater);
    return ok;
}

bool wer_plain_png_decode(struct wer_bytes file, struct wer_image *image)
{
    if (!wer_has_tag(file, 0, WER_PNG_SIGNATURE))
        return false;
    struct wer_cursor in = wer_first_chunk(file, WER_PNG_CHUNKS);
    struct wer_chunk chunk;
    if (!wer_read_chunk(&in, WER_PNG_CHUNKS, &chunk) || in.overrun)
        return false;
    if (strcmp(chunk.type, "IHDR") != 0 || !wer_png_chunk_is_intact(&chunk))
        return false;
    struct wer_cursor header = { .bytes = chunk.data };
    int64_t width = (int64_t)wer_read_number(&header, 4, WER_BIG_ENDIAN);
    int64_t height = (int64_t)wer_read_number(&header, 4, WER_BIG_ENDIAN);
    uint64_t depth = wer_read_number(&header, 1, WER_BIG_ENDIAN);
    uint64_t colour_type = wer_read_number(&header, 1, WER_BIG_ENDIAN);
    uint64_t methods = wer_read_number(&header, 3, WER_BIG_ENDIAN); // of compression, filtering and interlace
    if (header.overrun || depth != 8 || (colour_type != COLOUR_RGB && colour_type != COLOUR_RGBA) || methods)
        return false;
    struct wer_error unsized;
    if (!wer_check_size(width, height, &unsized))
        return false;
    *image = (struct wer_image){ .width = (int)width, .height = (int)height, .format = WER_RGBA8 };
    if (read_pixels(in, colour_type == COLOUR_RGB ? 3 : 4, image))
        return true;
    wer_image_free(image);
    return false;
}

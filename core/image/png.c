// ISA-L packs a picture several times as fast as libpng's zlib, and in strips that can be joined. That leaves
// only the chunks to write.
#include "core/image/png.h"

#include <assert.h>
#include <endian.h>
#include <inttypes.h>
#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#define SOFTWARE "Software\0werender"
#define CHECKSUM "Checksum"
#define FASTEST_ZLIB "\x78\x01" // a stream's header

enum { FILTER_UP = 2, COLOUR_RGB = 2, COLOUR_RGBA = 6, ROOM_FOR_CHUNKS = 256 };
enum { LEAST_STRIP_SIZE = 80000 }; // bytes. Each has a table of codes, and no matches from before it

struct wer_png_strip {
    uint8_t *packed; // whole blocks of deflate, which end on a byte
    size_t packed_size, size;
    uint32_t adler; // of what was packed
    bool is_current;
};

// Sizes in bytes.
enum {
    CHUNK_HEAD = 8,
    EMPTY_CHUNK = CHUNK_HEAD + 4,
    SIGNATURE_AND_HEADER = 8 + EMPTY_CHUNK + 13,
    BEFORE_PIXELS = SIGNATURE_AND_HEADER + EMPTY_CHUNK + sizeof(SOFTWARE) - 1,
    SEAL_TEXT = sizeof(CHECKSUM) + 16,
    SEALED_END = EMPTY_CHUNK + SEAL_TEXT + EMPTY_CHUNK,
};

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

WER_VECTORISED static void subtract(uint8_t *restrict out, const uint8_t *row, const uint8_t *above,
                                    size_t size)
{
    for (size_t i = 0; i < size; i++)
        out[i] = row[i] - above[i];
}

static size_t strip_size(const struct wer_png *png)
{
    return png->line_size * png->strip_height;
}

// Bytes that do not pack are stored, in blocks of 64 KiB with a few bytes before each.
static size_t packed_bound(const struct wer_png *png)
{
    return strip_size(png) + strip_size(png) / 1024 + 1024;
}

// ISA-L's tables, and then a strip's lines.
static size_t scratch_size(const struct wer_png *png)
{
    return (ISAL_DEF_LVL1_DEFAULT + strip_size(png) + 63) / 64 * 64;
}

bool wer_png_start(struct wer_png *png, struct wer_error *err)
{
    png->line_size = 1 + (size_t)png->width * (png->alpha ? 4 : 3);
    png->strip_height = WER_MIN(16 * (int)(LEAST_STRIP_SIZE / (16 * png->line_size) + 1), png->height);
    png->strip_count = (png->height + png->strip_height - 1) / png->strip_height;
    png->strips = WER_NEW(&png->arena, struct wer_png_strip, png->strip_count);
    png->blank_row = WER_NEW(&png->arena, uint8_t, (size_t)png->width * 4);
    png->scratch = calloc(png->pool ? png->pool->size : 1, scratch_size(png));
    png->packed = malloc(packed_bound(png) * png->strip_count);
    if (png->arena.failed || !png->scratch || !png->packed)
        return wer_fail_memory(err);
    for (int i = 0; i < png->strip_count; i++)
        png->strips[i].packed = png->packed + packed_bound(png) * i;
    return true;
}

void wer_png_touch(struct wer_png *png, int top, int bottom)
{
    // The row at `bottom` is stored as its difference from the one above.
    int last = WER_MIN(bottom, png->height - 1) / png->strip_height;
    for (int i = top / png->strip_height; i <= last; i++)
        png->strips[i].is_current = false;
}

static void filter(const struct wer_png *png, int top, int bottom, uint8_t *line)
{
    size_t stride = (size_t)png->width * 4;
    for (int y = top; y < bottom; y++, line += png->line_size) {
        const uint8_t *row = png->pixels + y * stride;
        const uint8_t *above = y > 0 ? row - stride : png->blank_row;
        line[0] = FILTER_UP;
        if (png->alpha)
            subtract(line + 1, row, above, stride);
        else
            subtract_rgb(line + 1, row, above, png->width);
    }
}

static void pack_strip(void *user, int index, int worker)
{
    const struct wer_png *png = user;
    struct wer_png_strip *strip = &png->strips[index];
    if (strip->is_current)
        return;
    uint8_t *tables = png->scratch + scratch_size(png) * worker;
    uint8_t *lines = tables + ISAL_DEF_LVL1_DEFAULT;
    int top = index * png->strip_height;
    int bottom = WER_MIN(top + png->strip_height, png->height);
    filter(png, top, bottom, lines);
    strip->size = png->line_size * (bottom - top);
    strip->adler = libdeflate_adler32(1, lines, strip->size);

    struct isal_zstream stream;
    isal_deflate_stateless_init(&stream);
    stream.level = 1;
    stream.level_buf = tables;
    stream.level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    stream.end_of_stream = bottom == png->height;
    stream.flush = stream.end_of_stream ? NO_FLUSH : FULL_FLUSH;
    stream.next_in = lines;
    stream.avail_in = (uint32_t)strip->size;
    stream.next_out = strip->packed;
    stream.avail_out = (uint32_t)packed_bound(png);
    int result = isal_deflate_stateless(&stream);
    assert(result == COMP_OK);
    (void)result;
    strip->packed_size = stream.total_out;
    strip->is_current = true;
}

// The Adler-32 of some bytes and then a strip's, from that of each.
static uint32_t extend_adler(uint32_t adler, const struct wer_png_strip *strip)
{
    const uint64_t modulus = 65521;
    uint64_t byte_sum = ((adler & 0xffff) + modulus - 1) % modulus; // without the 1 that it starts from
    uint64_t low = (byte_sum + (strip->adler & 0xffff)) % modulus;
    uint64_t high = ((adler >> 16) + (strip->adler >> 16) + byte_sum * strip->size) % modulus;
    return (uint32_t)(high << 16 | low);
}

// Returns the end of the zlib stream.
static uint8_t *join_strips(const struct wer_png *png, uint8_t *at)
{
    uint32_t adler = 1;
    at = mempcpy(at, FASTEST_ZLIB, sizeof(FASTEST_ZLIB) - 1);
    for (const struct wer_png_strip *strip = png->strips; strip < png->strips + png->strip_count; strip++) {
        at = mempcpy(at, strip->packed, strip->packed_size);
        adler = extend_adler(adler, strip);
    }
    return put_number(at, adler);
}

bool wer_png_pack(struct wer_png *png, const uint8_t *pixels, struct wer_bytes *file, struct wer_error *err)
{
    png->pixels = pixels;
    if (png->pool)
        wer_thread_pool_run(png->pool, pack_strip, png, png->strip_count, png->pool->size - 1);
    for (int i = 0; !png->pool && i < png->strip_count; i++)
        pack_strip(png, i, 0);

    size_t size = ROOM_FOR_CHUNKS;
    for (int i = 0; i < png->strip_count; i++)
        size += png->strips[i].packed_size;
    uint8_t *start = malloc(size);
    if (!start)
        return wer_fail_memory(err);
    uint8_t header[13] = { [8] = 8, png->alpha ? COLOUR_RGBA : COLOUR_RGB };
    put_number(header, png->width);
    put_number(header + 4, png->height);
    uint8_t *at = mempcpy(start, "\x89PNG\r\n\x1a\n", 8);
    at = put_chunk(at, "IHDR", header, sizeof(header));
    at = put_chunk(at, "tEXt", SOFTWARE, sizeof(SOFTWARE) - 1);
    uint8_t *stream = at + CHUNK_HEAD;
    at = put_chunk(at, "IDAT", stream, join_strips(png, stream) - stream);
    at = put_chunk(at, "IEND", "", 0);
    *file = (struct wer_bytes){ .data = start, .size = at - start };
    return true;
}

void wer_png_free(struct wer_png *png)
{
    wer_arena_free(&png->arena);
    free(png->scratch);
    free(png->packed);
    *png = (struct wer_png){ 0 };
}

bool wer_png_encode(const struct wer_picture *picture, bool alpha, struct wer_bytes *file,
                    struct wer_error *err)
{
    struct wer_png png = { .width = picture->width, .height = picture->height, .alpha = alpha };
    bool ok = wer_png_start(&png, err) && wer_png_pack(&png, picture->pixels, file, err);
    wer_png_free(&png);
    return ok;
}

// The chunks that follow `body` in a sealed file.
static void put_sealed_end(uint8_t end[SEALED_END], struct wer_bytes body)
{
    char text[SEAL_TEXT + 1] = CHECKSUM;
    snprintf(text + sizeof(CHECKSUM), sizeof(text) - sizeof(CHECKSUM), "%016" PRIx64,
             XXH3_64bits(body.data, body.size));
    put_chunk(put_chunk(end, "tEXt", text, SEAL_TEXT), "IEND", "", 0);
}

void wer_png_seal(struct wer_bytes *file)
{
    const struct wer_bytes body = { file->data, file->size - EMPTY_CHUNK };
    put_sealed_end((uint8_t *)body.data + body.size, body);
    file->size = body.size + SEALED_END;
}

static bool is_sealed(struct wer_bytes file)
{
    const struct wer_bytes body = { file.data, file.size - SEALED_END };
    uint8_t end[SEALED_END];
    put_sealed_end(end, body);
    return memcmp(body.data + body.size, end, SEALED_END) == 0;
}

static uint32_t get_number(const uint8_t *at)
{
    uint32_t number;
    memcpy(&number, at, sizeof(number));
    return be32toh(number);
}

// Editors that keep our name in a picture still add chunks, split the pixels, or pack them with more effort.
static bool has_our_layout(struct wer_bytes file)
{
    static const char name[] = "tEXt" SOFTWARE, fastest_zlib[] = "IDAT" FASTEST_ZLIB;
    const uint8_t *pixels = file.data + BEFORE_PIXELS;
    size_t size = get_number(pixels);
    if (file.size != BEFORE_PIXELS + EMPTY_CHUNK + size + EMPTY_CHUNK)
        return false;
    return memcmp(file.data + SIGNATURE_AND_HEADER + 4, name, sizeof(name) - 1) == 0 &&
           memcmp(pixels + 4, fastest_zlib, sizeof(fastest_zlib) - 1) == 0 &&
           get_number(pixels + CHUNK_HEAD + size) == libdeflate_crc32(0, pixels + 4, size + 4);
}

bool wer_png_is_ours(struct wer_bytes file)
{
    if (file.size < BEFORE_PIXELS + 2 * EMPTY_CHUNK)
        return false;
    return is_sealed(file) || has_our_layout(file);
}

bool wer_png_has_alpha(struct wer_bytes file)
{
    enum { COLOUR_TYPE_AT = 8 + CHUNK_HEAD + 9 };
    return file.data[COLOUR_TYPE_AT] == COLOUR_RGBA;
}

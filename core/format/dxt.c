#include "core/format/dxt.h"

#include <string.h>

static uint64_t little_endian(const uint8_t *bytes, int count)
{
    uint64_t value = 0;
    for (int i = 0; i < count; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

static void decode_colours(const uint8_t *block, bool may_be_transparent, uint8_t texels[16][4])
{
    unsigned ends[2] = { little_endian(block, 2), little_endian(block + 2, 2) };
    uint8_t palette[4][4];
    for (int i = 0; i < 2; i++) {
        unsigned r = ends[i] >> 11, g = ends[i] >> 5 & 63, b = ends[i] & 31;
        memcpy(palette[i], (uint8_t[]){ r << 3 | r >> 2, g << 2 | g >> 4, b << 3 | b >> 2, 255 }, 4);
    }
    bool three_colours = may_be_transparent && ends[0] <= ends[1];
    for (int c = 0; c < 4; c++) {
        int first = palette[0][c], second = palette[1][c];
        palette[2][c] = three_colours ? (first + second) / 2 : (2 * first + second) / 3;
        palette[3][c] = three_colours ? 0 : (first + 2 * second) / 3;
    }
    uint64_t indices = little_endian(block + 4, 4);
    for (int i = 0; i < 16; i++)
        memcpy(texels[i], palette[indices >> 2 * i & 3], 4);
}

static void decode_explicit_alpha(const uint8_t *block, uint8_t texels[16][4])
{
    uint64_t nibbles = little_endian(block, 8);
    for (int i = 0; i < 16; i++)
        texels[i][3] = (nibbles >> 4 * i & 15) * 17;
}

static void decode_interpolated_alpha(const uint8_t *block, uint8_t texels[16][4])
{
    int first = block[0], second = block[1];
    uint8_t palette[8] = { first, second, [6] = 0, [7] = 255 };
    if (first > second)
        for (int i = 2; i < 8; i++)
            palette[i] = ((8 - i) * first + (i - 1) * second) / 7;
    else
        for (int i = 2; i < 6; i++)
            palette[i] = ((6 - i) * first + (i - 1) * second) / 5;
    uint64_t indices = little_endian(block + 2, 6);
    for (int i = 0; i < 16; i++)
        texels[i][3] = palette[indices >> 3 * i & 7];
}

void wer_dxt_decode(enum wer_tex_format format, const uint8_t *blocks, struct wer_image *image)
{
    int alpha_bytes = format == WER_TEX_DXT1 ? 0 : 8;
    for (int top = 0; top < image->height; top += 4) {
        for (int left = 0; left < image->width; left += 4, blocks += alpha_bytes + 8) {
            uint8_t texels[16][4];
            decode_colours(blocks + alpha_bytes, format == WER_TEX_DXT1, texels);
            if (format == WER_TEX_DXT3)
                decode_explicit_alpha(blocks, texels);
            else if (format == WER_TEX_DXT5)
                decode_interpolated_alpha(blocks, texels);

            size_t columns = WER_MIN(image->width - left, 4), rows = WER_MIN(image->height - top, 4);
            for (size_t y = 0; y < rows; y++) {
                uint8_t *out = image->pixels + ((top + y) * image->width + left) * 4;
                if (columns == 4) // a constant size is one move
                    memcpy(out, texels[y * 4], 16);
                else
                    memcpy(out, texels[y * 4], columns * 4);
            }
        }
    }
}

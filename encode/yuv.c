#include "encode/yuv.h"

#include "core/base/util.h"

#include <endian.h>
#include <string.h>

// The matrix in 16-bit fixed point. Each chroma row sums to 0, so that grey stays exactly grey.
enum {
    Y_R = 11966,
    Y_G = 40254,
    Y_B = 4064,
    U_R = -6596,
    U_G = -22188,
    U_B = 28784,
    V_R = 28784,
    V_G = -26145,
    V_B = -2639
};

static inline uint32_t pixel_at(const uint8_t *row, int x)
{
    uint32_t pixel;
    memcpy(&pixel, row + (size_t)x * 4, sizeof(pixel));
    return le32toh(pixel);
}

WER_VECTORISED static void convert_luma(const uint8_t *restrict row, int width, uint8_t *restrict out)
{
    for (int x = 0; x < width; x++) {
        uint32_t p = pixel_at(row, x);
        out[x] =
            (uint8_t)((Y_R * (p & 255) + Y_G * (p >> 8 & 255) + Y_B * (p >> 16 & 255) + (33 << 15)) >> 16);
    }
}

static inline void convert_block(uint32_t a, uint32_t b, uint32_t c, uint32_t d, uint8_t *u, uint8_t *v)
{
    const uint32_t even = 0x00ff00ff; // red and blue are summed side by side
    uint32_t red_blue = (a & even) + (b & even) + (c & even) + (d & even);
    int green = (int)(((a & 0xff00) + (b & 0xff00) + (c & 0xff00) + (d & 0xff00)) >> 8);
    int red = (int)(red_blue & 0xffff), blue = (int)(red_blue >> 16);
    *u = (uint8_t)((U_R * red + U_G * green + U_B * blue + (257 << 17)) >> 18);
    *v = (uint8_t)((V_R * red + V_G * green + V_B * blue + (257 << 17)) >> 18);
}

WER_VECTORISED static void convert_chroma(const uint8_t *top, const uint8_t *bottom, int width,
                                          uint8_t *restrict u, uint8_t *restrict v)
{
    int x = 0;
    for (; x < width / 2; x++)
        convert_block(pixel_at(top, 2 * x), pixel_at(top, 2 * x + 1), pixel_at(bottom, 2 * x),
                      pixel_at(bottom, 2 * x + 1), u + x, v + x);
    if (width % 2)
        convert_block(pixel_at(top, 2 * x), pixel_at(top, 2 * x), pixel_at(bottom, 2 * x),
                      pixel_at(bottom, 2 * x), u + x, v + x);
}

void wer_convert_to_yuv(const struct wer_picture *picture, uint8_t *const planes[3], const int strides[3])
{
    size_t stride = (size_t)picture->width * 4;
    for (size_t y = 0; y < (size_t)picture->height; y++) {
        const uint8_t *row = picture->pixels + y * stride;
        convert_luma(row, picture->width, planes[0] + y * strides[0]);
        if (y % 2 == 0)
            convert_chroma(row, y + 1 < (size_t)picture->height ? row + stride : row, picture->width,
                           planes[1] + y / 2 * strides[1], planes[2] + y / 2 * strides[2]);
    }
}

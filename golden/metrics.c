#include "werender/compare.h"

#include <stdlib.h>

enum { TILE = 32 };

static long tile_difference(const struct wer_picture *a, const struct wer_picture *b, int left, int top,
                            int width, int height, int *max)
{
    long sum = 0;
    for (int y = top; y < top + height; y++) {
        size_t row = ((size_t)y * a->width + left) * 4;
        for (int x = 0; x < width * 4; x++) {
            int difference = x % 4 == 3 ? 0 : abs(a->pixels[row + x] - b->pixels[row + x]);
            sum += difference;
            *max = difference > *max ? difference : *max;
        }
    }
    return sum;
}

struct wer_difference wer_compare(const struct wer_picture *a, const struct wer_picture *b)
{
    struct wer_difference result = { 0 };
    double total = 0;
    for (int top = 0; top < a->height; top += TILE) {
        for (int left = 0; left < a->width; left += TILE) {
            int width = a->width - left < TILE ? a->width - left : TILE;
            int height = a->height - top < TILE ? a->height - top : TILE;
            double sum = (double)tile_difference(a, b, left, top, width, height, &result.max);
            double mad = sum / (3.0 * width * height);
            total += sum;
            if (mad > result.worst_tile_mad) {
                result.worst_tile_mad = mad;
                result.worst_tile_x = left;
                result.worst_tile_y = top;
            }
        }
    }
    result.mad = total / (3.0 * a->width * a->height);
    return result;
}

static double luma(const uint8_t *pixel)
{
    return 0.2126 * pixel[0] + 0.7152 * pixel[1] + 0.0722 * pixel[2];
}

double wer_sharpness(const struct wer_picture *picture)
{
    if (picture->width < 3 || picture->height < 3)
        return 0;
    size_t stride = (size_t)picture->width * 4;
    double sum = 0;
    for (int y = 1; y < picture->height - 1; y++) {
        const uint8_t *p = picture->pixels + y * stride + 4;
        for (int x = 1; x < picture->width - 1; x++, p += 4) {
            double laplacian = 4 * luma(p) - luma(p - stride) - luma(p + stride) - luma(p - 4) - luma(p + 4);
            sum += laplacian * laplacian;
        }
    }
    return sum / ((double)(picture->width - 2) * (picture->height - 2));
}

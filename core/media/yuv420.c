#include "core/media/yuv420.h"

#include <endian.h>
#include <math.h>
#include <string.h>

enum { SPAN = 1024, SHIFT = 18 }; // pixels done at a time; bits of the fraction

// For luma in levels, and chroma in sixteenths of one.
struct matrix {
    int32_t luma, black, red_v, green_u, green_v, blue_u;
};

// Two rows of chroma become one of `count` pixels from `first` on, less the offset of 128.
WER_VECTORISED static void enlarge(const uint8_t *near, const uint8_t *far, int first, int count, int width,
                                   bool centred, int16_t *restrict out)
{
    int16_t row[SPAN / 2 + 2];
    int start = first / 2, samples = (count + 1) / 2, before = WER_MAX(start - 1, 0),
        after = WER_MIN(start + samples, (width - 1) / 2);
    row[0] = (int16_t)(3 * near[before] + far[before] - 512);
    for (int i = 0; i < samples; i++)
        row[i + 1] = (int16_t)(3 * near[start + i] + far[start + i] - 512);
    row[samples + 1] = (int16_t)(3 * near[after] + far[after] - 512);
    int16_t back = centred, on = centred ? 1 : 2;
    for (ptrdiff_t i = 0; i < samples; i++) {
        out[2 * i] = (int16_t)((4 - back) * row[i + 1] + back * row[i]);
        out[2 * i + 1] = (int16_t)((4 - on) * row[i + 1] + on * row[i + 2]);
    }
}

static inline uint32_t level(int32_t value)
{
    value >>= SHIFT;
    value = WER_MAX(value, 0);
    return WER_MIN(value, 255);
}

WER_VECTORISED static void combine(const uint8_t *luma, const int16_t *u, const int16_t *v, int count,
                                   struct matrix m, uint8_t *restrict out)
{
    for (ptrdiff_t i = 0; i < count; i++) {
        int32_t y = (luma[i] - m.black) * m.luma + (1 << (SHIFT - 1));
        uint32_t pixel =
            htole32(level(y + m.red_v * v[i]) | level(y - m.green_u * u[i] - m.green_v * v[i]) << 8 |
                    level(y + m.blue_u * u[i]) << 16 | 0xff000000u);
        memcpy(out + 4 * i, &pixel, sizeof(pixel));
    }
}

void wer_yuv420_to_rgba(const AVFrame *from, const struct wer_scaler_side *side, const int table[4],
                        AVFrame *to)
{
    // The table has 16 bits of fraction, and is for limited range.
    double scale = (side->full_range ? 224 / 255.0 : 1) * (1 << SHIFT) / (1 << 16) / 16;
    const struct matrix matrix = {
        .luma = (int32_t)lround((side->full_range ? 1 : 255 / 219.0) * (1 << SHIFT)),
        .black = side->full_range ? 0 : 16,
        .red_v = (int32_t)lround(table[0] * scale),
        .blue_u = (int32_t)lround(table[1] * scale),
        .green_u = (int32_t)lround(table[2] * scale),
        .green_v = (int32_t)lround(table[3] * scale),
    };
    for (ptrdiff_t y = 0; y < from->height; y++) {
        ptrdiff_t near = y / 2, far = WER_CLAMP(near + (y % 2 ? 1 : -1), 0, (from->height - 1) / 2);
        for (int first = 0; first < from->width; first += SPAN) {
            int count = WER_MIN(from->width - first, SPAN);
            int16_t chroma[2][SPAN];
            for (int plane = 1; plane <= 2; plane++)
                enlarge(from->data[plane] + near * from->linesize[plane],
                        from->data[plane] + far * from->linesize[plane], first, count, from->width,
                        side->chroma[0] != 0, chroma[plane - 1]);
            combine(from->data[0] + y * from->linesize[0] + first, chroma[0], chroma[1], count, matrix,
                    to->data[0] + y * to->linesize[0] + 4 * (ptrdiff_t)first);
        }
    }
}

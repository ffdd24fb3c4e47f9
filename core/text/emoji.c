#include "core/text/emoji.h"

#include <math.h>

enum { LAYERED_EM = 256, MOST_SAMPLES = 16 }; // pixels; for each axis of a pixel

// Bitmap fonts have one size, and layered ones are drawn at one.
static const FT_GlyphSlotRec *load_bitmap(const struct wer_fonts *fonts, const struct wer_glyph *glyph)
{
    const struct wer_freetype *ft = &fonts->ft;
    FT_Face face = glyph->font->face;
    bool loaded = FT_HAS_COLOR(face) &&
                  (FT_HAS_FIXED_SIZES(face) ? ft->FT_Select_Size(face, face->num_fixed_sizes - 1)
                                            : ft->FT_Set_Pixel_Sizes(face, 0, LAYERED_EM)) == 0 &&
                  ft->FT_Load_Glyph(face, glyph->index, FT_LOAD_COLOR | FT_LOAD_RENDER) == 0;
    return loaded && face->glyph->bitmap.pixel_mode == FT_PIXEL_MODE_BGRA && face->glyph->bitmap.pitch > 0
               ? face->glyph
               : NULL;
}

bool wer_is_emoji(const struct wer_fonts *fonts, const struct wer_glyph *glyph)
{
    return load_bitmap(fonts, glyph) != NULL;
}

static void add_bilinear(const FT_Bitmap *bitmap, float x, float y, float bgra[4])
{
    for (int corner = 0; corner < 4; corner++) {
        float column = floorf(x - 0.5f) + (float)(corner & 1), row = floorf(y - 0.5f) + (float)(corner >> 1);
        if (!(column >= 0 && row >= 0 && column < (float)bitmap->width && row < (float)bitmap->rows))
            continue;
        float weight = (1 - fabsf(column + 0.5f - x)) * (1 - fabsf(row + 0.5f - y));
        for (int c = 0; c < 4; c++)
            bgra[c] += weight * (float)bitmap->buffer[(size_t)row * bitmap->pitch + 4 * (size_t)column + c];
    }
}

void wer_draw_emoji(const struct wer_fonts *fonts, const struct wer_glyph *glyph, float em,
                    const struct wer_ink_grid *grid, struct wer_image *image)
{
    const FT_GlyphSlotRec *slot = load_bitmap(fonts, glyph);
    float texel = em / (float)WER_MAX(slot->face->size->metrics.y_ppem, 1);
    const float corner[2] = { glyph->x + (float)slot->bitmap_left * texel,
                              glyph->y + (float)slot->bitmap_top * texel },
                texels[2] = { (float)slot->bitmap.width, (float)slot->bitmap.rows };
    float start[2], step[2]; // pixels, of the bitmap's corner and of each of its texels
    int low[2], high[2];
    for (int axis = 0; axis < 2; axis++) {
        start[axis] = corner[axis] * grid->scale[axis] + grid->offset[axis];
        step[axis] = texel * grid->scale[axis] * (axis ? -1.0f : 1.0f);
        float end = start[axis] + step[axis] * texels[axis];
        low[axis] = (int)WER_CLAMP(fminf(start[axis], end), 0, (float)grid->size[axis]);
        high[axis] = (int)WER_CLAMP(ceilf(fmaxf(start[axis], end)), 0, (float)grid->size[axis]);
    }
    int samples = (int)WER_CLAMP(ceilf(1 / fminf(fabsf(step[0]), fabsf(step[1]))), 1, MOST_SAMPLES);
    for (int y = low[1]; y < high[1]; y++) {
        for (int x = low[0]; x < high[0]; x++) {
            float sum[4] = { 0 }, count = (float)(samples * samples);
            for (int down = 0; down < samples; down++)
                for (int across = 0; across < samples; across++)
                    add_bilinear(&slot->bitmap,
                                 ((float)x + ((float)across + 0.5f) / (float)samples - start[0]) / step[0],
                                 ((float)y + ((float)down + 0.5f) / (float)samples - start[1]) / step[1],
                                 sum);
            uint8_t *pixel = image->pixels + 4 * ((size_t)y * image->width + x);
            for (int c = 0; c < 4; c++)
                pixel[c] = (uint8_t)fminf(sum[c < 3 ? 2 - c : 3] / count +
                                              (float)pixel[c] * (1 - sum[3] / count / 255) + 0.5f,
                                          255);
        }
    }
}

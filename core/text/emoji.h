// Glyphs that have their own colours.
#pragma once

#include "core/text/ink.h"

bool wer_is_emoji(const struct wer_fonts *fonts, const struct wer_glyph *glyph);

// Lays the glyph over `image`, which is premultiplied RGBA.
void wer_draw_emoji(const struct wer_fonts *fonts, const struct wer_glyph *glyph, float em,
                    const struct wer_ink_grid *grid, struct wer_image *image);

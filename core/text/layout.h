// Lays a text layer's string out in lines about its origin, by Wallpaper Engine's rules.
#pragma once

#include "core/text/shaping.h"

// It has no padding bytes, so that two can be compared whole.
struct wer_text_style {
    float em;
    float spacing[2];
    float max_width; // 0: it does not wrap
    int max_rows;    // 0: no limit
    int ellipsis, justified;
    int align[2]; // -1 for left and top, 0 for the centre, 1 for right and bottom
};

struct wer_text_layout {
    wer_glyphs glyphs;
    float em;
    float box[2][2]; // the least and the greatest corner of the lines
    float ink[2][2]; // and of what is drawn, which includes that box
};

struct wer_text_style wer_text_style_read(struct wer_fields fields);

// The arena owns the result, and notes any lack of memory.
struct wer_text_layout wer_lay_out(struct wer_fonts *fonts, struct wer_arena *arena,
                                   const struct wer_font *font, const struct wer_text_style *style,
                                   const char *utf8);

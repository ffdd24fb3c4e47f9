#include "core/text/shaping.h"

#include <math.h>

enum {
    AS_EMOJI = 0xfe0f,
    JOINER = 0x200d,
    FIRST_PICTOGRAPH = 0x1f000,
    LAST_PICTOGRAPH = 0x1faff,
    TAB_SPACES = 4
};

wer_characters wer_decode_text(const struct wer_shaper *shaper, const char *utf8)
{
    const struct wer_harfbuzz *hb = &shaper->fonts->hb;
    hb_buffer_t *buffer = shaper->fonts->buffer;
    hb->hb_buffer_clear_contents(buffer);
    hb->hb_buffer_add_utf8(buffer, utf8, -1, 0, -1);
    unsigned count;
    const hb_glyph_info_t *decoded = hb->hb_buffer_get_glyph_infos(buffer, &count);
    wer_characters characters = { 0 };
    for (unsigned i = 0; i < count; i++) {
        uint32_t character = decoded[i].codepoint;
        for (int n = character == '\t' ? TAB_SPACES : character >= ' ' || character == '\n'; n > 0; n--)
            (void)WER_APPEND(shaper->arena, &characters, character == '\t' ? ' ' : character);
    }
    return characters;
}

static hb_unicode_general_category_t category_of(const struct wer_shaper *shaper, uint32_t character)
{
    const struct wer_harfbuzz *hb = &shaper->fonts->hb;
    return hb->hb_unicode_general_category(hb->hb_unicode_funcs_get_default(), character);
}

// Marks, joiners, selectors and skin tones belong with the character before them.
static bool clings(const struct wer_shaper *shaper, uint32_t character)
{
    switch (category_of(shaper, character)) {
    case HB_UNICODE_GENERAL_CATEGORY_FORMAT:
    case HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK:
    case HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK:
        return true;
    case HB_UNICODE_GENERAL_CATEGORY_MODIFIER_SYMBOL:
        return character >= FIRST_PICTOGRAPH;
    default:
        return false;
    }
}

static const struct wer_font *font_for(const struct wer_shaper *shaper, uint32_t character, uint32_t next)
{
    if (next != AS_EMOJI &&
        (wer_font_has(shaper->fonts, shaper->font, character) || clings(shaper, character)))
        return shaper->font;
    bool as_emoji = next == AS_EMOJI || (character >= FIRST_PICTOGRAPH && character <= LAST_PICTOGRAPH);
    const struct wer_font *font = wer_font_fallback(shaper->fonts, character, as_emoji);
    hb_unicode_general_category_t category = category_of(shaper, character);
    if (!font && category != HB_UNICODE_GENERAL_CATEGORY_PRIVATE_USE &&
        category != HB_UNICODE_GENERAL_CATEGORY_CONTROL)
        wer_report(&shaper->fonts->scene->diags, WER_DIAG_FONT_SKIPPED,
                   "no installed font has some of the characters from U+%04X to U+%04X", character & ~0xffu,
                   character | 0xffu);
    return font ? font : shaper->font;
}

static float shape_run(const struct wer_shaper *shaper, const struct wer_font *font, const uint32_t *line,
                       const int span[2], float pen, wer_glyphs *glyphs)
{
    const struct wer_harfbuzz *hb = &shaper->fonts->hb;
    hb_buffer_t *buffer = shaper->fonts->buffer;
    hb->hb_buffer_clear_contents(buffer);
    hb->hb_buffer_add_codepoints(buffer, line, span[1], span[0], span[1] - span[0]);
    hb->hb_buffer_set_language(buffer, hb->hb_language_from_string("en", -1)); // or it asks the locale
    hb->hb_buffer_guess_segment_properties(buffer);
    hb->hb_shape(font->shaper, buffer, NULL, 0);
    shaper->arena->failed |= !hb->hb_buffer_allocation_successful(buffer);

    unsigned count;
    const hb_glyph_info_t *infos = hb->hb_buffer_get_glyph_infos(buffer, &count);
    const hb_glyph_position_t *positions = hb->hb_buffer_get_glyph_positions(buffer, NULL);
    float scale = font->unit * shaper->em;
    for (unsigned i = 0; i < count; i++) {
        hb_glyph_extents_t ink = { 0 };
        hb->hb_font_get_glyph_extents(font->shaper, infos[i].codepoint, &ink);
        struct wer_glyph glyph = {
            .font = font,
            .index = infos[i].codepoint,
            .character = (int)infos[i].cluster,
            .x = pen + (float)positions[i].x_offset * scale,
            .y = (float)positions[i].y_offset * scale,
            .advance = floorf((float)positions[i].x_advance * scale + 1e-3f) +
                       (positions[i].x_advance ? shaper->spacing : 0),
            .ink = { { (float)ink.x_bearing * scale, (float)(ink.y_bearing + ink.height) * scale },
                     { (float)(ink.x_bearing + ink.width) * scale, (float)ink.y_bearing * scale } },
        };
        pen += glyph.advance;
        (void)WER_APPEND(shaper->arena, glyphs, glyph);
    }
    return pen;
}

void wer_shape_line(const struct wer_shaper *shaper, const uint32_t *characters, int count,
                    wer_glyphs *glyphs)
{
    const struct wer_harfbuzz *hb = &shaper->fonts->hb;
    const struct wer_font *font = NULL;
    hb_script_t script = HB_SCRIPT_COMMON;
    int span[2] = { 0, 0 };
    float pen = 0;
    for (; span[1] < count; span[1]++) {
        uint32_t character = characters[span[1]];
        if (font && (clings(shaper, character) || characters[span[1] - 1] == JOINER))
            continue;
        hb_script_t own = hb->hb_unicode_script(hb->hb_unicode_funcs_get_default(), character);
        // Words that run leftwards must stay one run across their spaces, or they would come in the wrong
        // order.
        if (font && character == ' ' && (script == HB_SCRIPT_ARABIC || script == HB_SCRIPT_HEBREW))
            continue;
        const struct wer_font *wanted =
            font_for(shaper, character, span[1] + 1 < count ? characters[span[1] + 1] : 0);
        if (font &&
            (wanted != font || (own != script && own != HB_SCRIPT_COMMON && script != HB_SCRIPT_COMMON))) {
            pen = shape_run(shaper, font, characters, span, pen, glyphs);
            span[0] = span[1];
            script = HB_SCRIPT_COMMON;
        }
        font = wanted;
        script = own == HB_SCRIPT_COMMON ? script : own;
    }
    if (font)
        shape_run(shaper, font, characters, span, pen, glyphs);
}

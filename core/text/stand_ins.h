// The installed fonts that take the place of Wallpaper Engine's own, and of those of Windows.
#pragma once

struct wer_stand_in {
    const char *name;                 // as scenes have it
    const char *face;                 // a PostScript name
    float ascender, descender, pitch; // of the original, in ems, so that text lands in the same place
    float scale;                      // brings the face's widths to the original's; 0 counts as 1
};

// NULL for a name that is no stock font. Any "systemfont_" has one.
const struct wer_stand_in *wer_stand_in_for(const char *name);

// The faces in which a missing character is sought first, followed by NULL.
extern const char *const wer_fallback_faces[];

#define WER_DEFAULT_FONT "systemfont_arial"
#define WER_EMOJI_FACE "NotoColorEmoji"

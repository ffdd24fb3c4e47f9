#include "core/text/stand_ins.h"

#include "core/base/util.h"

#include <strings.h>

// Scales are fitted to the sizes that Wallpaper Engine's editor saved in real scenes. An ascender of 0 means
// the face's own metrics.
static const struct wer_stand_in stand_ins[] = {
    { WER_DEFAULT_FONT, "LiberationSans", 0, 0, 0, 0 },
    { "systemfont_calibri", "Carlito", 0, 0, 0, 0 },
    { "systemfont_cambria", "Caladea-Regular", 0, 0, 0, 0 },
    { "systemfont_comicsans", "ComicNeue-Bold", 0, 0, 0, 0 },
    { "systemfont_consolas", "Inconsolata", 0.743f, -0.257f, 1.171f, 1.1f },
    { "systemfont_segoe", "OpenSans", 0, 0, 0, 0 },
    { "systemfont_verdana", "DejaVuSans", 0, 0, 0, 0 },
    { "fonts/8bitOperatorPlus8-Regular.ttf", "DotGothic16-Regular", 0.608f, -0.087f, 1.15f, 1.08f },
    { "fonts/Alcubierre.otf", "Quicksand-Light", 0.75f, -0.25f, 1.17f, 0.88f },
    { "fonts/Atami-Regular.otf", "LeagueSpartan-Bold", 0.961f, -0.239f, 1.2f, 0 },
    { "fonts/Blackout 2 AM.ttf", "BebasNeueBold", 0.891f, -0.155f, 1.101f, 0 },
    { "fonts/CursedTimerUlil-Aznm.ttf", "DSEG14Classic-Regular", 0.848f, -0.142f, 1.079f, 0.7f },
    { "fonts/Segment7Standard.otf", "DSEG7Classic-Italic", 0.8f, -0.2f, 1.09f, 0.7f },
    { "fonts/Lazer84.ttf", "KaushanScript-Regular", 0.905f, -0.212f, 1.15f, 0 },
    { "fonts/summer85.ttf", "KaushanScript-Regular", 0.905f, -0.212f, 1.15f, 0 },
    { "fonts/kust.ttf", "YuseiMagic-Regular", 0.75f, -0.25f, 1.009f, 0 },
    { "fonts/opensticks.ttf", "HumorSans", 0.795f, -0.265f, 1.15f, 0 },
    { "fonts/spincycle_3d_ot.otf", "RampartOne-Regular", 0.76f, -0.24f, 1.1f, 0 },
    { "fonts/Monofur-PK7og.ttf", "Monofur", 0.813f, -0.188f, 1.002f, 0 },
    { "fonts/NotoSans-Regular.ttf", "NotoSans-Regular", 0, 0, 0, 0 },
    { "fonts/RobotoMono-Regular.ttf", "NotoSansMono-Regular", 1.048f, -0.271f, 1.319f, 0 },
    { "fonts/TwemojiMozilla.ttf", WER_EMOJI_FACE, 0.928f, -0.178f, 1.195f, 0 },
};

const char *const wer_fallback_faces[] = {
    "LiberationSans",
    "NotoSans-Regular",
    "NotoSansCJKsc-Regular",
    "NotoSansSymbols-Regular",
    "NotoSansSymbols2-Regular",
    WER_EMOJI_FACE,
    "DejaVuSans",
    NULL,
};

const struct wer_stand_in *wer_stand_in_for(const char *name)
{
    for (int i = 0; i < WER_COUNT(stand_ins); i++)
        if (strcasecmp(stand_ins[i].name, name) == 0)
            return &stand_ins[i];
    return wer_starts_with(name, "systemfont_") ? stand_ins : NULL;
}

#include "core/particles/hearing.h"

#include "core/base/scalar.h"

void wer_element_hear(struct wer_element *e, const float bands[2][WER_PARTICLE_BANDS])
{
    e->loudness = 1;
    if (e->audioprocessingmode == 0)
        return;
    float right = e->audioprocessingmode == 1 ? 0 : e->audioprocessingmode == 2 ? 1 : 0.5f, peak = 0;
    int start = (int)WER_CLAMP(e->audioprocessingfrequencystart, 0, WER_PARTICLE_BANDS - 1),
        end = (int)WER_CLAMP(e->audioprocessingfrequencyend, 0, WER_PARTICLE_BANDS - 1);
    for (int band = WER_MIN(start, end); band <= WER_MAX(start, end); band++)
        peak = fmaxf(peak, wer_mix(bands[0][band], bands[1][band], right));
    e->loudness = powf(wer_ease(wer_ramp(peak, e->audioprocessingbounds.x, e->audioprocessingbounds.y)),
                       e->audioprocessingexponent);
}

void wer_designs_hear(const wer_designs *designs, const float bands[2][WER_PARTICLE_BANDS])
{
    for (int i = 0; i < designs->count; i++) {
        const struct wer_design *design = designs->items[i];
        const wer_elements *lists[] = { &design->emitters, &design->initializers, &design->operators };
        for (int list = 0; list < WER_COUNT(lists); list++)
            for (int element = 0; element < lists[list]->count; element++)
                wer_element_hear(&lists[list]->items[element], bands);
    }
}

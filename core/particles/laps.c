#include "core/particles/laps.h"

#include "core/particles/warm.h"

#include <string.h>

enum { MOST_LAPS = 12 };

// A single burst would come again in every loop, and a rope would be cut where two runs meet.
static bool goes_on_alike(const struct wer_design *design)
{
    bool alike = true;
    for (const struct wer_element *e = design->emitters.items; e < WER_END(&design->emitters); e++)
        alike &= e->rate > 0 && e->duration <= 0;
    for (int i = 0; i < design->renderers.count; i++)
        alike &= strcmp(design->renderers.items[i].kind->name, "rope") != 0;
    for (int i = 0; i < design->children.count; i++)
        alike &=
            design->children.items[i]->type != WER_CHILD_STATIC || goes_on_alike(design->children.items[i]);
    return alike;
}

static double longest_span(const struct wer_design *design)
{
    double span = wer_span_of_birth(design);
    for (int i = 0; i < design->children.count; i++)
        if (design->children.items[i]->type == WER_CHILD_STATIC)
            span = fmax(span, longest_span(design->children.items[i]));
    return span;
}

int wer_laps_needed(const struct wer_design *design, double loop_seconds)
{
    double laps = ceil(longest_span(design) / design->overrides.rate / loop_seconds);
    return goes_on_alike(design) && laps <= MOST_LAPS ? (int)laps : 0;
}

struct wer_particles wer_born_within(const struct wer_simulation *simulation,
                                     const struct wer_particles *system, double from, double to)
{
    struct wer_particles view = *system;
    if (!isnan(system->origin)) {
        view.store.count = system->origin >= from && system->origin < to ? view.store.count : 0;
        return view;
    }
    int first = 0, end = system->store.count;
    while (first < end && wer_birth_time(simulation, system, first) < from)
        first++;
    while (first < end && wer_birth_time(simulation, system, end - 1) >= to)
        end--;
    view.store.data = first > 0 ? view.store.data + first : view.store.data;
    view.store.count = end - first;
    return view;
}

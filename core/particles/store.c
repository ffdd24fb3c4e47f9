#include "core/particles/store.h"

#include <stdlib.h>
#include <string.h>

uint32_t wer_store_serial(const struct wer_store *store, int i)
{
    uint32_t serial;
    memcpy(&serial, wer_channel(store, WER_SERIAL) + i, sizeof(serial));
    return serial;
}

static bool grow(struct wer_store *store, int wanted)
{
    struct wer_store grown = *store;
    grown.capacity = (wanted + wanted / 4 + 4) | 1; // odd, so that the channels do not share cache sets
    if (!(grown.data = reallocarray(NULL, (size_t)grown.capacity * grown.channels, sizeof(float))))
        return false;
    for (int channel = 0; store->count > 0 && channel < store->channels; channel++)
        memcpy(wer_channel(&grown, channel), wer_channel(store, channel), store->count * sizeof(float));
    free(store->data);
    *store = grown;
    return true;
}

bool wer_store_append(struct wer_store *store, int count, uint32_t serial)
{
    if (store->count + count > store->capacity && !grow(store, store->count + count))
        return false;
    for (int channel = 0; channel < store->channels; channel++)
        memset(wer_channel(store, channel) + store->count, 0, count * sizeof(float));
    for (; count > 0; count--, serial++)
        memcpy(wer_channel(store, WER_SERIAL) + store->count++, &serial, sizeof(serial));
    return true;
}

void wer_store_copy(const struct wer_store *store, int to, int from, int count, int first)
{
    for (int i = 0; i < count && first < store->count; i++)
        memcpy(wer_channel(store, to + i) + first, wer_channel(store, from + i) + first,
               (store->count - first) * sizeof(float));
}

int wer_store_remove_dead(struct wer_store *store)
{
    enum { BATCH = 256 }; // runs of survivors that are moved together, a channel at a time
    const float *age = wer_channel(store, WER_AGE), *lifetime = wer_channel(store, WER_LIFETIME);
    int kept = 0, next = 0;
    while (next < store->count) {
        int starts[BATCH], lengths[BATCH], runs = 0, first_kept = kept;
        for (; runs < BATCH && next < store->count; kept += lengths[runs++]) {
            while (next < store->count && !(age[next] <= lifetime[next]))
                next++;
            for (starts[runs] = next; next < store->count && age[next] <= lifetime[next];)
                next++;
            lengths[runs] = next - starts[runs];
        }
        for (int channel = 0; kept < next && channel < store->channels; channel++) {
            float *values = wer_channel(store, channel);
            for (int run = 0, to = first_kept; run < runs; to += lengths[run++])
                if (to != starts[run])
                    memmove(values + to, values + starts[run], lengths[run] * sizeof(float));
        }
    }
    int dead = store->count - kept;
    store->count = kept;
    return dead;
}

int wer_store_find(const struct wer_store *store, uint32_t serial)
{
    int low = 0, high = store->count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if ((int32_t)(wer_store_serial(store, middle) - serial) < 0) // serials may wrap
            low = middle + 1;
        else
            high = middle;
    }
    return low < store->count && wer_store_serial(store, low) == serial ? low : -1;
}

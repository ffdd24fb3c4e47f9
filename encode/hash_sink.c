// A line for each frame: its number, and the 128-bit XXH3 of its RGBA bytes.
#include "encode/sink.h"

#include <inttypes.h>
#include <xxhash.h>

static bool write_hash(void *state, const struct wer_output *output, const struct wer_held_frame *frame,
                       struct wer_error *err)
{
    (void)err;
    XXH128_hash_t *hash = state;
    if (frame->changed_count > 0)
        *hash = XXH3_128bits(frame->planes[0], frame->size);
    fprintf(output->file->file, "%" PRId64 " %016" PRIx64 "%016" PRIx64 "\n", frame->number, hash->high64,
            hash->low64);
    return true;
}

const struct wer_sink wer_hash_sink = {
    .format = { .name = "framehash",
                .endings = ".framehash",
                .summary = "a hash of each frame",
                .kind = WER_OUTPUT_HASHES,
                .alpha = true },
    .borrows = true,
    .state_size = sizeof(XXH128_hash_t),
    .write = write_hash,
};

// A SPIR-V module's declarations, indexed by id, with room for each value that its one function computes.
#pragma once

#include "raster/proof/machine.h"

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.h>

enum { WER_MAX_COMPONENTS = 16 };

struct wer_id {
    const uint32_t *declaration; // of a type
    int count;                   // components of a type or a value; 0 if they are not tracked
    int stride;                  // of an array type in a uniform block, in floats
    const struct wer_id *type;
    struct wer_bound *value;

    // A pointer: into which storage, and where. An offset of -1 is not known.
    SpvStorageClass storage;
    struct wer_id *local; // the function's variable that it points into, which holds the values
    int offset;
    int slot; // of a texture, or -1

    // A block, in this run.
    bool reached, passed;
    uint32_t loop_merge; // the block after the loop that this one heads, or 0
    uint32_t goes_to[2]; // 0 where a branch is not taken
    bool goes_anywhere;
};

struct wer_machine {
    const uint32_t *body, *end;
    struct wer_id *ids;
    uint32_t id_count;
    WER_LIST(int) member_offsets; // of the uniform block, in floats
    WER_LIST(uint32_t) blocks;
};

static inline const uint32_t *wer_next_instruction(const uint32_t *at)
{
    return at + WER_MAX(*at >> SpvWordCountShift, 1u);
}

// Reads little-endian binary data within bounds.
//
// Running past the end is sticky: later reads give zeros, so a parser reads on and tests `overrun` once.
#pragma once

#include "core/base/util.h"

#include <string.h>

struct wer_cursor {
    struct wer_bytes bytes;
    size_t at;
    bool overrun;
};

static inline size_t wer_cursor_left(const struct wer_cursor *in)
{
    return in->bytes.size - in->at;
}

static inline struct wer_bytes wer_read_bytes(struct wer_cursor *in, size_t size)
{
    in->overrun |= size > wer_cursor_left(in);
    if (in->overrun)
        return (struct wer_bytes){ (const uint8_t *)"", 0 };
    in->at += size;
    return (struct wer_bytes){ in->bytes.data + in->at - size, size };
}

static inline uint32_t wer_read_u32(struct wer_cursor *in)
{
    const uint8_t *b = wer_read_bytes(in, 4).data;
    return in->overrun ? 0 : b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
}

static inline int32_t wer_read_i32(struct wer_cursor *in)
{
    return (int32_t)wer_read_u32(in);
}

static inline float wer_read_f32(struct wer_cursor *in)
{
    uint32_t bits = wer_read_u32(in);
    float value;
    memcpy(&value, &bits, sizeof(value));
    return value;
}

// Reads four letters and four digits, such as PKGV0021, in a field of `size` bytes. Returns the number, or
// -1 if the letters are not `prefix`.
static inline int wer_read_tag(struct wer_cursor *in, const char *prefix, size_t size)
{
    const uint8_t *tag = wer_read_bytes(in, size).data;
    if (in->overrun || memcmp(tag, prefix, 4) != 0)
        return -1;
    int version = 0;
    for (int i = 4; i < 8; i++) {
        if (tag[i] < '0' || tag[i] > '9')
            return -1;
        version = version * 10 + tag[i] - '0';
    }
    return version;
}

#include "core/format/mdl_reader.h"

#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

void wer_mdl_refuse(struct wer_mdl_reader *r, const char *format, ...)
{
    if (r->in.overrun) // what was read since then means nothing
        return;
    char message[sizeof(r->err->message)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof(message), format, arguments);
    va_end(arguments);
    wer_set_error(r->err, WER_E_INPUT, "%s", message);
    r->failed = r->in.overrun = true;
}

bool wer_mdl_is_whole(struct wer_mdl_reader *r)
{
    if (r->arena->failed)
        return wer_fail_memory(r->err);
    return !r->failed && (!r->in.overrun || wer_fail(r->err, WER_E_INPUT, "it ends early"));
}

unsigned wer_mdl_u8(struct wer_mdl_reader *r)
{
    return wer_read_bytes(&r->in, 1).data[0];
}

unsigned wer_mdl_u16(struct wer_mdl_reader *r)
{
    unsigned low = wer_mdl_u8(r);
    return low | wer_mdl_u8(r) << 8;
}

uint64_t wer_mdl_u64(struct wer_mdl_reader *r)
{
    uint64_t low = wer_read_u32(&r->in);
    return low | (uint64_t)wer_read_u32(&r->in) << 32;
}

const char *wer_mdl_string(struct wer_mdl_reader *r)
{
    size_t length = strnlen((const char *)r->in.bytes.data + r->in.at, wer_cursor_left(&r->in));
    return (const char *)wer_read_bytes(&r->in, length + 1).data;
}

struct wer_bytes wer_mdl_blob(struct wer_mdl_reader *r)
{
    return wer_read_bytes(&r->in, wer_read_u32(&r->in));
}

mat4s wer_mdl_matrix(struct wer_mdl_reader *r)
{
    mat4s matrix;
    for (int i = 0; i < 16; i++)
        matrix.raw[i / 4][i % 4] = wer_read_f32(&r->in);
    return matrix;
}

int wer_mdl_count(struct wer_mdl_reader *r, uint32_t count, size_t size, const char *what)
{
    if (count >= INT_MAX || count > wer_cursor_left(&r->in) / size)
        wer_mdl_refuse(r, "%" PRIu32 " %s are more than the file holds", count, what);
    return r->in.overrun ? 0 : (int)count;
}

int wer_mdl_index(struct wer_mdl_reader *r, uint32_t index, int count, const char *what)
{
    if (index >= (uint32_t)count)
        wer_mdl_refuse(r, "it refers to %s %" PRIu32 ", but there are only %d", what, index, count);
    return r->in.overrun ? 0 : (int)index;
}

void *wer_mdl_array(struct wer_mdl_reader *r, size_t size, const char *what)
{
    struct wer_bytes blob = wer_mdl_blob(r);
    if (blob.size != size)
        wer_mdl_refuse(r, "%s has %zu bytes, not %zu", what, blob.size, size);
    return r->in.overrun ? NULL : wer_arena_strndup(r->arena, (const char *)blob.data, size);
}

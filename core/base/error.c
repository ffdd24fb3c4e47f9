#include "core/base/error.h"

#include <stdarg.h>
#include <stdio.h>

void wer_make_printable(char *text)
{
    for (unsigned char *c = (unsigned char *)text; *c; c++) {
        if (c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0) // C1 controls, in UTF-8
            c[0] = c[1] = '?';
        else if (*c < 0x20 || *c == 0x7f)
            *c = '?';
    }
}

void wer_set_error(struct wer_error *err, enum wer_status status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(err->message, sizeof(err->message), format, args);
    va_end(args);
    wer_make_printable(err->message);
    err->status = status;
}

void wer_add_context(struct wer_error *err, const char *format, ...)
{
    struct wer_error cause = *err;
    char context[512];
    va_list args;
    va_start(args, format);
    vsnprintf(context, sizeof(context), format, args);
    va_end(args);
    wer_set_error(err, cause.status, "%s: %s", context, cause.message);
}

void wer_append_choice(struct wer_error *err, const char *choice)
{
    struct wer_error so_far = *err;
    wer_set_error(err, so_far.status, "%s%s %s", so_far.message,
                  wer_ends_with(so_far.message, ":") ? "" : ",", choice);
}

static _Thread_local unsigned lacks_of_memory;

void wer_note_lack_of_memory(void)
{
    lacks_of_memory++;
}

unsigned wer_lacks_of_memory(void)
{
    return lacks_of_memory;
}

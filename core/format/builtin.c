#include "core/format/builtin.h"

#include <strings.h>

const struct wer_builtin *wer_builtin_find(const char *name)
{
    for (const struct wer_builtin *file = wer_builtins; file->name; file++)
        if (strcasecmp(file->name, name) == 0)
            return file;
    return NULL;
}

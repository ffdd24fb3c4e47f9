#include "core/base/text.h"

#include <stdlib.h>

bool wer_text_open(struct wer_text *text)
{
    text->out = open_memstream(&text->data, &text->size);
    return text->out != NULL;
}

const char *wer_text_close(struct wer_text *text, struct wer_arena *arena)
{
    bool whole = !ferror(text->out);
    whole &= fclose(text->out) == 0;
    return wer_arena_own(arena, free, text->data) && whole ? text->data : NULL;
}

// Splits preprocessed shader text into words, numbers and single punctuation marks.
#pragma once

#include "core/base/arena.h"

struct wer_token {
    const char *text;
    int line;    // from 1
    bool spaced; // white space came before it
};

// The last token's text is empty.
typedef WER_LIST(struct wer_token) wer_tokens;

bool wer_tokenize(struct wer_arena *arena, const char *text, wer_tokens *tokens);

bool wer_token_is(const struct wer_token *token, const char *text);

// The token after this one, or after its partner if this one opens a bracket of any kind.
const struct wer_token *wer_token_skip(const struct wer_token *token);

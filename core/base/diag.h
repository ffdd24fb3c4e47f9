// Collects diagnostics, and passes each distinct one to a listener.
#pragma once

#include "core/base/error.h"
#include "core/base/table.h"

struct wer_diags {
    struct wer_arena *arena;
    struct wer_listener listener;
    struct wer_table seen;
    WER_LIST(struct wer_diag) list;
};

void wer_report(struct wer_diags *diags, enum wer_diag_id id, const char *format, ...) WER_PRINTF(3, 4);

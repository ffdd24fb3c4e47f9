// Lists the results of an export as a page and as a Markdown table.
#pragma once

#include "golden/json_out.h"

// `scenes` is an array of the export's rows.
bool wer_gallery_write(struct wer_arena *arena, const char *folder, const cJSON *scenes,
                       struct wer_error *err);

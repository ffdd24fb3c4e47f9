// Setting the user properties of project.json from text that a user typed.
#pragma once

#include "core/format/json.h"

// Applies "name=value" to `properties` (general.properties, or NULL). A name or a value that does not fit
// is an error that lists the valid choices.
bool wer_property_set(cJSON *properties, const char *assignment, struct wer_error *err);

// Setting the user properties of project.json, from text that a user typed or from a preset.
#pragma once

#include "core/format/scene.h"

// Applies "name=value" to `properties` (general.properties, or NULL). A name or a value that does not fit
// is an error that lists the valid choices. A picture that the user names becomes one of `files`: a wallpaper
// cannot name a file outside itself.
bool wer_property_set(cJSON *properties, struct wer_files *files, const char *assignment,
                      struct wer_error *err);

// Applies the values of a preset's project.json to the properties of the scene's wallpaper.
bool wer_preset_apply(struct wer_scene *scene, cJSON *properties, struct wer_wallpaper *preset,
                      struct wer_error *err);

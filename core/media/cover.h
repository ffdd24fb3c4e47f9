// The colours of an album's cover, with which scenes dress their music players.
#pragma once

#include "core/media/track.h"

struct wer_cover_colours wer_find_cover_colours(const struct wer_image *cover);

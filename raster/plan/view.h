// The form in which a pass reads a texture: as stored, or reduced once for the layer that shows it.
#pragma once

#include "raster/plan/footprint.h"

// It has no padding bytes, and is hashed whole.
struct wer_view {
    const struct wer_texture *texture;
    int page;
    enum {
        WER_VIEW_STORED,  // every mip level
        WER_VIEW_REDUCED, // one level, by `axes`
        WER_VIEW_BLENDED, // the same, for a picture that is blended by its alpha
    } kind;
    struct wer_resample_axis axes[2];
};

// `footprint` is NULL for a pass that is not a layer's, or whose textures are to be left as they are.
struct wer_view wer_choose_view(const struct wer_frame *frame, const struct wer_pass *pass, int slot,
                                const struct wer_footprint *footprint);

// Whether a reduced view is just the top-left part of the stored level.
bool wer_view_is_crop(const struct wer_view *view);

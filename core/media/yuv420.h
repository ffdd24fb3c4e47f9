// 8-bit 4:2:0 to RGBA at the same size, with chroma interpolated. Nearly every video is this, and swscale
// takes four times as long to do it as well.
#pragma once

#include "core/media/scaler.h"

// `side` describes `from`. The table is swscale's, for its matrix.
void wer_yuv420_to_rgba(const AVFrame *from, const struct wer_scaler_side *side, const int table[4],
                        AVFrame *to);

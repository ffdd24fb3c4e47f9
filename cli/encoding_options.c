#include "cli/options.h"

const struct choice encoding_options[] = {
    { "crf", "N", ENCODERS, NUMBER, AT(encoding.crf), "H.264 quality, 0 to 51; lower is better (18)" },
    { "preset", "NAME", ENCODERS, TEXT, AT(encoding.preset), "x264 preset (veryfast)" },
    { 0 },
};

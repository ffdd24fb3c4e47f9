#include "core/format/attribute.h"

#include "core/base/util.h"

static const struct {
    const char *names[4];
    float fallback[4];
} attributes[WER_ATTRIBUTES] = {
    [WER_ATTRIBUTE_POSITION] = { { "a_Position", "a_PositionVec4" }, { 0, 0, 0, 1 } },
    [WER_ATTRIBUTE_UV] = { { "a_TexCoord", "a_TexCoordVec3", "a_TexCoordVec4" }, { 0 } },
    [WER_ATTRIBUTE_COLOUR] = { { "a_Color" }, { 1, 1, 1, 1 } },
    [WER_ATTRIBUTE_NORMAL] = { { "a_Normal" }, { 0, 0, 1, 0 } },
    [WER_ATTRIBUTE_TANGENT] = { { "a_Tangent4" }, { 1, 0, 0, 1 } },
    [WER_ATTRIBUTE_UV1] = { { "a_TexCoordC1", "a_TexCoordVec3C1", "a_TexCoordVec4C1" }, { 0 } },
    [WER_ATTRIBUTE_UV2] = { { "a_TexCoordC2", "a_TexCoordVec3C2", "a_TexCoordVec4C2" }, { 0 } },
};

int wer_attribute_find(const char *name)
{
    for (int i = 0; i < WER_ATTRIBUTES; i++)
        if (wer_index_of(name, attributes[i].names) >= 0)
            return i;
    return -1;
}

const float *wer_attribute_default(enum wer_attribute attribute)
{
    return attributes[attribute].fallback;
}

// From premultiplied to straight alpha. Light that was added with no coverage gets just enough to hold it.
vec4 straighten(vec4 texel)
{
    float alpha = max(texel.a, saturate(max(texel.r, max(texel.g, texel.b))));
    return vec4(texel.rgb / max(alpha, 0.00001), alpha);
}

#define WER_SHADE(texel) straighten(texel)
#include "werender/image_fragment.h"

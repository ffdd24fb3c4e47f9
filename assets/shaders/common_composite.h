#include "common.h"
#include "common_blending.h"

uniform float g_CompositeAlpha; // {"material":"compositealpha","default":1}
uniform vec2 g_CompositeOffset; // {"material":"compositeoffset","default":"0 0"}
uniform vec3 g_CompositeColor; // {"material":"compositecolor","default":"1 1 1"}

vec2 ApplyCompositeOffset(vec2 uv, vec2 size)
{
#if COMPOSITE
    uv += g_CompositeOffset / size;
#endif
    return uv;
}

// COMPOSITE: 0 the effect alone, 1 blended over the original, 2 under it, 3 cut out by it.
vec4 ApplyComposite(vec4 original, vec4 effect)
{
#if COMPOSITEMONO == 1
    effect.rgb = CAST3(greyscale(effect.rgb));
#endif
    effect.rgb *= g_CompositeColor;
    vec4 faded = vec4(effect.rgb, effect.a * saturate(g_CompositeAlpha));
#if COMPOSITE == 1
    return vec4(ApplyBlending(0, original.rgb, effect.rgb, effect.a * g_CompositeAlpha), max(faded.a, original.a));
#elif COMPOSITE == 2
    return lerp(faded, original, original.a);
#elif COMPOSITE == 3
    return vec4(faded.rgb, faded.a * (1.0 - original.a));
#else
    return effect;
#endif
}

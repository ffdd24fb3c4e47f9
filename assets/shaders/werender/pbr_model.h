// The fragment stage of generic3 and generic4.
// [COMBO] {"combo":"LIGHTING","default":1}
uniform sampler2D g_Texture1; // {"combo":"NORMALMAP"}
uniform sampler2D g_Texture3; // {"default":"_rt_MipMappedFrameBuffer"}
uniform sampler2D g_Texture4; // {"default":"gradient/gradient_toon_smooth"}
uniform vec3 g_TintColor; // {"material":"color","default":"1 1 1"}
uniform float g_TintAlpha; // {"material":"alpha","default":1}
uniform float g_Brightness; // {"material":"brightness","default":1}
uniform float g_RimAmount; // {"material":"rimamount","default":2}
uniform float g_RimExponent; // {"material":"rimexponent","default":4}

#if SHADINGGRADIENT
#define GRADIENT_SAMPLER g_Texture4
#endif
#include "werender/model_surface.h"
#include "werender/pbr_material.h"

void main()
{
    vec4 colour = wer_Albedo();
#if TINTMASKALPHA
    colour = vec4(lerp(colour.rgb, max(colour.r, max(colour.g, colour.b)) * g_TintColor, colour.a), g_TintAlpha);
#else
    colour *= vec4(g_TintColor, g_TintAlpha);
#endif
#if LIGHTING || REFLECTION
    vec3 N = wer_Normal();
    vec4 surface = wer_SurfaceAt(v_TexCoord);
#endif
#if LIGHTING
    colour.rgb = wer_Light(colour.rgb, N, surface, wer_Ambient());
#endif
#if REFLECTION
    float facing = abs(dot(N, wer_ToEye()));
    vec2 place = wer_ReflectedPlace(v_ScreenCoord.xy / v_ScreenCoord.z, N, facing, 10.0);
    vec2 onScreen = saturate(1.0 - (abs(place - 0.5) - 0.5) / 0.3);
    colour.rgb += wer_Reflection(place, facing, surface * vec4(1.0, 1.0, onScreen.x * onScreen.y, 1.0));
#endif
#if HDR
    colour.rgb *= g_Brightness;
#endif
    wer_Finish(wer_Fog(colour));
}

// The fragment stage of genericimage2 to 4. Each defines WER_TINT, and then includes this.
#include "werender/pbr_material.h"

uniform sampler2D g_Texture1; // {"combo":"NORMALMAP"}
uniform sampler2D g_Texture3; // {"default":"_rt_MipMappedFrameBuffer"}
uniform float g_ReflectivityDistance; // {"material":"reflectivitydistance","default":4}

#if LIGHTING || (REFLECTION && NORMALMAP)
uniform mat3 g_AltNormalModelMatrix;
uniform vec4 g_Texture0Resolution;
uniform vec4 g_Texture1Resolution;
uniform vec4 g_Texture2Resolution;

varying vec2 v_TexCoord;
varying vec3 v_ScreenCoord;

// The same point of a map, whose padding may differ from the picture's.
vec2 wer_OnMap(vec4 resolution)
{
#if SPRITESHEET
    return v_TexCoord;
#else
    return v_TexCoord * g_Texture0Resolution.xy / g_Texture0Resolution.zw * resolution.zw / resolution.xy;
#endif
}

vec4 wer_LightImage(vec4 colour)
{
    vec3 N = vec3(0.0, 0.0, 1.0);
#if NORMALMAP
    N.xy = 2.0 * texSample2D(g_Texture1, wer_OnMap(g_Texture1Resolution)).rg - 1.0;
    N.z = sqrt(saturate(1.0 - dot(N.xy, N.xy)));
#endif
    N = normalize(mul(N, g_AltNormalModelMatrix));
    vec4 surface = wer_SurfaceAt(wer_OnMap(g_Texture2Resolution));
#if LIGHTING
    colour.rgb = wer_Light(colour.rgb, N, surface, g_LightAmbientColor);
#endif
#if REFLECTION && NORMALMAP
    float facing = max(dot(N, wer_ToEye()), 0.001);
    vec2 place = wer_ReflectedPlace(v_ScreenCoord.xy / v_ScreenCoord.z, N, facing, g_ReflectivityDistance);
    colour.rgb += facing * wer_Reflection(place, facing, surface);
#endif
    return colour;
}
#else
#define wer_LightImage(colour) (colour)
#endif

#define WER_SHADE(texel) wer_Fog(wer_LightImage(texel * WER_TINT))
#include "werender/image_fragment.h"

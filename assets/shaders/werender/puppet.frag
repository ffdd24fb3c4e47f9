// Shows a puppet's buffer on parts that fade or are clipped. With a mask, it draws the parts that clip others.
uniform sampler2D g_Texture1; // {"combo":"MASK"}
uniform sampler2D g_Texture8; // the coverage of the masking parts, on the screen
uniform vec4 g_Texture1Resolution;
uniform vec2 g_Clipping; // how much is cut away: x, plus y times that coverage

varying vec2 v_TexCoord;
varying vec3 v_ScreenCoord;

vec4 clipped(vec4 texel)
{
#if MASK
    texel.rgb = texSample2D(g_Texture1, v_TexCoord * g_Texture1Resolution.zw / g_Texture1Resolution.xy).rrr;
#endif
    float coverage = texSample2D(g_Texture8, v_ScreenCoord.xy / v_ScreenCoord.z).r;
    return vec4(texel.rgb, texel.a * (1.0 - g_Clipping.x - g_Clipping.y * coverage));
}

#define VERTEXCOLOR 1
#define WER_SHADE(texel) clipped(texel)
#include "werender/image_fragment.h"

#include "common_blending.h"

uniform sampler2D g_Texture0;
uniform sampler2D g_Texture1; // {"default":"_rt_FullFrameBuffer"}

varying vec2 v_TexCoord;
varying vec3 v_ScreenCoord;

void main()
{
    vec4 layer = texSample2D(g_Texture0, v_TexCoord);
    vec4 scene = texSample2D(g_Texture1, v_ScreenCoord.xy / v_ScreenCoord.z);
    gl_FragColor = vec4(ApplyBlending(0, scene.rgb, layer.rgb, layer.a), 1.0);
}

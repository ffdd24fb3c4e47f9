// Colours a text's coverage. Each part blends at the layer's alpha over the one behind it.
uniform sampler2D g_Texture0;
uniform vec4 g_Color4;
varying vec2 v_TexCoord;

#if DECORATED
uniform sampler2D g_Texture1; // emoji, premultiplied
uniform vec4 u_Background;
uniform vec4 u_Box; // the least and the greatest texture coordinates of the background
uniform vec4 u_Shadow;
uniform vec3 u_Outline;

vec4 over(vec4 behind, vec3 colour, float coverage)
{
    return mix(behind, vec4(colour, 1.0), coverage * g_Color4.a);
}
#endif

void main()
{
    vec3 ink = texSample2D(g_Texture0, v_TexCoord).rgb;
#if DECORATED
    vec2 inside = step(u_Box.xy, v_TexCoord) * step(v_TexCoord, u_Box.zw);
    vec4 sum = over(CAST4(0.0), u_Background.rgb, u_Background.a * inside.x * inside.y);
    sum = over(sum, u_Shadow.rgb, u_Shadow.a * ink.b);
    sum = over(over(sum, u_Outline, ink.g), g_Color4.rgb, ink.r);
    vec4 emoji = texSample2D(g_Texture1, v_TexCoord) * g_Color4.a;
    sum = sum * (1.0 - emoji.a) + emoji;
    gl_FragColor = vec4(sum.a > 0.0 ? sum.rgb / sum.a : g_Color4.rgb, sum.a);
#else
    gl_FragColor = vec4(g_Color4.rgb, g_Color4.a * ink.r);
#endif
}

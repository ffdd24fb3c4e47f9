uniform sampler2D g_Texture0;
uniform sampler2D g_Texture1;
uniform float g_Time;
uniform float g_Brightness; // {"material":"Bright","default":1}
uniform float g_UserAlpha; // {"material":"Alpha","default":1}
uniform float g_Power; // {"material":"Power","default":1}
uniform float g_ScrollX; // {"material":"Scroll 1 X","default":0}
uniform float g_ScrollY; // {"material":"Scroll 1 Y","default":0}
uniform float g_Scroll2X; // {"material":"Scroll 2 X","default":0}
uniform float g_Scroll2Y; // {"material":"Scroll 2 Y","default":0}

varying vec2 v_TexCoord;

vec2 scrolled(vec2 speed)
{
    return v_TexCoord + g_Time * speed * abs(speed);
}

void main()
{
    vec4 texel = texSample2D(g_Texture0, scrolled(vec2(g_ScrollX, g_ScrollY)));
#if MULTI
    texel *= texSample2D(g_Texture1, scrolled(vec2(g_Scroll2X, g_Scroll2Y)));
#endif
    gl_FragColor = vec4(pow(texel.rgb * g_Brightness, CAST3(g_Power)), texel.a * g_UserAlpha);
}

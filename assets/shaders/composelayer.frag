uniform sampler2D g_Texture0;

varying vec3 v_ScreenCoord;

void main()
{
    gl_FragColor = texSample2D(g_Texture0, v_ScreenCoord.xy / v_ScreenCoord.z);
#if CLEARALPHA
    gl_FragColor.a = 0.0;
#endif
}

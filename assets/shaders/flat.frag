uniform vec3 g_Color;
uniform float g_Alpha;

varying vec4 v_Color;

void main()
{
    gl_FragColor = vec4(g_Color, g_Alpha);
#if VERTEXCOLOR
    gl_FragColor *= v_Color;
#endif
}

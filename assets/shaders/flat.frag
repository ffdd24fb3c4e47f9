uniform vec3 g_Color;
uniform float g_Alpha;

void main()
{
    gl_FragColor = vec4(g_Color, g_Alpha);
}

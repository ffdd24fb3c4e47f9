// A layer's colour, or with ALPHA its masked alpha as a grey, at a quarter of its size.
uniform sampler2D g_Texture0;
uniform sampler2D g_Texture1; // the mask
uniform vec2 g_Pixel;         // of the result, in texture coordinates

varying vec2 v_TexCoord;

void main()
{
    vec2 reach = 0.25 * g_Pixel;
    vec4 sum = texSample2D(g_Texture0, v_TexCoord + reach);
    sum += texSample2D(g_Texture0, v_TexCoord - reach);
    sum += texSample2D(g_Texture0, v_TexCoord + vec2(reach.x, -reach.y));
    sum += texSample2D(g_Texture0, v_TexCoord - vec2(reach.x, -reach.y));
#if ALPHA
    sum.rgb = CAST3(sum.a * texSample2D(g_Texture1, v_TexCoord).r);
#endif
    gl_FragColor = vec4(0.25 * sum.rgb, 1.0);
}

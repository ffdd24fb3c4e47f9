// Draws only depth.
uniform sampler2D g_Texture0; // {"default":"util/white"}

varying vec2 v_TexCoord;

void main()
{
#if ALPHATOCOVERAGE
    clip(texSample2D(g_Texture0, v_TexCoord).a - 0.5);
#endif
}

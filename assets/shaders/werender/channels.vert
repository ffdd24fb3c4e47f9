// Lays a puppet's texture channels over its flat picture, which fills the target.
uniform float g_ChannelWeights[CHANNELS];
uniform vec4 g_Texture0Resolution;

attribute vec4 a_TexCoordVec4; // in the channels' atlas, and then in the picture
attribute vec4 a_TexCoordVec4C1; // x is the channel

varying vec2 v_TexCoord;
varying vec4 v_Color;

void main()
{
    gl_Position = vec4((2.0 * a_TexCoordVec4.zw - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
    v_TexCoord = a_TexCoordVec4.xy * g_Texture0Resolution.zw / g_Texture0Resolution.xy;
    v_Color = vec4(1.0, 1.0, 1.0, g_ChannelWeights[int(a_TexCoordVec4C1.x)]);
}

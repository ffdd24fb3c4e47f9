// A slow pan and zoom that never leaves the picture, and comes back after 20 s.
uniform mat4 g_ModelViewProjectionMatrix;
uniform float g_Time;

attribute vec3 a_Position;
attribute vec2 a_TexCoord;

varying vec2 v_TexCoord;

void main()
{
    float phase = g_Time * (6.2831853 / 20.0);
    float margin = 0.05 - 0.04 * cos(phase);
    vec2 pan = vec2(-0.8 * cos(phase), -0.4 * sin(phase));
    v_TexCoord = 0.5 + margin * pan + (a_TexCoord - 0.5) * (1.0 - 2.0 * margin);
    gl_Position = mul(vec4(a_Position, 1.0), g_ModelViewProjectionMatrix);
}

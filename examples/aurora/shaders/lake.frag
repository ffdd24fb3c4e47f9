uniform sampler2D g_Texture1; // {"default":"_rt_FullFrameBuffer"}
uniform float g_Time;
uniform float g_Ripples; // {"material":"ripples","default":1}

varying vec2 v_TexCoord;
varying vec2 v_Screen;

void main()
{
    // Waves are laid out on the water's plane, so that they crowd towards the far shore.
    float near = v_TexCoord.y;
    vec2 water = vec2((v_TexCoord.x - 0.5) * 3.0, 1.0) / (near + 0.22);
    float wave = sin(water.y * 58.0 + 2.2 * sin(water.x * 5.0 + 0.6 * g_Time) + 1.5 * g_Time) +
                 0.7 * sin(water.y * 103.0 - water.x * 9.0 + 2.1 * g_Time);

    float shore = v_Screen.y - near * ddy(v_Screen.y) / ddy(near);
    vec2 mirrored = vec2(v_Screen.x, shore - 1.25 * (v_Screen.y - shore));
    mirrored += wave * g_Ripples * near * vec2(0.0022, 0.006);
    vec3 reflected = texSample2D(g_Texture1, vec2(mirrored.x, min(mirrored.y, shore - 0.002))).rgb;
    gl_FragColor = vec4(reflected * (0.8 - 0.3 * near + 0.04 * wave * near) + vec3(0.004, 0.012, 0.025), 1.0);
}

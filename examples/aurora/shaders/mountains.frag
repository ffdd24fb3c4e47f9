#include "noise.h"

uniform vec3 g_Glow; // {"material":"glow","default":"0.15 1 0.55"}

varying vec2 v_TexCoord;

// One range of mountains over `behind`. Heights are in pixels above the water.
vec4 range(vec4 behind, vec2 p, float seed, float width, float height, float snowy, vec3 rock)
{
    float valley = 0.42 + 0.58 * smoothstep(0.0, 750.0, abs(p.x - 1120.0));
    float crest = height * valley * (0.22 + 0.85 * pow(ridges(vec2(p.x / width, 0.0) + seed), 1.3));
    float cover = saturate((crest - p.y) / max(fwidth(p.y), 1.0) * 0.7 + 0.5);

    // Faces that slope to the left catch the light.
    vec2 q = vec2(p.x + 60.0 * noise2(p / 70.0), p.y * 0.8) / (0.42 * width) + seed;
    float facing = saturate(0.45 + 17.0 * (ridges(q + vec2(0.012, 0.004)) - ridges(q)));
    float snow = snowy * smoothstep(0.3, 0.42, p.y / height + 0.55 * (ridges(q * 3.0) - 0.62));
    vec3 colour = lerp(rock * (0.7 + 0.6 * facing), vec3(0.09, 0.15, 0.27) + facing * (vec3(0.14, 0.17, 0.2) + 0.17 * g_Glow), snow);
    colour += (vec3(0.03, 0.075, 0.12) + 0.025 * g_Glow) * exp(-p.y / 50.0) * (0.35 + 0.65 * snowy);
    return vec4(lerp(behind.rgb, colour, behind.a > 0.0 ? cover : 1.0), max(behind.a, cover));
}

void main()
{
    vec2 p = vec2(v_TexCoord.x * 1920.0, (1.0 - v_TexCoord.y) * 360.0);
    vec4 far = range(CAST4(0.0), p, 4.3, 330.0, 350.0, 1.0, vec3(0.035, 0.065, 0.125));
    gl_FragColor = range(far, p, 21.6, 520.0, 85.0, 0.0, vec3(0.012, 0.028, 0.055));
}

#include "noise.h"

uniform float g_Time;
uniform vec3 g_Glow; // {"material":"glow","default":"0.15 1 0.55"}

varying vec2 v_TexCoord;

// A curtain hangs along a wavy hem. It is brightest just above it, and its rays lean towards the zenith.
vec3 curtain(vec2 p, float seed, float level, float slope, float height)
{
    float t = g_Time;
    float hem = level + slope * (p.x - 0.5) + 0.07 * sin(p.x * 6.5 + seed + 0.23 * t) +
                0.035 * sin(p.x * 15.0 + 2.0 * seed - 0.37 * t);
    float above = p.y - hem;
    float along = p.x + above * (p.x - 0.55) * 0.3 + 0.012 * sin(p.x * 21.0 + 0.5 * t + seed);

    float rays = 0.55 * noise2(vec2(along * 46.0 + 0.5 * t, seed + 0.35 * t)) +
                 0.45 * noise2(vec2(along * 130.0 - 0.9 * t, seed + 0.6 * t));
    float patch = smoothstep(0.1, 0.85, noise2(vec2(along * 3.4 - 0.07 * t + 3.0 * seed, seed + 0.09 * t)));
    float rise = max(above, 0.0) / (height * (0.55 + rays));

    float body = smoothstep(-0.03, 0.025, above) * (0.4 + 0.75 * rays);
    vec3 colour = g_Glow * exp(-2.3 * rise) + vec3(0.5, 0.14, 0.85) * rise * exp(-1.5 * rise) * 1.15;
    vec3 haze = g_Glow * 0.11 * exp(-7.0 * abs(above));
    return (colour * body + haze) * (0.16 + patch);
}

void main()
{
    vec2 p = vec2(v_TexCoord.x, 1.0 - v_TexCoord.y);
    vec3 light = 1.15 * curtain(p, 1.0, 0.53, 0.3, 0.3) + 0.6 * curtain(p, 8.0, 0.36, -0.16, 0.2);
    gl_FragColor = vec4(1.0 - exp(-1.25 * light), 1.0);
}

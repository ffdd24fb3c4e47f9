#include "noise.h"

varying vec2 v_TexCoord;

// The height of the shore, which rises at both sides of the picture.
float bank(float x)
{
    return 125.0 * smoothstep(720.0, 0.0, x) + 95.0 * smoothstep(1420.0, 1920.0, x) + 14.0 * noise2(vec2(x / 45.0, 3.0)) - 18.0;
}

// How far inside a tree the point is, in pixels.
float pine(vec2 p, float index)
{
    float x = 64.0 * (index + 0.8 * chance(vec2(index, 1.0)));
    float ground = bank(x);
    float height = ground * (2.0 + 2.9 * chance(vec2(index, 2.0)));
    float below = ground + height - p.y;
    float across = abs(p.x - x);

    // Boughs droop away from the trunk, and each has its own length.
    float tier = sqrt(max(below - 0.5 * across, 0.0)) * 1.5;
    float bough = frac(tier) * (0.55 + 0.6 * chance(vec2(floor(tier), 2.0 * index + (p.x > x))));
    float reach = 0.2 * below * (0.3 + 0.75 * bough) * (0.75 + 0.5 * noise2(p / 2.6));
    float crown = min(reach - across, p.y - ground - 0.06 * height);
    return ground < 12.0 ? -9.0 : max(crown, min(0.011 * below - across, below));
}

void main()
{
    vec2 p = vec2(v_TexCoord.x * 1920.0, (1.0 - v_TexCoord.y) * 720.0);
    float inside = bank(p.x) - p.y;
    for (int neighbour = -3; neighbour <= 2; neighbour++)
        inside = max(inside, pine(p, floor(p.x / 64.0) + neighbour));
    gl_FragColor = vec4(0.003, 0.008, 0.016, saturate(0.5 + inside / (1.4 * max(fwidth(p.x), 1.0))));
}

#include "noise.h"

varying vec2 v_TexCoord;

// At most one star in each cell of a grid.
vec3 stars(vec2 p, float cellSize, float share, float radius)
{
    vec2 cell = floor(p / cellSize);
    vec2 centre = (cell + 0.2 + 0.6 * vec2(chance(cell + 31.0), chance(cell + 67.0))) * cellSize;
    float light = chance(cell) < share ? 0.25 + pow(chance(cell + 5.0), 3.0) : 0.0;
    float reach = distance(p, centre) / radius;
    return light * exp(-reach * reach) * lerp(vec3(0.7, 0.82, 1.0), vec3(1.0, 0.88, 0.75), chance(cell + 9.0));
}

void main()
{
    vec2 p = v_TexCoord * vec2(1920, 720);
    float low = v_TexCoord.y;
    vec3 colour = lerp(vec3(0.012, 0.02, 0.07), vec3(0.03, 0.1, 0.2), low * low);
    colour += vec3(0.3, 0.12, 0.14) * pow(low, 6.0) * smoothstep(0.1, 1.0, v_TexCoord.x);

    float fromBand = (p.y - 0.45 * (p.x - 1050.0)) / 190.0;
    float galaxy = exp(-fromBand * fromBand) * ridges(p / 170.0);
    colour += vec3(0.055, 0.05, 0.1) * galaxy * galaxy * 1.6;
    colour += (0.55 * stars(p, 9.0, 0.07 + 0.4 * galaxy, 0.8) + stars(p + 300.0, 46.0, 0.3, 1.4)) * (1.0 - 0.8 * low * low);
    gl_FragColor = vec4(colour + (chance(p) - 0.5) / 255.0, 1.0);
}

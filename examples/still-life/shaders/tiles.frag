// A chequered floor. A shader of the scene's own gets the lights and their shadows from LightingV1.
#include "common_fog.h"
#include "common_pbr_2.h"
#require LightingV1

uniform vec3 g_EyePosition;
uniform vec3 g_LightAmbientColor;

varying vec3 v_WorldPos;
varying vec2 v_Tile;

void main()
{
    // A square wave along each axis, with edges one pixel wide.
    vec2 wave = clamp((abs(frac(0.5 * v_Tile) - 0.5) - 0.25) * 4.0 / fwidth(v_Tile), -1.0, 1.0);
    vec3 albedo = lerp(vec3(0.36, 0.37, 0.41), vec3(0.52, 0.51, 0.5), 0.5 + 0.5 * wave.x * wave.y);

    vec3 toEye = g_EyePosition - v_WorldPos;
    vec3 light = PerformLighting_V1(v_WorldPos, albedo, vec3(0.0, 1.0, 0.0), normalize(toEye), CAST3(1.0),
                                    CAST3(0.04), 0.6, 0.0);
    vec3 colour = CombineLighting(light, g_LightAmbientColor * albedo);
    gl_FragColor = vec4(ApplyFog(colour, CalculateFogPixelState(length(toEye), v_WorldPos.y)), 1.0);
}

// Each set of parameters is (start, end - start, start density, end density - start density).
uniform vec3 g_FogDistanceColor;
uniform vec3 g_FogHeightColor;
uniform vec4 g_FogDistanceParams;
uniform vec4 g_FogHeightParams;

vec2 CalculateFogPixelState(float range, float height)
{
    vec2 state = CAST2(0.0);
#if FOG_DIST
    state.x = (range - g_FogDistanceParams.x) / (g_FogDistanceParams.y + 1e-20);
#endif
#if FOG_HEIGHT
    state.y = (height - g_FogHeightParams.x) / (g_FogHeightParams.y + 1e-20);
#endif
    return state;
}

vec2 wer_FogDensities(vec2 state)
{
    vec2 eased = saturate(state) * saturate(state);
    vec2 densities = CAST2(0.0);
#if FOG_DIST
    densities.x = g_FogDistanceParams.z + g_FogDistanceParams.w * eased.x;
#endif
#if FOG_HEIGHT
    densities.y = g_FogHeightParams.z + g_FogHeightParams.w * eased.y;
#endif
    return densities;
}

vec3 ApplyFog(vec3 colour, vec2 state)
{
    vec2 densities = wer_FogDensities(state);
    return lerp(lerp(colour, g_FogHeightColor, densities.y), g_FogDistanceColor, densities.x);
}

float ApplyFogAlpha(float alpha, vec2 state)
{
    vec2 densities = wer_FogDensities(state);
    float thickest = saturate(max(densities.x, densities.y));
    return alpha * (1.0 - thickest * thickest);
}

// What common_pbr.h and common_pbr_2.h share. N, V, L and H are unit vectors.
#include "common.h"

#if RIMLIGHTING
uniform float g_RimAmount;
uniform float g_RimExponent;
#endif

vec3 FresnelSchlick(float cosine, vec3 f0)
{
    float away = max(1.0 - cosine, 0.001);
    return f0 + (1.0 - f0) * (away * away) * (away * away) * away;
}

float Distribution_GGX(vec3 N, vec3 H, float roughness)
{
    float fourth = (roughness * roughness) * (roughness * roughness);
    float facing = max(dot(N, H), 0.0);
    float spread = facing * facing * (fourth - 1.0) + 1.0;
    return fourth / max(M_PI * spread * spread, 1e-20);
}

float Schlick_GGX(float cosine, float roughness)
{
    float k = (roughness + 1.0) * (roughness + 1.0) / 8.0;
    return cosine / lerp(cosine, 1.0, k);
}

float GeoSmith(vec3 N, vec3 V, vec3 L, float roughness)
{
    return Schlick_GGX(max(dot(N, V), 0.001), roughness) * Schlick_GGX(max(dot(N, L), 0.001), roughness);
}

vec3 wer_CookTorrance(vec3 N, vec3 L, vec3 V, vec3 albedo, vec3 tint, vec3 f0, float roughness, float metallic,
                      float shadow)
{
    vec3 H = normalize(V + L + 1e-10);
    vec3 fresnel = FresnelSchlick(max(dot(H, V), 0.0), f0);
#if DOUBLESIDEDLIGHTING
    float facing = abs(dot(N, L));
#else
    float facing = dot(N, L);
#endif
#ifdef GRADIENT_SAMPLER
    float lit = texSample2DLod(GRADIENT_SAMPLER, vec2(0.5 * facing + 0.5, 0.5), 0.0).r * shadow;
#else
    float lit = max(facing, 0.0) * shadow;
#endif
#if RIMLIGHTING
    float rim = pow(1.0 - saturate(dot(N, V)), g_RimExponent) * g_RimAmount * lit;
    lit = max(lit, rim);
    metallic -= saturate(rim);
#endif
    vec3 specular = Distribution_GGX(N, H, roughness) * shadow * GeoSmith(N, V, L, roughness) * fresnel /
                    max(4.0 * max(dot(N, V), 0.0) * lit, 0.001);
    return ((1.0 - metallic) * (1.0 - fresnel) * albedo / M_PI + tint * specular) * lit;
}

vec3 CombineLighting(vec3 light, vec3 ambient)
{
#if HDR
    float strength = max(length(light), 0.001);
    return saturate(light + ambient) + light * saturate(strength - 2.0) / (2.0 * strength);
#else
    return light + ambient;
#endif
}

vec3 CombineLighting(vec3 light, vec3 least, vec3 ambient)
{
    return max(CombineLighting(light, ambient), least);
}

vec3 PointSegmentDelta(vec3 position, vec3 from, vec3 to)
{
    vec3 along = to - from;
    return from + along * saturate(dot(position - from, along) / max(dot(along, along), 1e-10)) - position;
}

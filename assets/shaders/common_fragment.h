#define FORMAT_RGBA8888 0
#define FORMAT_RGB888 1
#define FORMAT_RGB565 2
#define FORMAT_ETC1_RGB8 3
#define FORMAT_DXT5 4
#define FORMAT_ETC2_RGBA8 5
#define FORMAT_DXT3 6
#define FORMAT_DXT1 7
#define FORMAT_RG88 8
#define FORMAT_R8 9
#define FORMAT_RG1616F 10
#define FORMAT_R16F 11
#define FORMAT_BC7 12

// Block compression moves a normal map's midpoint a little.
#if (TEX1FORMAT >= FORMAT_ETC1_RGB8 && TEX1FORMAT <= FORMAT_DXT1) || TEX1FORMAT == FORMAT_BC7
#define WER_NORMAL_MIDPOINT 0.965
#else
#define WER_NORMAL_MIDPOINT 1.0
#endif

vec3 wer_CompleteNormal(vec2 xy)
{
    return vec3(xy, sqrt(saturate(1.0 - dot(xy, xy))));
}

vec3 DecompressNormal(vec4 texel)
{
#if TEX1FORMAT == FORMAT_RG88
    return wer_CompleteNormal(2.0 * texel.rg - 1.0);
#else
    return wer_CompleteNormal(2.0 * texel.ag - vec2(1.0, WER_NORMAL_MIDPOINT));
#endif
}

vec4 DecompressNormalWithMask(vec4 texel)
{
#if TEX1FORMAT == FORMAT_RG88
    return vec4(wer_CompleteNormal(2.0 * texel.gr - 1.0), texel.a);
#else
    return vec4(wer_CompleteNormal(2.0 * texel.ag - vec2(WER_NORMAL_MIDPOINT, 1.0)), texel.r);
#endif
}

float ConvertSampleR8(vec4 texel)
{
    return texel.r;
}

vec4 ConvertTextureFormat(int format, vec4 texel)
{
    if (format == FORMAT_RG88 || format == FORMAT_RG1616F)
        return texel.rrrg;
    if (format == FORMAT_R8 || format == FORMAT_R16F)
        return vec4(1.0, 1.0, 1.0, texel.r);
    return texel;
}

vec4 ConvertTexture0Format(vec4 texel)
{
#if TEX0FORMAT >= FORMAT_RG88
    texel = ConvertTextureFormat(TEX0FORMAT, texel);
#endif
    return texel;
}

float ComputeMaterialSpecularPower(float roughness, float metallic)
{
    return (1.01 - roughness) * (400.0 - 150.0 * metallic);
}

float ComputeMaterialSpecularStrength(float roughness, float metallic)
{
    return 0.5 * (1.0 + metallic) * (1.0 - 0.9 * roughness);
}

vec3 ComputeLight(vec3 normal, vec3 toLight, vec3 colour, float radius)
{
    float falloff = saturate(1.0 - length(toLight) / radius);
    return colour * saturate(dot(normal, normalize(toLight))) * falloff * falloff;
}

vec3 ComputeLightSpecular(vec3 normal, vec3 toLight, vec3 colour, float radius, vec3 view, float power,
                          float strength, float halfLambert, float metallic, inout vec3 specular)
{
    vec3 direction = normalize(toLight);
    float falloff = saturate(1.0 - length(toLight) / radius);
    specular += pow(max(dot(normal, normalize(direction + view)), 0.0), power) * strength * falloff * colour;

    float facing = dot(normal, direction);
    float wrapped = 0.5 * (facing + 1.0);
    float rim = 2.0 * metallic * pow((1.0 - saturate(dot(normal, view))) * pow(wrapped, 0.25), 6.0 - 2.0 * metallic);
    return colour * (saturate(lerp(facing, wrapped, halfLambert)) + rim) * falloff * falloff;
}

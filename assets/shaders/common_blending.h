// A is the base, and B the blend colour. The modes are macros because shaders call them with any width, and
// HLSL's ?: works on each component, so one definition serves scalars and vectors.

vec4 Desaturate(vec3 colour, float amount)
{
    return vec4(lerp(colour, CAST3(dot(colour, vec3(0.3, 0.59, 0.11))), amount), 1.0);
}

vec3 RGBToHSL(vec3 rgb)
{
#if HDR
    rgb = saturate(rgb);
#endif
    float high = max(rgb.r, max(rgb.g, rgb.b));
    float low = min(rgb.r, min(rgb.g, rgb.b));
    float range = high - low;
    vec3 sectors = vec3(0.0, 2.0, 4.0) + (rgb.gbr - rgb.brg) / max(range, 1e-10);
    float sector = high == rgb.r ? sectors.x : (high == rgb.g ? sectors.y : sectors.z);
    return vec3(frac(sector / 6.0), range / max(1.0 - abs(high + low - 1.0), 1e-10), 0.5 * (high + low));
}

float HueToRGB(float low, float high, float hue)
{
    hue += hue < 0.0 ? 1.0 : (hue > 1.0 ? -1.0 : 0.0);
    return lerp(low, high, saturate(min(6.0 * hue, 4.0 - 6.0 * hue)));
}

vec3 HSLToRGB(vec3 hsl)
{
    float reach = hsl.y * min(hsl.z, 1.0 - hsl.z);
    float low = hsl.z - reach;
    float high = hsl.z + reach;
    return vec3(HueToRGB(low, high, hsl.x + 1.0 / 3.0), HueToRGB(low, high, hsl.x),
                HueToRGB(low, high, hsl.x - 1.0 / 3.0));
}

vec3 ContrastSaturationBrightness(vec3 colour, float brightness, float saturation, float contrast)
{
    colour *= brightness;
    colour = lerp(CAST3(dot(colour, vec3(0.2125, 0.7154, 0.0721))), colour, saturation);
    return 0.5 + (colour - 0.5) * contrast;
}

#define GammaCorrection(colour, gamma) pow(colour, 1.0 / (gamma))

#define BlendNormal(A, B) (B)
#define BlendDarken(A, B) min(A, B)
#define BlendMultiply(A, B) ((A) * (B))
#define BlendColorBurn(A, B) ((B) == 0.0 ? (B) : max(1.0 - (1.0 - (A)) / (B), 0.0))
#define BlendLinearBurn(A, B) max((A) + (B) - 1.0, 0.0)
#define BlendLighten(A, B) max(A, B)
#define BlendScreen(A, B) (1.0 - (1.0 - (A)) * (1.0 - (B)))
#define BlendColorDodge(A, B) ((B) == 1.0 ? (B) : min((A) / (1.0 - (B)), 1.0))
#define BlendAdd(A, B) min((A) + (B), 1.0)
#define BlendLinearDodge(A, B) BlendAdd(A, B)
#define BlendOverlay(A, B) ((A) < 0.5 ? 2.0 * (A) * (B) : 1.0 - 2.0 * (1.0 - (A)) * (1.0 - (B)))
#define BlendSoftLight(A, B) \
    ((B) < 0.5 ? 2.0 * (A) * (B) + (A) * (A) * (1.0 - 2.0 * (B)) \
               : sqrt(A) * (2.0 * (B) - 1.0) + 2.0 * (A) * (1.0 - (B)))
#define BlendHardLight(A, B) BlendOverlay(B, A)
#define BlendVividLight(A, B) ((B) < 0.5 ? BlendColorBurn(A, 2.0 * (B)) : BlendColorDodge(A, 2.0 * (B) - 1.0))
#define BlendLinearLight(A, B) ((B) < 0.5 ? BlendLinearBurn(A, 2.0 * (B)) : (A) + 2.0 * (B) - 1.0)
#define BlendPinLight(A, B) ((B) < 0.5 ? min(A, 2.0 * (B)) : max(A, 2.0 * (B) - 1.0))
#define BlendHardMix(A, B) step(0.5, BlendVividLight(A, B))
#define BlendDifference(A, B) abs((A) - (B))
#define BlendExclusion(A, B) ((A) + (B) - 2.0 * (A) * (B))
#define BlendSubstract(A, B) BlendLinearBurn(A, B)
#define BlendReflect(A, B) ((B) == 1.0 ? (B) : min((A) * (A) / (1.0 - (B)), 1.0))
#define BlendGlow(A, B) BlendReflect(B, A)
#define BlendPhoenix(A, B) (1.0 - abs((A) - (B)))
#define BlendAverage(A, B) (0.5 * ((A) + (B)))
#define BlendNegation(A, B) (1.0 - abs(1.0 - (A) - (B)))
#define BlendTint(A, B) (max((A).x, max((A).y, (A).z)) * (B))

#define BlendDarkenf(A, B) min(A, B)
#define BlendLightenf(A, B) max(A, B)
#define BlendAddf(A, B) min((A) + (B), 1.0)
#define BlendLinearDodgef(A, B) ((A) + (B))
#define BlendColorBurnf BlendColorBurn
#define BlendLinearBurnf BlendLinearBurn
#define BlendSubstractf BlendLinearBurn
#define BlendScreenf BlendScreen
#define BlendColorDodgef BlendColorDodge
#define BlendOverlayf BlendOverlay
#define BlendSoftLightf BlendSoftLight
#define BlendVividLightf BlendVividLight
#define BlendLinearLightf BlendLinearLight
#define BlendPinLightf BlendPinLight
#define BlendHardMixf BlendHardMix
#define BlendReflectf BlendReflect

#define BlendOpacity(A, B, F, opacity) lerp(A, F(A, B), opacity)

// Takes from B the parts of its hue, saturation and lightness that `taken` marks.
vec3 wer_BlendHSL(vec3 A, vec3 B, vec3 taken)
{
    return HSLToRGB(lerp(RGBToHSL(A), RGBToHSL(B), taken));
}

vec3 BlendHue(vec3 A, vec3 B) { return wer_BlendHSL(A, B, vec3(1.0, 0.0, 0.0)); }
vec3 BlendSaturation(vec3 A, vec3 B) { return wer_BlendHSL(A, B, vec3(0.0, 1.0, 0.0)); }
vec3 BlendColor(vec3 A, vec3 B) { return wer_BlendHSL(A, B, vec3(1.0, 1.0, 0.0)); }
vec3 BlendLuminosity(vec3 A, vec3 B) { return wer_BlendHSL(A, B, vec3(0.0, 0.0, 1.0)); }

// The mode is the macro BLENDMODE; the argument is ignored.
vec3 ApplyBlending(int mode, vec3 A, vec3 B, float opacity)
{
#if BLENDMODE == 5
    return min(A, B);
#elif BLENDMODE == 10
    return max(A, B);
#elif BLENDMODE == 31
    return A + B * opacity;
#elif BLENDMODE == 32
    return A + A * B * opacity;
#elif BLENDMODE == 1
    return lerp(A, BlendDarken(A, B), opacity);
#elif BLENDMODE == 2
    return lerp(A, BlendMultiply(A, B), opacity);
#elif BLENDMODE == 3
    return lerp(A, BlendColorBurn(A, B), opacity);
#elif BLENDMODE == 4
    return lerp(A, BlendLinearBurn(A, B), opacity);
#elif BLENDMODE == 6
    return lerp(A, BlendLighten(A, B), opacity);
#elif BLENDMODE == 7
    return lerp(A, BlendScreen(A, B), opacity);
#elif BLENDMODE == 8
    return lerp(A, BlendColorDodge(A, B), opacity);
#elif BLENDMODE == 9
    return lerp(A, BlendAdd(A, B), opacity);
#elif BLENDMODE == 11
    return lerp(A, BlendOverlay(A, B), opacity);
#elif BLENDMODE == 12
    return lerp(A, BlendSoftLight(A, B), opacity);
#elif BLENDMODE == 13
    return lerp(A, BlendHardLight(A, B), opacity);
#elif BLENDMODE == 14
    return lerp(A, BlendVividLight(A, B), opacity);
#elif BLENDMODE == 15
    return lerp(A, BlendLinearLight(A, B), opacity);
#elif BLENDMODE == 16
    return lerp(A, BlendPinLight(A, B), opacity);
#elif BLENDMODE == 17
    return lerp(A, BlendHardMix(A, B), opacity);
#elif BLENDMODE == 18
    return lerp(A, BlendDifference(A, B), opacity);
#elif BLENDMODE == 19
    return lerp(A, BlendExclusion(A, B), opacity);
#elif BLENDMODE == 20
    return lerp(A, BlendSubstract(A, B), opacity);
#elif BLENDMODE == 21
    return lerp(A, BlendReflect(A, B), opacity);
#elif BLENDMODE == 22
    return lerp(A, BlendGlow(A, B), opacity);
#elif BLENDMODE == 23
    return lerp(A, BlendPhoenix(A, B), opacity);
#elif BLENDMODE == 24
    return lerp(A, BlendAverage(A, B), opacity);
#elif BLENDMODE == 25
    return lerp(A, BlendNegation(A, B), opacity);
#elif BLENDMODE == 26
    return lerp(A, BlendHue(A, B), opacity);
#elif BLENDMODE == 27
    return lerp(A, BlendSaturation(A, B), opacity);
#elif BLENDMODE == 28
    return lerp(A, BlendColor(A, B), opacity);
#elif BLENDMODE == 29
    return lerp(A, BlendLuminosity(A, B), opacity);
#elif BLENDMODE == 30
    return lerp(A, BlendTint(A, B), opacity);
#else
    return lerp(A, B, opacity);
#endif
}

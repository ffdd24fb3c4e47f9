// Gaussian kernels that sample between texels of g_Texture0, so that each tap stands for two.

vec4 wer_BlurPair(vec2 uv, vec2 offset)
{
    return texSample2D(g_Texture0, uv + offset) + texSample2D(g_Texture0, uv - offset);
}

// Each kernel is written once. AT(n) is how far from uv the tap n steps away lies.
#define WER_BLUR13(AT) \
    (0.19764065 * texSample2D(g_Texture0, uv) + 0.29598551 * wer_BlurPair(uv, AT(1.40919988)) + \
     0.09353336 * wer_BlurPair(uv, AT(3.29793481)) + 0.01166081 * wer_BlurPair(uv, AT(5.20629008)))
#define WER_BLUR7(AT) \
    (0.20281755 * texSample2D(g_Texture0, uv + AT(2.35156440)) + \
     0.40448566 * texSample2D(g_Texture0, uv + AT(0.46943378)) + \
     0.32139335 * texSample2D(g_Texture0, uv + AT(-1.40919988)) + \
     0.07130343 * texSample2D(g_Texture0, uv + AT(-3.0)))
#define WER_BLUR3(AT) (0.5 * texSample2D(g_Texture0, uv) + 0.25 * wer_BlurPair(uv, AT(1.0)))

#define WER_ALONG(n) (n * stride)
vec4 blur13a(vec2 uv, vec2 stride) { return WER_BLUR13(WER_ALONG); }
vec4 blur7a(vec2 uv, vec2 stride) { return WER_BLUR7(WER_ALONG); }
vec4 blur3a(vec2 uv, vec2 stride) { return WER_BLUR3(WER_ALONG); }
vec3 blur13(vec2 uv, vec2 stride) { return blur13a(uv, stride).rgb; }
vec3 blur7(vec2 uv, vec2 stride) { return blur7a(uv, stride).rgb; }
vec3 blur3(vec2 uv, vec2 stride) { return blur3a(uv, stride).rgb; }

vec2 blurRotateVec2(vec2 v, float angle)
{
    return v * cos(angle) + vec2(-v.y, v.x) * sin(angle);
}

#define WER_AROUND(n) (blurRotateVec2(uv - centre, n * amount * 0.025) + centre - uv)
vec4 blurRadial13a(vec2 uv, vec2 centre, float amount) { return WER_BLUR13(WER_AROUND); }
vec4 blurRadial7a(vec2 uv, vec2 centre, float amount) { return WER_BLUR7(WER_AROUND); }
vec4 blurRadial3a(vec2 uv, vec2 centre, float amount) { return WER_BLUR3(WER_AROUND); }

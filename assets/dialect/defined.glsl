// Goes ahead of every translated shader. It gives results to cases that GLSL leaves undefined, and that
// Workshop shaders rely on.
//
// smoothstep: the edges may be reversed or equal.
// pow: a negative base gives the true power for a whole exponent, as Direct3D's compiler does for constant
// ones; else 0, which is what its NaN becomes once it is saturated or stored.
#define WER_SMOOTHSTEP(T, same) T wer_smoothstep(T a, T b, T x) { T t = clamp((x - a) / mix(b - a, T(1e-30), same(a, b)), 0.0, 1.0); return t * t * (3.0 - 2.0 * t); }
#define WER_POW(T, less, same) T wer_pow(T x, T y) { T odd = mod(y, 2.0), power = pow(abs(x), y); return mix(power, power * (T(same(odd, T(0.0))) - T(same(odd, T(1.0)))), less(x, T(0.0))); }
#define WER_DEFINE(T, less, same) WER_SMOOTHSTEP(T, same) WER_POW(T, less, same)
bool wer_less(float a, float b) { return a < b; }
bool wer_same(float a, float b) { return a == b; }
WER_DEFINE(float, wer_less, wer_same)
WER_DEFINE(vec2, lessThan, equal)
WER_DEFINE(vec3, lessThan, equal)
WER_DEFINE(vec4, lessThan, equal)
#define smoothstep wer_smoothstep
#define pow wer_pow

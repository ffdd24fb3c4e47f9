#define M_PI 3.14159265358979
#define M_PI_HALF 1.57079632679490
// A whole turn, unlike C's M_PI_2.
#define M_PI_2 6.28318530717959
#define SQRT_2 1.41421356237310
#define SQRT_3 1.73205080756888

vec3 hsv2rgb(vec3 hsv)
{
    vec3 sector = frac(hsv.x + vec3(0.0, 4.0, 2.0) / 6.0) * 6.0;
    vec3 pure = saturate(abs(sector - 3.0) - 1.0);
    return hsv.z * (1.0 - hsv.y * (1.0 - pure));
}

vec3 rgb2hsv(vec3 rgb)
{
    float high = max(rgb.r, max(rgb.g, rgb.b));
    float range = high - min(rgb.r, min(rgb.g, rgb.b));
    vec3 sectors = vec3(0.0, 2.0, 4.0) + (rgb.gbr - rgb.brg) / (range + 1e-10);
    float sector = high == rgb.r ? sectors.x : (high == rgb.g ? sectors.y : sectors.z);
    return vec3(frac(sector / 6.0), range / (high + 1e-10), high);
}

vec2 rotateVec2(vec2 v, float angle)
{
    return v * cos(angle) + vec2(-v.y, v.x) * sin(angle);
}

// Red and blue are swapped from the usual weights, as Wallpaper Engine has them.
float greyscale(vec3 colour)
{
    return 0.11 * colour.r + 0.59 * colour.g + 0.3 * colour.b;
}

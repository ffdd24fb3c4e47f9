// Integer hashing, so that every machine draws the same picture.
float chance(vec2 cell)
{
    uint2 n = (uint2)(int2)cell * uint2(2654435761u, 2246822519u);
    uint h = n.x ^ n.y;
    h = (h ^ (h >> 15)) * 3266489917u;
    return (h >> 9) / 8388608.0;
}

float noise2(vec2 p)
{
    vec2 cell = floor(p);
    vec2 t = frac(p);
    t = t * t * (3.0 - 2.0 * t);
    return lerp(lerp(chance(cell), chance(cell + vec2(1, 0)), t.x),
                lerp(chance(cell + vec2(0, 1)), chance(cell + 1.0), t.x), t.y);
}

// Sharp crests, from 0 to about 1.
float ridges(vec2 p)
{
    float sum = 0.0;
    float weight = 0.52;
    for (int octave = 0; octave < 6; octave++) {
        sum += weight * (1.0 - abs(2.0 * noise2(p) - 1.0));
        p = p * 2.13 + 17.0;
        weight *= 0.46;
    }
    return sum;
}

float wer_Cross2(vec2 a, vec2 b)
{
    return a.x * b.y - a.y * b.x;
}

// The projective map that takes the unit square's corners to p0..p3, for mul(vec3(uv, 1), M).
mat3 squareToQuad(vec2 p0, vec2 p1, vec2 p2, vec2 p3)
{
    vec2 skew = p0 - p1 + p2 - p3;
    float area = wer_Cross2(p1 - p2, p3 - p2);
    if (area == 0.0 || (skew.x == 0.0 && skew.y == 0.0))
        return mat3(vec3(p1 - p0, 0.0), vec3(p2 - p1, 0.0), vec3(p0, 1.0));
    float g = wer_Cross2(skew, p3 - p2) / area;
    float h = wer_Cross2(p1 - p2, skew) / area;
    return mat3(vec3(p1 - p0 + g * p1, g), vec3(p3 - p0 + h * p3, h), vec3(p0, 1.0));
}

mat3 inverse(mat3 m)
{
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return transpose(cofactors) * (1.0 / dot(m[0], cofactors[0]));
}

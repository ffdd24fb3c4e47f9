mat3 BuildTangentSpace(vec3 normal, vec4 tangent)
{
    return mat3(tangent.xyz, cross(normal, tangent.xyz) * tangent.w, normal);
}

mat3 BuildTangentSpace(mat3 transform, vec3 normal, vec4 tangent)
{
    return mul(BuildTangentSpace(normal, tangent), transform);
}

void BuildTangentSpace(mat3 transform, vec3 normal, vec4 tangent, out vec3 across, out vec3 along)
{
    mat3 space = BuildTangentSpace(transform, normal, tangent);
    across = space[0];
    along = space[1];
}

uniform mat4 g_ModelViewProjectionMatrix;
uniform mat4 g_ModelMatrixInverse;
uniform vec3 g_OrientationRight;
uniform vec3 g_OrientationUp;
uniform vec3 g_OrientationForward;
uniform vec3 g_ViewRight;
uniform vec3 g_ViewUp;
uniform vec3 g_EyePosition;
uniform vec4 g_RenderVar0; // a trail's length, greatest length and least length
uniform vec4 g_RenderVar1; // a sprite frame's width and height in uv, the count, and height over width
uniform vec4 g_Texture0Resolution;
#if REFRACT
uniform float g_RefractAmount; // {"material":"ui_editor_properties_refract_amount","default":0.05}
#endif

// A positive z turns clockwise.
void ComputeParticleTangents(vec3 angles, out vec3 right, out vec3 up)
{
    vec3 s = sin(angles);
    vec3 c = cos(angles);
    mat3 basis = mat3(g_OrientationRight, g_OrientationUp, g_OrientationForward);
    right = mul(vec3(c.z * c.y - s.z * s.x * s.y, -s.z * c.x, c.z * s.y + s.z * s.x * c.y), basis);
    up = mul(vec3(s.z * c.y + c.z * s.x * s.y, c.z * c.x, s.z * s.y - c.z * s.x * c.y), basis);
}

void ComputeParticleTrailTangents(vec3 position, vec3 velocity, out vec3 right, out vec3 up)
{
    vec3 eye = mul(vec4(g_EyePosition, 1.0), g_ModelMatrixInverse).xyz;
    right = normalize(cross(position - eye, velocity));
    up = normalize(velocity) * max(g_RenderVar0.z, min(length(velocity) * g_RenderVar0.x, g_RenderVar0.y));
}

vec3 ComputeParticlePosition(vec2 uv, float ratio, vec4 positionAndSize, vec3 right, vec3 up)
{
    return positionAndSize.xyz + positionAndSize.w * (right * (uv.x - 0.5) - up * (uv.y - 0.5) * ratio);
}

void ComputeSpriteFrame(float life, out vec4 corners, out vec2 frameSize, out float blend)
{
    frameSize = g_RenderVar1.xy;
    float columns = max(floor(g_Texture0Resolution.z / g_Texture0Resolution.x / frameSize.x + 0.05), 1.0);
    vec2 frames = min(floor(life * g_RenderVar1.z) + vec2(0.0, 1.0), g_RenderVar1.z - 1.0);
    vec2 rows = floor((frames + 0.5) / columns);
    corners = vec4(frames - rows * columns, rows).xzyw * frameSize.xyxy;
    blend = frac(life * g_RenderVar1.z);
}

void ComputeScreenRefractionCoord(vec3 clipXYW, out vec3 coord)
{
    coord = clipXYW * vec3(1.0, -1.0, 1.0);
}

#if REFRACT
void ComputeScreenRefractionTangents(vec3 clipXYW, vec3 right, vec3 up, out vec3 coord, out vec4 tangents)
{
    ComputeScreenRefractionCoord(clipXYW, coord);
    right = normalize(right);
    up = normalize(up);
    tangents = g_RefractAmount * vec4(dot(right, g_ViewRight), dot(up, g_ViewRight), dot(right, g_ViewUp), dot(up, g_ViewUp));
}

void ComputeScreenRefractionTangents(vec3 clipXYW, mat3 rotation, out vec3 coord, out vec4 tangents)
{
    ComputeScreenRefractionTangents(clipXYW, rotation[0], rotation[1], coord, tangents);
}
#endif

// Older shaders take the rotation as a matrix too.
void ComputeParticleTangents(vec3 angles, out mat3 rotation, out vec3 right, out vec3 up)
{
    ComputeParticleTangents(angles, right, up);
    rotation = mat3(right, up, cross(right, up));
}

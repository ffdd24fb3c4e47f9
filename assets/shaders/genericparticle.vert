#include "common_particles.h"
#include "werender/particle_place.h"

attribute vec3 a_Position;
attribute vec4 a_TexCoordVec4; // the corner's u and v, the turn about z, and the size
attribute vec2 a_TexCoordC2; // the turns about x and y
attribute vec4 a_TexCoordVec4C1; // the velocity, and the phase of the sprite sheet
attribute vec4 a_Color;

varying vec4 v_Color;
varying vec4 v_TexCoord;
varying float v_FrameBlend;
varying vec3 v_ScreenCoord;
varying vec4 v_ScreenTangents;

void main()
{
    vec3 right, up;
#if TRAILRENDERER
    ComputeParticleTrailTangents(a_Position, a_TexCoordVec4C1.xyz, right, up);
#else
    ComputeParticleTangents(vec3(a_TexCoordC2, a_TexCoordVec4.z), right, up);
#endif

#if SPRITESHEET
    float ratio = g_RenderVar1.w;
    vec2 frameSize;
    ComputeSpriteFrame(frac(a_TexCoordVec4C1.w), v_TexCoord, frameSize, v_FrameBlend);
    v_TexCoord += a_TexCoordVec4.xyxy * frameSize.xyxy;
#else
    float ratio = g_Texture0Resolution.y / g_Texture0Resolution.x;
    v_TexCoord = a_TexCoordVec4.xyxy;
#endif

    vec3 corner = ComputeParticlePosition(a_TexCoordVec4.xy, ratio, vec4(a_Position, a_TexCoordVec4.w), right, up);
    gl_Position = mul(vec4(corner, 1.0), g_ModelViewProjectionMatrix);
    v_Color = a_Color;
    wer_PlaceParticle(corner, right, up);
#if REFRACT
    ComputeScreenRefractionTangents(gl_Position.xyw, right, up, v_ScreenCoord, v_ScreenTangents);
#endif
}

// A ribbon's vertices arrive in place.
#include "common_particles.h"
#include "werender/particle_place.h"

attribute vec3 a_Position;
attribute vec2 a_TexCoord;
attribute vec4 a_Color;

varying vec4 v_Color;
varying vec4 v_TexCoord;
varying vec3 v_ScreenCoord;
varying vec4 v_ScreenTangents;

void main()
{
    gl_Position = mul(vec4(a_Position, 1.0), g_ModelViewProjectionMatrix);
    v_TexCoord = a_TexCoord.xyxy;
    v_Color = a_Color;
    wer_PlaceParticle(a_Position, g_OrientationRight, g_OrientationUp);
#if REFRACT
    ComputeScreenRefractionTangents(gl_Position.xyw, g_OrientationRight, g_OrientationUp, v_ScreenCoord, v_ScreenTangents);
#endif
}

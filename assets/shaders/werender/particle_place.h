// Tells the fragment stage where a particle's corner is in the scene, if lights or fog need that.
uniform mat4 g_ModelMatrix;

varying vec3 v_WorldPos;
varying vec3 v_Right;
varying vec3 v_Up;

void wer_PlaceParticle(vec3 corner, vec3 right, vec3 up)
{
#if LIGHTING || FOG_DIST || FOG_HEIGHT
    v_WorldPos = mul(vec4(corner, 1.0), g_ModelMatrix).xyz;
#endif
#if LIGHTING
    v_Right = normalize(mul(right, CAST3X3(g_ModelMatrix)));
    v_Up = normalize(mul(up, CAST3X3(g_ModelMatrix)));
#endif
}

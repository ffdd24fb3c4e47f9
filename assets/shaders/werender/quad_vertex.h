// The vertex stage of every shader that shows slot 0 on a quad. Before including it, a shader may define
// WER_CLIP_SPACE as a position that needs no matrix, and WER_SCREEN_MATRIX to be given v_ScreenCoord.
uniform mat4 g_ModelViewProjectionMatrix;
uniform mat4 g_EffectModelViewProjectionMatrix;
uniform vec4 g_Texture0Rotation;
uniform vec2 g_Texture0Translation;

attribute vec3 a_Position;
attribute vec2 a_TexCoord;

varying vec2 v_TexCoord;
varying vec3 v_ScreenCoord;

#if BLENDMODE
#define WER_SCREEN_MATRIX g_ModelViewProjectionMatrix
#elif REFLECTION
#define WER_SCREEN_MATRIX g_EffectModelViewProjectionMatrix
#endif

#if LIGHTING || REFLECTION || FOG_DIST || FOG_HEIGHT
#define WER_IN_SCENE
uniform mat4 g_AltModelMatrix;
uniform vec3 g_ParallaxShift; // that is in that matrix, and that lighting leaves out
varying vec3 v_WorldPos;
#endif

#if VERTEXCOLOR
attribute vec4 a_Color;
varying vec4 v_Color;
#endif

void main()
{
#ifdef WER_CLIP_SPACE
    gl_Position = vec4(WER_CLIP_SPACE, 0.0, 1.0);
#else
    gl_Position = mul(vec4(a_Position, 1.0), g_ModelViewProjectionMatrix);
#endif
#ifdef WER_SCREEN_MATRIX
    vec4 onScreen = mul(vec4(a_Position, 1.0), WER_SCREEN_MATRIX);
    v_ScreenCoord = vec3(0.5 * (onScreen.w + onScreen.xy * vec2(1.0, -1.0)), onScreen.w);
#endif
#ifdef WER_IN_SCENE
    v_WorldPos = mul(vec4(a_Position, 1.0), g_AltModelMatrix).xyz - g_ParallaxShift;
#endif
#if VERTEXCOLOR
    v_Color = a_Color;
#endif
#if SPRITESHEET
    v_TexCoord = g_Texture0Translation + a_TexCoord.x * g_Texture0Rotation.xy + a_TexCoord.y * g_Texture0Rotation.zw;
#else
    v_TexCoord = a_TexCoord;
#endif
}

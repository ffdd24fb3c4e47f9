uniform sampler2D g_Texture1;
uniform sampler2D g_Texture2;
uniform sampler2D g_Texture3; // {"default":"_rt_Reflection"}
uniform vec3 g_TintColor; // {"material":"Color","default":"1 1 1"}
uniform float g_TintAlpha; // {"material":"Alpha","default":0}

#if DIFFUSETINT
#define WER_TINT vec4(g_TintColor, g_TintAlpha)
#else
#define WER_TINT 1.0
#endif
#if LIGHTMAP && NORMALMAP
#define WER_LIGHTMAP g_Texture2
#elif LIGHTMAP
#define WER_LIGHTMAP g_Texture1
#endif
#define WER_MIRROR g_Texture3
#include "werender/old_model.h"

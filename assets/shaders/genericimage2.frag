uniform float g_Roughness; // {"material":"roughness","default":0.5}
uniform float g_Metallic; // {"material":"metallic","default":0.5}
#ifdef VERSION
uniform vec4 g_Color4;
#define WER_TINT g_Color4
#else
uniform float g_Brightness; // {"material":"Brightness","default":1}
uniform float g_UserAlpha; // {"material":"Alpha","default":1}
#define WER_TINT vec4(CAST3(g_Brightness), g_UserAlpha)
#endif
#define WER_OLD_LIGHTS
#include "werender/lit_image.h"

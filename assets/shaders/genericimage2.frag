#ifdef VERSION
uniform vec4 g_Color4;
#define WER_SHADE(texel) texel * g_Color4
#else
uniform float g_Brightness; // {"material":"Brightness","default":1}
uniform float g_UserAlpha; // {"material":"Alpha","default":1}
#define WER_SHADE(texel) texel * vec4(CAST3(g_Brightness), g_UserAlpha)
#endif
#include "werender/image_fragment.h"

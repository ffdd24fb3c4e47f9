uniform sampler2D g_Texture1; // {"combo":"NORMALMAP"}
uniform sampler2D g_Texture2; // {"default":"_rt_Reflection"}
uniform vec3 g_TintColor; // {"material":"Color","default":"1 1 1"}
uniform float g_TintAlpha; // {"material":"Alpha","default":1}
// Wallpaper Engine spells the key so.
uniform float g_Brightness; // {"material":"Brigtness","default":1}

#define WER_TINT vec4(g_TintColor, g_TintAlpha)
#define WER_BRIGHTNESS g_Brightness
#define WER_MIRROR g_Texture2
#include "werender/old_model.h"

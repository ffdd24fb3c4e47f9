// [COMBO] {"combo":"FOG","default":1}
uniform vec4 g_Color4;
#define WER_TINT g_Color4
#include "werender/lit_image.h"

uniform vec4 g_Color4;
#define WER_SHADE(texel) texel * g_Color4
#include "werender/image_fragment.h"

uniform float g_Alpha;
#define WER_SHADE(texel) texel * vec4(1.0, 1.0, 1.0, g_Alpha)
#include "werender/image_fragment.h"

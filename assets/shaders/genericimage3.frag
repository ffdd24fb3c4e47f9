uniform vec4 g_Color4;
#define WER_TINT g_Color4
#define WER_INVERSE_SQUARE
#include "werender/lit_image.h"

// Fills the target, and finds where each corner of the layer lies on the screen.
#define WER_CLIP_SPACE (a_TexCoord - 0.5) * vec2(2.0, -2.0)
#define WER_SCREEN_MATRIX g_ModelViewProjectionMatrix
#include "werender/quad_vertex.h"

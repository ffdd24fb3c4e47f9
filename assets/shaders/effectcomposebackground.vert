#define WER_SCREEN_MATRIX g_EffectModelViewProjectionMatrix
#include "werender/quad_vertex.h"

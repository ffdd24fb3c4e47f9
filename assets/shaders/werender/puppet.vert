#define VERTEXCOLOR 1
#define WER_SCREEN_MATRIX g_ModelViewProjectionMatrix
#include "werender/quad_vertex.h"

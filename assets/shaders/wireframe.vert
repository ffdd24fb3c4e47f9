#define VERTEXCOLOR 1
#include "werender/quad_vertex.h"

#define VERTEXCOLOR 1
#include "werender/land.frag"

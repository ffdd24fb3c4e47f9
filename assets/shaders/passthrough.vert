#ifndef TRANSFORM
#define WER_CLIP_SPACE a_Position.xy
#endif
#include "werender/quad_vertex.h"

#include "werender/quad_vertex.h"

#include "werender/model_vertex.h"

// [COMBO] {"combo":"FOG","default":1}
#include "werender/pbr_model.h"

#define WER_SHADE(texel) texel
#include "werender/image_fragment.h"

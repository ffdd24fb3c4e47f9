// Shows a finished buffer as it is, or by a colour blend mode.
#define WER_SHADE(texel) texel
#include "werender/image_fragment.h"

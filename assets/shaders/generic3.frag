#define WER_INVERSE_SQUARE
#include "werender/pbr_model.h"

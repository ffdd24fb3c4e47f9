// Differs from genericimage3 only in fog and lighting.
#include "genericimage3.frag"

// The layer over the scene behind it.
#include "passthroughblend.frag"

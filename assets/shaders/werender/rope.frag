#include "genericparticle.frag"

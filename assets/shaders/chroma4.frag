#include "generic4.frag"

#include "werender/land.frag"

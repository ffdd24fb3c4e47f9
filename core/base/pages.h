// Memory for pictures, which are large and are filled at once. In huge pages that takes far fewer faults, and
// reading down a column misses the TLB less.
#pragma once

#include <stddef.h>

// As malloc(), but aligned to a cache line at least.
void *wer_alloc_large(size_t bytes);

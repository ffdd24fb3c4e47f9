// Large memory that is read out of order, as a texture or a render target is. In huge pages that misses the
// TLB far less, and filling it takes fewer faults.
#pragma once

#include <stddef.h>

// As malloc(), but aligned to a cache line at least.
void *wer_alloc_large(size_t bytes);

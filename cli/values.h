// The values that options take. Each parser returns false, and leaves its result unspecified, if the text
// is anything but such a value.
#pragma once

#include "werender/regress.h"

bool parse_number(const char *text, double least, double most, double *number);
bool parse_whole(const char *text, double least, double most, int64_t *whole);

bool parse_seed(const char *text, uint64_t *seed);

// 30, 12.5 or 30000/1001. The usual roundings of NTSC rates, such as 29.97, mean the exact ones.
bool parse_rate(const char *text, struct wer_ratio *rate);

// 1920x1080
bool parse_size(const char *text, int *width, int *height);

// 2/5
bool parse_shard(const char *text, int shard[2]);

// 1,5,9: rising, and at least a 30th of a second apart.
bool parse_times(const char *text, struct wer_times *times);

// 0.5,0.25
bool parse_point(const char *text, float point[2]);

// 2025-06-01T10:09:30, with or without seconds or the time; or "now". A zone is accepted and ignored, since
// the scene sees only the time on the wall.
bool parse_clock(const char *text, int64_t *seconds);

// The position of `text` among choices such as "cover|contain|stretch".
bool parse_choice(const char *text, const char *choices, unsigned *index);

// A count of bytes, with k, M or G for powers of 1000, so that "5M" is under a limit of either kind.
bool parse_bytes(const char *text, int64_t *bytes);

// Video and sound files for tests, made by ffmpeg in the test's wallpaper. Each function returns the path.
#pragma once

#include "tests/support/wallpaper.h"

const char *run_ffmpeg(const char *name, const char *arguments);

// H.264 of 64x32 at 30 frames a second, with B-frames, whose grey level tells the frame's number: up to 60.
const char *put_counting_video(const char *name, int frames);
int counted_frame(int level);

// Video and sound files for tests, made by ffmpeg in the test's wallpaper. Each function returns the path.
#pragma once

#include "tests/support/wallpaper.h"

const char *run_ffmpeg(const char *name, const char *arguments);

// H.264 of 64x32 at 30 frames a second, with B-frames, whose grey level tells the frame's number: up to 60.
const char *put_counting_video(const char *name, int frames);
int counted_frame(int level);

// A WAV of floats at 48 kHz. `formula` is one of ffmpeg's aevalsrc for each channel, with | between them.
const char *put_sound(const char *name, const char *formula, double seconds);

// Reads a video's frames as RGBA, in order or by time. A GIF or a single picture counts as a video.
//
//     struct wer_video *video = wer_video_open((struct wer_media_input){ .path = path }, err);
//     while (wer_video_next(video, err))
//         wer_video_pixels(video, &image, err);
//
// Errors do not name the file. A reader belongs to one thread at a time.
#pragma once

#include "core/base/image.h"
#include "core/media/input.h"
#include "werender/picture.h"

struct wer_video;

struct wer_video_info {
    int width, height;
    struct wer_ratio fps; // nominal
    double seconds;       // as the file states it; 0 if it does not
    double pixel_aspect;  // width over height
    int quarter_turns;    // anticlockwise, by which a player would turn it; this reader does not
    bool has_sound, has_alpha;
};

// Fails unless the first frame decodes. No frame is the present one yet.
struct wer_video *wer_video_open(struct wer_media_input input, struct wer_error *err);

struct wer_video_info wer_video_info(const struct wer_video *video);

// Makes sure that `seconds` is the length of the frames, by reading to the end if the file does not state it.
bool wer_video_measure(struct wer_video *video, struct wer_error *err);

// From now on, only this much of the middle of each frame is converted.
void wer_video_crop(struct wer_video *video, int width, int height);

// Goes to the next frame. At the end it is false and err->status is WER_OK, unless the file was damaged or
// cut short.
bool wer_video_next(struct wer_video *video, struct wer_error *err);

// Goes forwards or back, to the frame that shows at this time. The last one stays.
bool wer_video_go_to(struct wer_video *video, double seconds, struct wer_error *err);

// When the present frame starts, in seconds after the first.
double wer_video_time(const struct wer_video *video);

// Converts the present frame, and scales it to the size of `image`, which is RGBA8 and has its pixels.
bool wer_video_pixels(struct wer_video *video, struct wer_image *image, struct wer_error *err);

// Accepts an empty handle, and sets *video to NULL.
void wer_video_close(struct wer_video **video);

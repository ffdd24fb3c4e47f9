#include "tests/support/media.h"

#include <math.h>

const char *run_ffmpeg(const char *name, const char *arguments)
{
    const char *path = wallpaper_path(name);
    put_text(name, ""); // for its folder
    assert_int_equal(system(TEXT("ffmpeg -nostdin -v error -y %s '%s'", arguments, path)), 0);
    return path;
}

const char *put_counting_video(const char *name, int frames)
{
    return run_ffmpeg(
        name, TEXT("-f lavfi -i 'color=s=64x32:r=30,geq=20+3*N:128:128' -frames:v %d -c:v libx264 -qp 1 "
                   "-x264-params keyint=20:scenecut=0:b-adapt=0 -movflags +faststart",
                   frames));
}

int counted_frame(int level)
{
    return (int)lround((level * 219.0 / 255 - 4) / 3);
}

const char *put_sound(const char *name, const char *formula, double seconds)
{
    return run_ffmpeg(name,
                      TEXT("-f lavfi -i \"aevalsrc='%s':s=48000:d=%g\" -c:a pcm_f32le", formula, seconds));
}

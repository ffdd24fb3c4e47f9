#include "core/format/wrapper.h"

#include "core/media/video.h"

#include <math.h>
#include <string.h>

#define SCENE "werender/scene.json"
#define SOUND "werender/sound"

static bool wrap(struct wer_wallpaper *wallpaper, struct wer_bytes file, bool is_preview,
                 struct wer_error *err)
{
    struct wer_video *video = wer_video_open((struct wer_media_input){ .bytes = file }, err);
    bool ok = video && wer_video_measure(video, err);
    struct wer_video_info info = ok ? wer_video_info(video) : (struct wer_video_info){ 0 };
    wer_video_close(&video);
    if (!ok)
        return false;

    int width = (int)WER_CLAMP(lround(info.width * info.pixel_aspect), 1, 1000000), height = info.height;
    int across = info.quarter_turns % 2 ? height : width, down = info.quarter_turns % 2 ? width : height;
    // Exponents stand in for decimal marks, which printf would take from the locale.
    const char *scene = wer_arena_printf(
        wallpaper->files.arena,
        "{\"general\": {\"orthogonalprojection\": {\"width\": %d, \"height\": %d}, \"bloom\": false}, "
        "\"objects\": ["
        "{\"id\": 1, \"name\": \"Picture\", \"image\": \"models/werender/%s.json\", \"size\": \"%d %d\","
        " \"origin\": \"%de-1 %de-1 0\", \"angles\": \"0 0 %de-8\"}%s]}",
        across, down, is_preview ? "preview" : "video", width, height, 5 * across, 5 * down,
        info.quarter_turns * 157079633,
        info.has_sound && !is_preview ? ", {\"id\": 2, \"name\": \"Sound\", \"sound\": [\"" SOUND "\"]}"
                                      : "");
    wallpaper->entry = SCENE;
    wallpaper->picture = file;
    wallpaper->seconds = is_preview ? 0 : info.seconds;
    wallpaper->rate[0] = info.fps.num;
    wallpaper->rate[1] = info.fps.den;
    return (scene && wer_files_mount(&wallpaper->files, SOUND, file) &&
            wer_files_mount(&wallpaper->files, SCENE,
                            (struct wer_bytes){ (const uint8_t *)scene, strlen(scene) })) ||
           wer_fail_memory(err);
}

bool wer_wrap_video(struct wer_wallpaper *wallpaper, struct wer_bytes file, struct wer_error *err)
{
    return wrap(wallpaper, file, false, err);
}

bool wer_wrap_preview(struct wer_wallpaper *wallpaper, struct wer_bytes file, struct wer_error *err)
{
    return wrap(wallpaper, file, true, err);
}

// In a file of its own, so that a program which chooses its features links only those.
#include "werender/engine.h"

bool wer_add_builtin_plugins(struct wer_engine *engine, struct wer_error *err)
{
    return wer_add_scene_plugins(engine,
                                 (struct wer_features){ wer_script_plugin, wer_shot_plugin, wer_text_plugin,
                                                        wer_particles_plugin, wer_video_plugin,
                                                        wer_sound_plugin },
                                 err);
}

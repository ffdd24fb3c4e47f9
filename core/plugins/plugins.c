#include "core/plugins/plugins.h"

#include "core/plugins/sound.h"
#include "core/plugins/spectrum.h"
#include "core/plugins/video.h"

bool wer_add_builtin_plugins(struct wer_engine *engine, struct wer_error *err)
{
    static const wer_plugin plugins[] = {
        // clang-format off
        wer_objects_plugin,
        wer_orbit_plugin,
        wer_controllers_plugin,
        wer_bodies_plugin,
        wer_spectrum_plugin,
        wer_camera_plugin,
        wer_environment_plugin,
        wer_lights_plugin,
        wer_timeline_plugin,
        wer_script_plugin,
        wer_camera_paths_plugin,
        wer_shot_plugin,
        wer_layers_plugin,
        wer_image_plugin,
        wer_shape_plugin,
        wer_models_plugin,
        wer_text_plugin,
        wer_particles_plugin,
        wer_bloom_plugin,
        wer_present_plugin,
        wer_video_plugin,
        wer_sound_plugin,
        wer_unsupported_plugin,
        // clang-format on
    };
    for (int i = 0; i < WER_COUNT(plugins); i++)
        if (!wer_engine_add_plugin(engine, plugins[i], err))
            return false;
    return true;
}

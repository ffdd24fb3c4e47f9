#include "cli/presets.h"

#include "cli/options.h"

#include <assert.h>
#include <string.h>

enum { MOST_SETTINGS = 8 };

struct setting {
    const char *name, *value; // of an option; no value for a flag
};

// In the order of PRESET_NAMES.
static const struct preset {
    const char *name;
    const char *format; // where the user names neither a file nor a format
    struct setting settings[MOST_SETTINGS + 1];
} presets[] = {
    { "desktop",
      "mp4",
      { { "loop", NULL },
        { "duration", "8..20" },
        { "size", "1920x1080" },
        { "mute", NULL },
        { "hide", "@widgets" } } },
    { "phone",
      "mp4",
      { { "loop", NULL },
        { "duration", "8..20" },
        { "size", "1080x2340" },
        { "mute", NULL },
        { "hide", "@widgets" } } },
    { "workshop",
      "gif",
      { { "loop", NULL },
        { "duration", "2..4" },
        { "fps", "20" },
        { "size", "256x256" },
        { "focus", "auto" },
        { "max-size", "990k" },
        { "start", "auto" },
        { "audio", "demo" } } },
    { "readme",
      "webp",
      { { "loop", NULL },
        { "duration", "4..8" },
        { "size", "640" },
        { "max-size", "2M" },
        { "start", "auto" },
        { "audio", "demo" },
        { "mute", NULL } } },
    { "thumbnail",
      "jpg",
      { { "frames", "1" }, { "size", "512" }, { "start", "auto" }, { "audio", "demo" } } },
    { 0 },
};

void print_presets(FILE *out)
{
    for (const struct preset *preset = presets; preset->name; preset++) {
        fprintf(out, "  %-10s %-5s", preset->name, preset->format);
        for (const struct setting *setting = preset->settings; setting->name; setting++)
            fprintf(out, " --%s%s%s", setting->name, setting->value ? " " : "",
                    setting->value ? setting->value : "");
        fputc('\n', out);
    }
}

// A bit for each enum wer_output_kind that is asked for.
static unsigned kinds_asked_for(const struct request *request)
{
    if (request->command == COMMAND_RENDER && request->output)
        return 1u << wer_output_kind(request->output);
    unsigned kinds = 0;
    for (int i = 0; i < request->formats.count; i++)
        kinds |= 1u << request->formats.at[i]->kind;
    return kinds;
}

static bool plays_a_file(const struct request *request)
{
    return request->scene.audio && !is_built_in_audio(request->scene.audio);
}

// Whether the user's options, or the kind of output, leave no place for the preset's value of a field.
static bool is_overridden(const struct request *user, size_t field)
{
    unsigned kinds = kinds_asked_for(user);
    bool is_still = kinds == 1u << WER_OUTPUT_STILL;
    if (field == AT(scene.hide)) // it adds to the user's own list
        return was_given(user, AT(scene.only));
    if (was_given(user, field))
        return true;
    if (field == AT(clip.loop) || field == AT(render.fps))
        return is_still;
    if (field == AT(duration))
        return is_still || was_given(user, AT(render.frames));
    if (field == AT(render.frames))
        return was_given(user, AT(duration)) || user->clip.loop;
    if (field == AT(clip.max_bytes))
        return !(kinds & (1u << WER_OUTPUT_VIDEO | 1u << WER_OUTPUT_ANIMATION));
    if (field == AT(render.start)) // each of these is timed from scene time 0
        return user->scene.shot || (plays_a_file(user) && !user->clip.audio_start_given);
    if (field == AT(render.focus)) // a shot's pans set out from the middle
        return user->scene.shot != NULL;
    if (field == AT(clip.mute))
        return plays_a_file(user);
    return false;
}

bool apply_preset(struct request *request, struct wer_error *err)
{
    if (!was_given(request, AT(preset)))
        return true;
    const struct preset *preset = &presets[request->preset];
    if (request->formats.count == 0)
        request->formats.at[request->formats.count++] = wer_output_format_named(preset->format);
    request->clip.audio_start_given = was_given(request, AT(clip.audio_start));
    const struct request user = *request;
    for (const struct setting *setting = preset->settings; setting->name; setting++) {
        const struct option_row *option = find_option(request->command, setting->name);
        assert(option);
        if (is_overridden(&user, option->field))
            continue;
        if (!take_option(request, option, setting->value, err))
            return false;
    }
    request->clip.duration_suggested = !was_given(&user, AT(duration));
    request->clip.fps_suggested = !was_given(&user, AT(render.fps));
    request->clip.size_suggested = !was_given(&user, AT(render));
    return true;
}

// The colour settings that Wallpaper Engine offers for every wallpaper: four sliders and a colour table. They
// act after bloom.
#include "core/engine/paint.h"
#include "core/plugins/plugins.h"
#include "core/scene/builtin_properties.h"
#include "core/scene/texture.h"

#include <math.h>

struct filter {
    struct wer_paint paints[2][2]; // by whether the sliders count, and the table
};

// Gives a shift of hue, and factors for saturation, value and contrast. False if they change nothing.
static bool read_sliders(const struct wer_scene *scene, vec4s *adjustment)
{
    if (wer_builtin_number(scene, "wec_e") == 0)
        return false;
    const float brightness = wer_builtin_number(scene, "wec_brs") / 50;
    *adjustment =
        (vec4s){ { wer_builtin_number(scene, "wec_hue") / 100 - 0.5f,
                   sqrtf(fmaxf(wer_builtin_number(scene, "wec_sa") / 50, 0)), brightness * brightness,
                   sqrtf(fmaxf(wer_builtin_number(scene, "wec_con") / 50, 0)) } };
    return !glms_vec4_eqv(*adjustment, (vec4s){ { 0, 1, 1, 1 } });
}

// NULL if there is none to apply. The tables are an install's, and have no stand-ins.
static const struct wer_texture *load_table(struct wer_scene *scene, struct wer_arena *scratch)
{
    const char *name = wer_builtin_text(scene, "wcc_v");
    if (!*name || wer_builtin_number(scene, "wcc_amt") == 0)
        return NULL;
    const char *path = wer_arena_printf(scratch, "lut/%s", name);
    if (!path)
        return NULL;
    struct wer_error err;
    const struct wer_texture *table = wer_texture_load(scene, path, &err);
    if (table && table->flags & WER_TEX_VOLUME)
        return table;
    wer_report(&scene->diags, WER_DIAG_TEXTURE_SKIPPED, "the colour table \"%s\": %s%s", name,
               table ? "not a volume texture" : err.message,
               scene->wallpaper.files.assets ? "" : "; --assets takes it from an install");
    return NULL;
}

static bool load_paint(struct wer_engine *engine, bool adjusts, bool has_table, struct wer_paint *paint,
                       struct wer_error *err)
{
    struct wer_material material = { .shader = "werender/colour_filter" };
    if (!wer_combos_set(&engine->arena, &material.combos, "ADJUST", adjusts) ||
        !wer_combos_set(&engine->arena, &material.combos, "TABLE", has_table))
        return wer_fail_memory(err);
    return wer_paint_load(engine, &material, ~0u, paint, err);
}

static bool draw(struct wer_engine *engine, void *state, struct wer_error *err)
{
    struct filter *self = state;
    struct wer_scene *scene = engine->config.scene;
    struct wer_frame *frame = &engine->frame;
    vec4s adjustment = { 0 };
    const bool adjusts = read_sliders(scene, &adjustment);
    const struct wer_texture *table = load_table(scene, &frame->arena);
    if ((!adjusts && !table) || frame->output == WER_NONE)
        return true;
    struct wer_paint *paint = &self->paints[adjusts][table != NULL];
    if (!paint->shader && !load_paint(engine, adjusts, table != NULL, paint, err))
        return false;

    struct wer_surface filtered = frame->surfaces.items[frame->output];
    filtered.history = NULL;
    filtered.format = WER_RGBA8;
    struct wer_pass pass = wer_paint_from_output(paint, frame, &filtered, "colour filter");
    pass.inputs[1].texture = table;
    const float share = wer_builtin_number(scene, "wcc_amt") / 100;
    wer_frame_add_value(frame, &pass.layer_values, "g_Adjustment", adjustment.raw, 4, false);
    wer_frame_add_value(frame, &pass.layer_values, "g_TableShare", &share, 1, false);
    wer_frame_add_pass(frame, &pass);
    frame->output = pass.target;
    return true;
}

bool wer_colour_filter_plugin(struct wer_engine *engine, struct wer_error *err)
{
    struct filter *self = wer_engine_alloc(engine, sizeof(*self), err);
    if (!self)
        return false;
    return wer_engine_add_system(engine, WER_STAGE_DRAW, draw, self, err);
}

#include "core/engine/paint.h"

#include "core/scene/constants.h"
#include "core/scene/fields.h"
#include "core/scene/lighting.h"
#include "core/scene/texture.h"

#include <string.h>

struct wer_constant_source {
    const struct wer_scene *scene;
    uint64_t revision; // of the scene's live values, when the constants were read
    wer_levels levels;
    WER_LIST(const struct wer_annotation *) annotations; // of the first half of the constants
};

struct loader {
    struct wer_engine *engine;
    const struct wer_material *material;
    const struct wer_shader_source *source;
    const cJSON *samplers[WER_SLOTS]; // annotations
    const char *names[WER_SLOTS];     // of what is in each slot that the caller does not fill
    struct wer_paint *paint;
};

bool wer_engine_is_hdr(const struct wer_engine *engine)
{
    struct wer_fields general = engine->config.scene->general;
    return engine->config.opts.hdr && wer_field_bool(general, &wer_general_hdr) &&
           wer_field_bool(general, &wer_general_bloom);
}

static void name_slots(struct loader *l, unsigned bound_slots)
{
    for (int i = 0; i < l->source->annotations.count; i++) {
        const struct wer_annotation *annotation = &l->source->annotations.items[i];
        int slot = wer_texture_slot(annotation->uniform, "");
        if (slot >= 0)
            l->samplers[slot] = annotation->json;
    }
    for (int slot = 0; slot < WER_SLOTS; slot++) {
        const char *named = l->material->textures[slot];
        if (!(bound_slots & 1u << slot))
            l->names[slot] = named ? named : wer_json_text(l->samplers[slot], "default");
    }
}

static bool add_texture_combos(struct loader *l, int slot, const struct wer_texture *texture,
                               wer_combos *combos)
{
    struct wer_arena *arena = &l->engine->arena;
    char format[24];
    snprintf(format, sizeof(format), "TEX%dFORMAT", slot);
    if (!wer_combos_set(arena, combos, format, texture->embedded ? 0 : (int)texture->format))
        return false;
    uint32_t flag = WER_TEX_FIRST_COMPONENT;
    WER_JSON_EACH (component, l->samplers[slot], "components") {
        const char *combo = wer_json_text(component, "combo");
        if (combo && texture->flags & flag && !wer_combos_set(arena, combos, combo, 1))
            return false;
        flag <<= 1;
    }
    return true;
}

// A default texture does not switch its sampler's combo on; one that the material names does.
static bool add_slot_combos(struct loader *l, int slot, wer_combos *combos)
{
    const char *named = l->material->textures[slot];
    if (!named)
        return true;
    const char *combo = wer_json_text(l->samplers[slot], "combo");
    if (combo && !wer_combos_set(&l->engine->arena, combos, combo, 1))
        return false;
    if (!l->names[slot] || wer_texture_is_target(named))
        return true;
    struct wer_error judged_later;
    const struct wer_texture *texture = wer_texture_load(l->engine->config.scene, named, &judged_later);
    return !texture || add_texture_combos(l, slot, texture, combos);
}

// From the weakest to the strongest: the shader's defaults, the textures', the material's and the scene's.
static bool gather_combos(struct loader *l, wer_combos *combos)
{
    struct wer_arena *arena = &l->engine->arena;
    const struct wer_scene *scene = l->engine->config.scene;
    if (!wer_combos_merge(arena, combos, &l->source->combos))
        return false;
    for (int slot = 0; slot < WER_SLOTS; slot++)
        if (!add_slot_combos(l, slot, combos))
            return false;
    if (!wer_combos_merge(arena, combos, &l->material->combos))
        return false;
    if (!wer_add_lighting_combos(arena, scene->general, combos))
        return false;
    if (l->material->blend == WER_BLEND_ADDITIVE && !wer_combos_set(arena, combos, "ADDITIVE", 1))
        return false;
    if (wer_engine_is_hdr(l->engine) && !wer_combos_set(arena, combos, "HDR", 1))
        return false;
    if (scene->width > 0 && !wer_combos_set(arena, combos, "SCENE_ORTHO", 1))
        return false;
    return true;
}

static bool load_slot(struct loader *l, int slot, struct wer_error *err)
{
    struct wer_scene *scene = l->engine->config.scene;
    const char *name = l->names[slot];
    if (wer_texture_is_target(name)) {
        l->paint->targets[slot] = name;
        return true;
    }
    const struct wer_texture *texture = wer_texture_load(scene, name, err);
    if (!texture)
        return false;
    l->paint->textures[slot] = texture;
    return true;
}

static bool load_slots(struct loader *l, struct wer_error *err)
{
    const struct wer_shader *shader = l->paint->shader;
    for (int slot = 0; slot < WER_SLOTS; slot++) {
        if (!l->names[slot] || !((shader->sampled_slots | shader->measured_slots) & 1u << slot))
            continue;
        if (!load_slot(l, slot, err) && shader->sampled_slots & 1u << slot)
            return false;
    }
    return true;
}

static void read_constants(const struct wer_paint *paint)
{
    struct wer_constant_source *source = paint->source;
    int count = source->annotations.count;
    source->revision = source->scene->lives.revision;
    for (int i = 0; i < count; i++) {
        const struct wer_annotation *annotation = source->annotations.items[i];
        const char *key = wer_json_text(annotation->json, "material");
        if (!key)
            continue;
        struct wer_value *own = &paint->constants.items[i];
        struct wer_value *shared = &paint->constants.items[count + i];
        own->varies = wer_material_constant(&source->levels, source->scene->general, key, annotation->width,
                                            (float *)own->data);
        shared->varies = own->varies;
    }
}

static bool add_constant(struct loader *l, const struct wer_annotation *annotation)
{
    struct wer_arena *arena = &l->engine->arena;
    float *data = WER_NEW(arena, float, 4);
    if (!data || !WER_APPEND(arena, &l->paint->source->annotations, annotation))
        return false;
    wer_constant_default(l->source, annotation, data);
    const struct wer_value value = {
        .name = annotation->uniform, .data = data, .count = 4, .stages = 1u << annotation->stage
    };
    return WER_APPEND(arena, &l->paint->constants, value);
}

// A value is for its own stage, since one name can have two keys. A stage that declares the uniform with no
// annotation shares the other's, which the second half of the list provides.
static bool load_constants(struct loader *l)
{
    struct wer_arena *arena = &l->engine->arena;
    wer_values *constants = &l->paint->constants;
    struct wer_constant_source *source = l->paint->source = WER_NEW(arena, struct wer_constant_source, 1);
    if (!source)
        return false;
    *source = (struct wer_constant_source){ .scene = l->engine->config.scene, .levels = l->material->levels };
    for (int i = 0; i < l->source->annotations.count; i++) {
        const struct wer_annotation *annotation = &l->source->annotations.items[i];
        bool has_value =
            wer_json_get(annotation->json, "material") || wer_json_get(annotation->json, "default");
        bool is_sampler = wer_texture_slot(annotation->uniform, "") >= 0;
        if (has_value && !is_sampler && !add_constant(l, annotation))
            return false;
    }
    for (int i = 0, count = constants->count; i < count; i++) {
        struct wer_value shared = constants->items[i];
        shared.stages = 0;
        if (!WER_APPEND(arena, constants, shared))
            return false;
    }
    read_constants(l->paint);
    return true;
}

static const struct wer_shader *compile(struct loader *l, const wer_combos *combos, struct wer_error *err)
{
    struct wer_compiler compiler = l->engine->config.compiler;
    if (compiler.compile)
        return compiler.compile(compiler.user, l->source, combos, err);
    struct wer_shader *assumed = wer_engine_alloc(l->engine, sizeof(*assumed), err);
    for (int slot = 0; assumed && slot < WER_SLOTS; slot++)
        assumed->sampled_slots |= l->material->textures[slot] ? 1u << slot : 0;
    return assumed;
}

static bool names_pixel_place(const struct wer_shader_source *source)
{
    const wer_source_lines *lines = &source->stages[WER_FRAGMENT];
    for (int i = 0; i < lines->count; i++)
        if (strstr(lines->items[i].text, "gl_FragCoord") || strstr(lines->items[i].text, "gl_Position"))
            return true;
    return false;
}

bool wer_paint_load(struct wer_engine *engine, const struct wer_material *material, unsigned bound_slots,
                    struct wer_paint *paint, struct wer_error *err)
{
    struct wer_scene *scene = engine->config.scene;
    struct loader l = { .engine = engine, .material = material, .paint = paint };
    l.source = wer_shader_source_load(scene, material->shader, err);
    if (!l.source)
        return false;
    *paint = (struct wer_paint){ .builtin = l.source->builtin };
    name_slots(&l, bound_slots);
    if (!gather_combos(&l, &paint->combos) || !load_constants(&l))
        return wer_fail_memory(err);
    paint->shader = compile(&l, &paint->combos, err);
    if (!paint->shader)
        return false;
    paint->counts_pixels = !paint->builtin && (paint->shader->measures_screen || names_pixel_place(l.source));
    return load_slots(&l, err);
}

bool wer_paint_load_own(struct wer_engine *engine, const char *shader, const char *combo, int value,
                        struct wer_paint *paint, struct wer_error *err)
{
    struct wer_material material = { .shader = shader };
    if (combo && !wer_combos_set(&engine->arena, &material.combos, combo, value))
        return wer_fail_memory(err);
    return wer_paint_load(engine, &material, ~0u, paint, err);
}

void wer_paint_apply(const struct wer_paint *paint, struct wer_pass *pass)
{
    if (paint->source && paint->source->revision != paint->source->scene->lives.revision)
        read_constants(paint);
    pass->shader = paint->shader;
    pass->constants = paint->constants;
    for (int slot = 0; slot < WER_SLOTS; slot++) {
        const struct wer_texture *texture = paint->textures[slot];
        if (texture)
            pass->inputs[slot] = (struct wer_input){
                .texture = texture,
                .surface = WER_NONE,
                .sampling = { .nearest = texture->flags & WER_TEX_NEAREST,
                              .repeat = !(texture->flags & WER_TEX_CLAMP),
                              .mipmapped = true },
            };
    }
}

struct wer_pass wer_paint_from_output(const struct wer_paint *paint, struct wer_frame *frame,
                                      const struct wer_surface *surface, const char *label)
{
    struct wer_pass pass = wer_pass_filling(wer_frame_add_surface(frame, surface), label);
    wer_paint_apply(paint, &pass);
    pass.inputs[0] = (struct wer_input){ .surface = frame->output, .sampling = { .nearest = true } };
    return pass;
}

bool wer_paint_reads(const struct wer_paint *paint, const char *target)
{
    for (int slot = 0; slot < WER_SLOTS; slot++)
        if (paint->targets[slot] && strcmp(paint->targets[slot], target) == 0)
            return true;
    return false;
}

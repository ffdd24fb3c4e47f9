#include "core/format/texture.h"

#include "core/format/tex_source.h"
#include "core/stock/stock_texture.h"

#include <string.h>

bool wer_texture_is_target(const char *name)
{
    return wer_starts_with(name, "_rt_") || wer_starts_with(name, "_alias_");
}

bool wer_texture_add_page(struct wer_arena *arena, struct wer_texture *texture, int width, int height,
                          struct wer_bytes pixels)
{
    if (texture->pages.count == 0) {
        texture->image_size[0] = texture->picture_size[0] = width;
        texture->image_size[1] = texture->picture_size[1] = height;
    }
    struct wer_tex_page *page = WER_PUSH(arena, &texture->pages);
    struct wer_tex_level level = { .width = width, .height = height, .depth = 1, .data = pixels };
    return page && WER_APPEND(arena, &page->levels, level);
}

static bool find(struct wer_scene *scene, const char *name, const char *path, struct wer_texture *texture,
                 struct wer_error *err)
{
    const struct wer_file *file = wer_files_read(&scene->wallpaper.files, path, err);
    if (file)
        return wer_tex_parse(&scene->arena, file->bytes, texture, err) || wer_fail_in(err, "%s", path);
    if (err->status == WER_E_MISSING && wer_tex_source_load(&scene->wallpaper.files, name, texture, err))
        return true;
    if (err->status != WER_E_MISSING)
        return false;

    bool approximate = false;
    if (!wer_stock_texture_make(&scene->arena, name, texture, &approximate, err))
        return wer_fail_in(err, "%s", path);
    if (strcmp(texture->name, name) != 0)
        wer_report(&scene->diags, WER_DIAG_STAND_IN, "%s is not a known stock texture, and is drawn as %s",
                   name, texture->name);
    else if (approximate)
        wer_report(&scene->diags, WER_DIAG_STAND_IN,
                   "stock textures are drawn with stand-ins; --assets takes the originals from an install");
    return true;
}

const struct wer_texture *wer_texture_load(struct wer_scene *scene, const char *name, struct wer_error *err)
{
    struct wer_texture *texture = wer_table_get(&scene->textures, name);
    if (texture)
        return texture;
    const char *path = wer_arena_printf(&scene->arena, "materials/%s.tex", name);
    texture = WER_NEW(&scene->arena, struct wer_texture, 1);
    if (!(path && texture ? find(scene, name, path, texture, err) : wer_fail_memory(err)))
        return NULL;
    texture->name = path;
    return wer_table_set(&scene->textures, &scene->arena, name, texture) || wer_fail_memory(err) ? texture
                                                                                                 : NULL;
}

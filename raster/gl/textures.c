#include "raster/gl/textures.h"

#include "core/media/video.h"
#include "raster/cpu/pixels.h"
#include "raster/gl/transfer.h"
#include "raster/plan/haze.h"

#include <string.h>
#include <xxhash.h>

enum { MOST_IDLE_BYTES = 128 << 20 };

struct wer_loaded_view {
    struct wer_target target;
    int64_t last_plan; // that used it
    bool present;
};

static void drop_decoded(struct wer_textures *textures)
{
    wer_image_free(&textures->decoded);
    textures->decoded_level = NULL;
}

static size_t bytes_of(const struct wer_target *target)
{
    return wer_format_bytes(target->format, target->size[0], target->size[1]);
}

// The view that has gone unused longest, if too many have; or NULL.
static struct wer_loaded_view *find_surplus(const struct wer_textures *textures)
{
    struct wer_loaded_view *oldest = NULL;
    size_t idle_bytes = 0;
    for (int i = 0; i < textures->reduced.count; i++) {
        struct wer_loaded_view *view = textures->reduced.items[i];
        if (!view->present || view->last_plan == textures->plans)
            continue;
        idle_bytes += bytes_of(&view->target);
        oldest = oldest && oldest->last_plan < view->last_plan ? oldest : view;
    }
    return idle_bytes > MOST_IDLE_BYTES ? oldest : NULL;
}

void wer_textures_rest(struct wer_textures *textures)
{
    textures->plans++;
    for (int i = 0; i < textures->reduced.count; i++) {
        struct wer_loaded_view *view = textures->reduced.items[i];
        view->last_plan = view->target.used ? textures->plans : view->last_plan;
        view->target.used = false;
    }
    for (struct wer_loaded_view *view; (view = find_surplus(textures));) {
        textures->bytes -= bytes_of(&view->target);
        wer_gl_destroy_target(textures->gl, &view->target);
        *view = (struct wer_loaded_view){ .target.ranges = view->target.ranges };
    }
    drop_decoded(textures);
}

void wer_textures_free(struct wer_textures *textures)
{
    drop_decoded(textures);
    wer_arena_free(&textures->arena);
}

static bool decode_top(struct wer_textures *textures, const struct wer_view *view, struct wer_error *err)
{
    const struct wer_tex_level *top = wer_tex_top_level(view->texture, view->page);
    if (textures->decoded_level == top)
        return true;
    drop_decoded(textures);
    if (!wer_tex_decode(view->texture, view->page, 0, &textures->decoded, err))
        return false;
    textures->decoded_level = top;
    return true;
}

static void describe(struct wer_textures *textures, struct wer_target *target, const struct wer_image *image,
                     const int size[2])
{
    textures->bytes -= bytes_of(target); // an older version
    target->size[0] = size[0];
    target->size[1] = size[1];
    target->format = image->format;
    if (target->volume || target->version)
        target->ranges = NULL;
    else if (!target->ranges || memcmp(target->ranges->size, size, sizeof(target->size)) != 0)
        target->ranges = wer_ranges_of_image(&textures->arena, image, size);
    target->opaque =
        target->ranges ? target->ranges->whole.low[3] == 255 : wer_format_channels(image->format) < 4;
}

static void upload(struct wer_textures *textures, struct wer_target *target, int level,
                   const struct wer_image *image, const int size[2], int depth)
{
    if (level == 0)
        describe(textures, target, image, size);
    wer_gl_upload(textures->gl, target, level, image, size, depth);
    textures->bytes += wer_format_bytes(image->format, size[0], size[1]) * depth;
}

// For a view of one level, and of bytes.
static bool store(struct wer_textures *textures, struct wer_target *target, const struct wer_image *image,
                  const int size[2], struct wer_error *err)
{
    describe(textures, target, image, size);
    if (!wer_make_room(target, err))
        return false;
    size_t row = wer_format_bytes(image->format, size[0], 1);
    for (int y = 0; y < size[1]; y++)
        memcpy(target->pixels + y * row, image->pixels + wer_format_bytes(image->format, image->width, y),
               row);
    target->place = WER_IN_MEMORY;
    textures->bytes += bytes_of(target);
    return true;
}

static bool upload_stored(struct wer_textures *textures, const struct wer_view *view,
                          struct wer_target *target, struct wer_error *err)
{
    const struct wer_tex_page *page = &view->texture->pages.items[view->page];
    const struct wer_tex_level *top = &page->levels.items[0];
    target->volume = view->texture->flags & WER_TEX_VOLUME;
    upload(textures, target, 0, &textures->decoded, (int[]){ top->width, top->height }, top->depth);
    target->rim = target->version ? 1 : wer_find_rim(view->texture, &textures->decoded);
    if (view->texture->wants_mips)
        wer_gl_make_mips(textures->gl, target);

    for (int i = 1; i < page->levels.count && !target->volume && (top->width | top->height) >> i; i++) {
        const struct wer_tex_level *level = &page->levels.items[i];
        const int size[2] = { WER_MAX(top->width >> i, 1), WER_MAX(top->height >> i, 1) };
        if (level->width < size[0] || level->height < size[1]) // GL would refuse the whole texture
            break;
        struct wer_image image;
        if (!wer_tex_decode(view->texture, view->page, i, &image, err))
            return false;
        upload(textures, target, i, &image, size, 1);
        wer_image_free(&image);
    }
    return !textures->for_painter || !wer_painter_reads(target) ||
           wer_bring_to_memory(textures->gl, target, err);
}

static bool is_opaque_video(const struct wer_texture *texture)
{
    return texture->video && !wer_video_info(texture->video).has_alpha;
}

static bool upload_view(struct wer_textures *textures, const struct wer_view *view, struct wer_target *target,
                        struct wer_error *err)
{
    if (!decode_top(textures, view, err))
        return false;
    if (view->kind == WER_VIEW_STORED)
        return upload_stored(textures, view, target, err);
    const struct wer_image *source = &textures->decoded;
    struct wer_image reduced = { 0 };
    if (!wer_view_is_crop(view)) {
        bool weigh_alpha = view->kind == WER_VIEW_BLENDED && !is_opaque_video(view->texture) &&
                           !wer_image_is_opaque(source, view->axes[0].limit, view->axes[1].limit);
        if (!wer_resample(source, view->axes, weigh_alpha, &reduced, err))
            return false;
        source = &reduced;
    }
    const int size[2] = { view->axes[0].size, view->axes[1].size };
    bool ok = !textures->for_painter || store(textures, target, source, size, err);
    if (!textures->for_painter)
        upload(textures, target, 0, source, size, 1);
    wer_image_free(&reduced);
    return ok;
}

static struct wer_loaded_view *find_view(struct wer_textures *textures, const struct wer_view *view)
{
    const struct wer_number_key key = wer_number_key(XXH3_64bits(view, sizeof(*view)));
    struct wer_arena *arena = &textures->arena;
    struct wer_loaded_view *found = wer_table_get(&textures->loaded, key.text);
    if (found)
        return found;
    bool ok = (found = WER_NEW(arena, struct wer_loaded_view, 1)) &&
              wer_arena_own(arena, wer_target_free_pixels, &found->target) &&
              wer_table_set(&textures->loaded, arena, key.text, found) &&
              (view->kind == WER_VIEW_STORED || wer_view_is_crop(view) ||
               WER_APPEND(arena, &textures->reduced, found));
    return ok ? found : NULL;
}

struct wer_target *wer_textures_load(void *user, const struct wer_view *view, struct wer_error *err)
{
    struct wer_textures *textures = user;
    struct wer_loaded_view *loaded = find_view(textures, view);
    if (!(loaded || wer_fail_memory(err)))
        return NULL;
    struct wer_target *target = &loaded->target;
    target->used = true;
    if (loaded->present && target->version == view->texture->version)
        return target;
    loaded->present = true;
    target->version = view->texture->version;
    if (upload_view(textures, view, target, err)) {
        target->opaque |= is_opaque_video(view->texture);
        return target;
    }
    if (err->status == WER_E_SYSTEM)
        return NULL;
    wer_report(textures->diags, WER_DIAG_TEXTURE_SKIPPED, "%s: %s", view->texture->name, err->message);
    upload(textures, target, 0, &(struct wer_image){ (uint8_t[4]){ 0 }, 1, 1, WER_RGBA8 }, (int[]){ 1, 1 },
           1);
    return target;
}

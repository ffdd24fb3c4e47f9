#include "batch/picture_search.h"

#include "batch/disk.h"
#include "batch/names.h"
#include "core/disk/guard.h"
#include "core/media/picture.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>

struct finder {
    struct wer_arena *arena;
    const struct wer_picture_search *search;
    struct wer_library *library;
};

static const char *name_of(const struct finder *finder, const FTSENT *entry)
{
    const char *within = entry->fts_path + strlen(finder->search->folder);
    const char *copy = wer_arena_printf(finder->arena, "%s", within + strspn(within, "/"));
    return copy ? wer_valid_utf8(finder->arena, copy) : NULL;
}

static void pass_over(const struct finder *finder, const FTSENT *entry, enum wer_omission_weight weight,
                      const char *why)
{
    struct wer_omission omission = { .name = name_of(finder, entry), .why = why, .weight = weight };
    (void)WER_APPEND(finder->arena, &finder->library->passed_over, omission);
}

static void add_item(const struct finder *finder, const FTSENT *entry, const char *fault)
{
    struct wer_item item = { .name = name_of(finder, entry),
                             .path = wer_arena_printf(finder->arena, "%s", entry->fts_path),
                             .fault = fault };
    (void)WER_APPEND(finder->arena, &finder->library->items, item);
}

static bool is_avoided(const struct finder *finder, const char *path)
{
    for (size_t i = 0; i < finder->search->avoided.count; i++)
        if (wer_same_file(path, finder->search->avoided.items[i]))
            return true;
    return false;
}

static bool is_wanted(const struct finder *finder, const char *name)
{
    return wer_is_picture_name(name) || (finder->search->videos && wer_is_video_name(name));
}

// Returns whether to go into it, if it is a folder.
static bool visit(const struct finder *finder, const FTSENT *entry)
{
    if (entry->fts_level == 0 || entry->fts_info == FTS_DP)
        return true;
    if (entry->fts_name[0] == '.')
        return false;
    switch (entry->fts_info) {
    case FTS_D:
        return !is_avoided(finder, entry->fts_path);
    case FTS_DC:
        pass_over(finder, entry, WER_CLUTTER, "a link that leads round a loop");
        break;
    case FTS_SLNONE:
        add_item(finder, entry, "a link that leads nowhere");
        break;
    case FTS_DNR:
    case FTS_ERR:
    case FTS_NS:
        add_item(finder, entry, wer_arena_printf(finder->arena, "%s", strerror(entry->fts_errno)));
        break;
    default:
        if (is_wanted(finder, entry->fts_name))
            add_item(finder, entry, NULL);
        else
            pass_over(finder, entry, WER_CLUTTER, "it is no picture");
    }
    return false;
}

static int compare_entries(const FTSENT **a, const FTSENT **b)
{
    return strverscmp((*a)->fts_name, (*b)->fts_name);
}

static bool walk(const struct finder *finder, struct wer_error *err)
{
    char *roots[] = { (char *)finder->search->folder, NULL };
    FTS *tree = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, compare_entries);
    if (!tree)
        return wer_fail(err, WER_E_SYSTEM, "%s: %s", roots[0], strerror(errno));
    for (FTSENT *entry = fts_read(tree); entry; entry = fts_read(tree))
        if (!visit(finder, entry) && entry->fts_info == FTS_D)
            fts_set(tree, entry, FTS_SKIP);
    fts_close(tree);
    if (finder->arena->failed)
        return wer_fail_memory(err);
    return true;
}

static const char *stem_of(struct wer_arena *arena, const struct wer_item *item)
{
    const char *dot = strrchr(basename(item->name), '.');
    return dot ? wer_arena_strndup(arena, item->name, dot - item->name) : item->name;
}

// A stem is taken only if no other file has it, as its stem or as its whole name.
static bool shorten_names(struct wer_arena *arena, struct wer_library *library)
{
    struct wer_table users = { 0 }; // an item; or the library, for several
    for (struct wer_item *item = library->items.items; item < WER_END(&library->items); item++) {
        const char *names[] = { item->name, stem_of(arena, item) };
        for (int i = 0; i < WER_COUNT(names) && !arena->failed; i++) {
            const void *user = wer_table_get(&users, names[i]);
            wer_table_set(&users, arena, names[i], user && user != item ? (void *)library : item);
        }
    }
    for (struct wer_item *item = library->items.items; item < WER_END(&library->items); item++) {
        const char *stem = stem_of(arena, item);
        if (arena->failed)
            return false;
        if (wer_table_get(&users, stem) == item)
            item->name = stem;
        item->file_name = wer_file_name_for(arena, item->name);
    }
    return !arena->failed;
}

bool wer_find_pictures(struct wer_arena *arena, const struct wer_picture_search *search,
                       struct wer_library *library, struct wer_error *err)
{
    wer_names readable = { 0 };
    if (!wer_folder_entries(arena, search->folder, &readable, err))
        return false;
    const struct finder finder = { .arena = arena, .search = search, .library = library };
    if (!walk(&finder, err))
        return false;
    if (library->items.count == 0)
        return wer_fail(err, WER_E_INPUT, "%s: the folder has no pictures", search->folder);
    if (!shorten_names(arena, library))
        return wer_fail_memory(err);
    return true;
}

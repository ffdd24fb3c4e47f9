// The .mdl file's header and its list of sections.
#include "core/format/mdl_reader.h"

enum { TAG_SIZE = 9, NEWEST_VERSION = 23, FIRST_WITH_SECTIONS = 12 };

// In the order in which they are read, since each refers to those before it.
static const struct {
    const char *tag, *name;
    int newest;
    void (*read)(struct wer_mdl_reader *r);
} sections[] = {
    { "MDLS", "skeleton", 4, wer_mdl_read_skeleton },
    { "MDAT", "attachments", 1, wer_mdl_read_attachments },
    { "MDMP", "morph targets", 1, wer_mdl_read_morphs },
    { "MDLA", "clips", 6, wer_mdl_read_clips },
};

// The list ends with an empty tag, or with the fill that old puppets carry.
static bool read_section(struct wer_mdl_reader r, int which)
{
    while (wer_cursor_left(&r.in) >= TAG_SIZE + 4 && r.in.bytes.data[r.in.at] == 'M') {
        r.version = wer_read_tag(&r.in, sections[which].tag, TAG_SIZE);
        size_t end = wer_read_u32(&r.in);
        if (r.version > sections[which].newest)
            return wer_fail(r.err, WER_E_INPUT, "version %d is newer than werender knows", r.version);
        if (r.version >= 0) {
            sections[which].read(&r);
            return wer_mdl_is_whole(&r);
        }
        if (end < r.in.at || end > r.in.bytes.size)
            break;
        r.in.at = end;
    }
    return true;
}

bool wer_mdl_parse(struct wer_arena *arena, struct wer_bytes file, struct wer_mdl *mdl, struct wer_error *err)
{
    *mdl = (struct wer_mdl){ 0 };
    struct wer_mdl_reader r = { .in = { file, .at = 0 }, .arena = arena, .mdl = mdl, .err = err };
    if ((r.version = wer_read_tag(&r.in, "MDLV", TAG_SIZE)) < 0)
        return wer_fail(err, WER_E_INPUT, "not a model: it does not start with MDLV");
    if (r.version > NEWEST_VERSION)
        return wer_fail(err, WER_E_INPUT, "version %d is newer than werender knows", r.version);
    uint32_t format = wer_read_u32(&r.in);
    int skins = wer_mdl_count(&r, wer_read_u32(&r.in), 1, "skins");
    int count = wer_mdl_count(&r, wer_read_u32(&r.in), 9, "meshes");
    if (skins == 0)
        wer_mdl_refuse(&r, "its meshes have no material");
    if (!wer_mdl_is_whole(&r))
        return false;

    for (int i = 0; i < count; i++) {
        struct wer_mdl_mesh *mesh = WER_PUSH(arena, &mdl->meshes);
        if (mesh)
            wer_mdl_read_mesh(&r, format, skins, mesh);
        if (!wer_mdl_is_whole(&r))
            return wer_fail_in(err, "mesh %d", i);
    }
    for (int i = 0; r.version >= FIRST_WITH_SECTIONS && i < WER_COUNT(sections); i++)
        if (!read_section(r, i))
            return wer_fail_in(err, "%s", sections[i].name);
    for (int i = 0; i < count; i++) {
        wer_mdl_check_mesh(&r, &mdl->meshes.items[i]);
        if (!wer_mdl_is_whole(&r))
            return wer_fail_in(err, "mesh %d", i);
    }
    return true;
}

// One mesh of a .mdl file.
#include "core/base/limits.h"
#include "core/format/mdl_reader.h"

#include <inttypes.h>
#include <limits.h>

enum { WIDE_INDICES = 0x1 };
enum { BONES = WER_ATTRIBUTES, WEIGHTS, UNUSED };

// In the order of a vertex, which is not that of the bits.
static const struct {
    uint32_t bit;
    int width, stream;
} layout[] = {
    { 0x1, 3, WER_ATTRIBUTE_POSITION },
    { 0x10000, 4, WER_ATTRIBUTE_POSITION },
    { 0x2000000, 3, UNUSED },
    { 0x2, 3, WER_ATTRIBUTE_NORMAL },
    { 0x4, 4, WER_ATTRIBUTE_TANGENT },
    { 0x800000, 4, BONES },
    { 0x1000000, 4, WEIGHTS },
    { 0x8, 2, WER_ATTRIBUTE_UV },
    { 0x10, 3, WER_ATTRIBUTE_UV },
    { 0x20, 4, WER_ATTRIBUTE_UV },
    { 0x40, 2, WER_ATTRIBUTE_UV1 },
    { 0x80, 3, WER_ATTRIBUTE_UV1 },
    { 0x100, 4, WER_ATTRIBUTE_UV1 },
    { 0x200, 2, WER_ATTRIBUTE_UV2 },
    { 0x400, 3, WER_ATTRIBUTE_UV2 },
    { 0x800, 4, WER_ATTRIBUTE_UV2 },
    { 0x1000, 2, UNUSED },
    { 0x2000, 3, UNUSED },
    { 0x4000, 4, UNUSED },
    { 0x20000, 2, UNUSED },
    { 0x40000, 3, UNUSED },
    { 0x80000, 4, UNUSED },
    { 0x100000, 2, UNUSED },
    { 0x200000, 3, UNUSED },
    { 0x400000, 4, UNUSED },
    { 0x8000, 4, WER_ATTRIBUTE_COLOUR },
};

static void lay_out(uint32_t format, struct wer_mdl_mesh *mesh)
{
    struct wer_stream streams[UNUSED + 1] = { 0 };
    for (int i = 0; i < WER_COUNT(layout); i++) {
        if (format & layout[i].bit) {
            streams[layout[i].stream] = (struct wer_stream){ mesh->stride, layout[i].width };
            mesh->stride += layout[i].width;
        }
    }
    memcpy(mesh->streams, streams, sizeof(mesh->streams));
    mesh->bones = streams[BONES];
    mesh->weights = streams[WEIGHTS];
}

static void read_vertices(struct wer_mdl_reader *r, uint32_t format, struct wer_mdl_mesh *mesh)
{
    lay_out(format, mesh);
    struct wer_bytes blob = wer_mdl_blob(r);
    size_t size = mesh->stride * sizeof(float);
    if (mesh->streams[WER_ATTRIBUTE_POSITION].width == 0 || size == 0 || blob.size % size) {
        wer_mdl_refuse(r, "its %zu bytes of vertices do not fit the format 0x%" PRIx32, blob.size, format);
        return;
    }
    mesh->vertices = (float *)wer_arena_strndup(r->arena, (const char *)blob.data, blob.size);
    mesh->vertex_count = mesh->vertices ? (int)(blob.size / size) : 0;
    for (size_t i = 0; i < (size_t)mesh->vertex_count * mesh->bones.width; i++) {
        float *bone = &mesh->vertices[i / 4 * mesh->stride + mesh->bones.offset + i % 4];
        uint32_t number;
        memcpy(&number, bone, sizeof(number));
        *bone = (float)number;
    }
}

static void read_indices(struct wer_mdl_reader *r, struct wer_mdl_mesh *mesh)
{
    struct wer_bytes blob = wer_mdl_blob(r);
    size_t size = mesh->flags & WIDE_INDICES ? 4 : 2, count = blob.size / size;
    if (blob.size % (3 * size))
        wer_mdl_refuse(r, "its %zu bytes of indices are not whole triangles", blob.size);
    if (!(mesh->indices = WER_NEW(r->arena, uint32_t, count)))
        return;
    mesh->index_count = (int)count;
    uint32_t greatest = 0;
    for (size_t i = 0; i < count; i++) {
        memcpy(&mesh->indices[i], blob.data + i * size, size);
        greatest = WER_MAX(greatest, mesh->indices[i]);
    }
    if (count > 0)
        wer_mdl_index(r, greatest, mesh->vertex_count, "vertex");
}

static void read_parts(struct wer_mdl_reader *r, struct wer_mdl_mesh *mesh)
{
    for (struct wer_cursor in = { .bytes = wer_mdl_blob(r) }; wer_cursor_left(&in) >= 16;) {
        uint32_t bone = wer_read_u32(&in);
        wer_read_u32(&in);
        uint32_t first = wer_read_u32(&in), count = wer_read_u32(&in);
        if ((uint64_t)first + count > (uint64_t)mesh->index_count)
            wer_mdl_refuse(r, "part %d runs past its %d indices", mesh->parts.count, mesh->index_count);
        (void)WER_APPEND(r->arena, &mesh->parts, (struct wer_mdl_part){ (int)bone, (int)first, (int)count });
    }
}

static void read_part_list(struct wer_mdl_reader *r, const struct wer_mdl_mesh *mesh, wer_mdl_indices *list)
{
    for (int left = wer_mdl_count(r, wer_read_u32(&r->in), 4, "masked parts"); left > 0; left--)
        (void)WER_APPEND(r->arena, list, wer_mdl_index(r, wer_read_u32(&r->in), mesh->parts.count, "part"));
}

static void read_masks(struct wer_mdl_reader *r, struct wer_mdl_mesh *mesh)
{
    for (int left = wer_mdl_count(r, wer_read_u32(&r->in), 21, "masks"); left > 0; left--) {
        wer_mdl_u64(r);
        struct wer_mdl_mask mask = { .texture = wer_mdl_string(r) };
        mask.flags = wer_read_u32(&r->in);
        read_part_list(r, mesh, &mask.clipped);
        read_part_list(r, mesh, &mask.masking);
        (void)WER_APPEND(r->arena, &mesh->masks, mask);
    }
}

void wer_mdl_read_mesh(struct wer_mdl_reader *r, uint32_t format, int skins, struct wer_mdl_mesh *mesh)
{
    for (int i = 0; i < skins; i++)
        (void)WER_APPEND(r->arena, &mesh->materials, wer_mdl_string(r));
    mesh->flags = r->version >= 4 ? wer_read_u32(&r->in) : 0;
    if (mesh->flags & WER_MDL_CHANNELS)
        wer_read_u32(&r->in); // how many rows of four their weights take
    if (r->version >= 17)
        wer_read_bytes(&r->in, 6 * sizeof(float)); // bounds
    read_vertices(r, r->version >= 15 ? wer_read_u32(&r->in) : format, mesh);
    read_indices(r, mesh);
    if (r->version >= 21 && wer_mdl_u8(r)) { // where each vertex lies in the flat sheet
        wer_read_u32(&r->in);
        wer_mdl_blob(r);
    }
    if (r->version >= 21 && wer_mdl_u8(r))
        read_parts(r, mesh);
    if (r->version >= 23)
        read_masks(r, mesh);
}

static uint32_t as_index(float number)
{
    return number >= 0 && number < (float)INT_MAX ? (uint32_t)number : UINT32_MAX;
}

// With no skeleton a mesh is drawn as it is, whatever its vertices say.
void wer_mdl_check_mesh(struct wer_mdl_reader *r, struct wer_mdl_mesh *mesh)
{
    struct wer_mdl *mdl = r->mdl;
    struct wer_stream position = mesh->streams[WER_ATTRIBUTE_POSITION];
    bool channels = mesh->flags & WER_MDL_CHANNELS;
    if (channels && (mesh->bones.width == 0 || mesh->streams[WER_ATTRIBUTE_UV].width < 4))
        wer_mdl_refuse(r, "its vertices lack what texture channels need");
    if (channels || mdl->bones.count == 0 || mesh->bones.width == 0)
        mesh->weights.width = 0;
    for (int i = 0; i < mesh->vertex_count && !r->failed; i++) {
        const float *vertex = mesh->vertices + (size_t)i * mesh->stride, *bones = vertex + mesh->bones.offset;
        for (int n = 0; n < mesh->weights.width; n++)
            if (vertex[mesh->weights.offset + n] != 0)
                wer_mdl_index(r, as_index(bones[n]), mdl->bones.count, "bone");
        if (position.width == 4 && mesh->morphs.count > 0)
            wer_mdl_index(r, as_index(vertex[position.offset + 3]), mesh->morphed_vertices + 1,
                          "morphed vertex");
        int needed = channels ? 1 + wer_mdl_index(r, as_index(bones[0]), WER_MAX_BONES, "channel") : 0;
        mdl->dial_counts[WER_DIAL_CHANNEL] = WER_MAX(mdl->dial_counts[WER_DIAL_CHANNEL], needed);
    }
    for (int i = 0; mesh->flags & WER_MDL_REORDERS && i < mesh->parts.count; i++)
        wer_mdl_index(r, mesh->parts.items[i].bone, mdl->bones.count, "bone");
}

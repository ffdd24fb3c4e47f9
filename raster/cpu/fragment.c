#include "raster/cpu/fragment.h"

#include "raster/cpu/convolution.h"
#include "raster/cpu/lone_channels.h"

#include <string.h>

#define DO(...) WER_DO(code, __VA_ARGS__)
#define NUMBER(number) wer_code_constant(code, (float)(number))

// A trial of the shader, in which slot 0 is clear.
struct clear_trial {
    struct wer_samplers *samplers;
    struct wer_fragment *fragment;
    int unfollowed_samples;
};

static void look_up_clear(void *user, const struct wer_lookup *lookup, int texel[4])
{
    struct clear_trial *trial = user;
    struct wer_fragment *fragment = trial->fragment;
    wer_samplers_look_up(trial->samplers, lookup, texel);
    if (lookup->slot != 0)
        return;
    texel[wer_format_channels(trial->samplers->task->sources[0]->recipe.format) - 1] = WER_ZERO;
    const struct wer_code_node *u = &trial->samplers->code->nodes[lookup->at[0]];
    const struct wer_code_node *v = &trial->samplers->code->nodes[lookup->at[1]];
    bool is_plain =
        lookup->kind == WER_TEXTURE_FLAT && lookup->detail == WER_NONE && lookup->bias == WER_ZERO;
    if (!is_plain || u->op != WER_OP_INPUT || v->op != WER_OP_INPUT ||
        fragment->trimmed_samples == WER_MOST_TRIMMED_SAMPLES) {
        trial->unfollowed_samples++;
        return;
    }
    int *ports = fragment->trimmed_ports[fragment->trimmed_samples++];
    ports[0] = u->index / WER_PLANE_PARTS;
    ports[1] = v->index / WER_PLANE_PARTS;
}

// False if there is no memory.
static bool find_trimming(struct wer_cpu_compiler *compiler, struct wer_samplers *samplers,
                          struct wer_stage_io io, struct wer_fragment *fragment)
{
    const struct wer_task *task = samplers->task;
    struct wer_target *texture = task->sources[0] ? task->sources[0]->target : NULL;
    bool blends = task->recipe.blend == WER_BLEND_TRANSLUCENT || task->recipe.blend == WER_BLEND_ADDITIVE;
    if (!blends || !task->mesh || !texture || !texture->ranges)
        return true;
    struct clear_trial trial = { .samplers = samplers, .fragment = fragment };
    io.sample = look_up_clear;
    io.user = &trial;
    if (!wer_compile_stage(compiler, task, WER_FRAGMENT, &io))
        return false;
    if (io.outputs[3] != WER_ZERO || trial.unfollowed_samples > 0)
        fragment->trimmed_samples = 0;
    if (fragment->trimmed_samples == 0)
        return true;
    fragment->clearance = wer_map_clearance(texture, 0);
    return fragment->clearance != NULL;
}

// How many of `count` values, from the first, are the parts of one texel as it was read.
static int count_unchanged(struct wer_code *code, const int *values, int count, enum wer_op first_part,
                           int scale)
{
    int same = 0, texel = code->nodes[values[0]].in[0];
    for (const struct wer_code_node *node; same < count; same++) {
        node = &code->nodes[values[same]];
        if (node->op != first_part + same || node->in[0] != texel || node->in[1] != scale ||
            node->in[2] != WER_ZERO)
            break;
    }
    return same;
}

// Packing clamps, and makes 0 of a NaN, so a shader's own last clamp can go.
static int without_clamp(const struct wer_code *code, int value)
{
    const struct wer_code_node *node = &code->nodes[value];
    if (node->op == WER_OP_CLAMP && node->in[1] == WER_ZERO && node->in[2] == WER_ONE)
        return without_clamp(code, node->in[0]);
    for (int i = 0; node->op == WER_OP_MAX && i < 2; i++)
        if (node->in[i] == WER_ZERO)
            return without_clamp(code, node->in[!i]);
    return value;
}

static int pack_bytes(struct wer_code *code, const int clamped[4])
{
    int colour[4];
    for (int c = 0; c < 4; c++)
        colour[c] = without_clamp(code, clamped[c]);
    int same = count_unchanged(code, colour, 4, WER_OP_BYTE0, NUMBER(1.0f / 255)),
        texel = code->nodes[colour[0]].in[0];
    return same == 4   ? texel
           : same == 3 ? DO(SET_ALPHA, texel, colour[3])
                       : DO(PACK_BYTES, colour[0], colour[1], colour[2], colour[3]);
}

static int pack_halves(struct wer_code *code, const int pair[2])
{
    return count_unchanged(code, pair, 2, WER_OP_HALF0, WER_ZERO) == 2 ? code->nodes[pair[0]].in[0]
                                                                       : DO(PACK_HALVES, pair[0], pair[1]);
}

// A colour as a texel of bytes, or as one pair of halves.
static int pack_colour(struct wer_code *code, const int colour[4], enum wer_format format, int pair)
{
    return wer_format_is_float(format) ? pack_halves(code, colour + 2 * pair) : pack_bytes(code, colour);
}

void wer_pack_clear_colour(struct wer_cpu_compiler *compiler, const struct wer_recipe *recipe,
                           uint32_t texels[2])
{
    struct wer_code *code = &compiler->code;
    int colour[4];
    wer_code_start(code, compiler->kernels);
    for (int c = 0; c < 4; c++)
        colour[c] = NUMBER(recipe->clear[c]);
    for (int pair = 0; pair < 2; pair++)
        memcpy(&texels[pair], &code->nodes[pack_colour(code, colour, recipe->format, pair)].number,
               sizeof(*texels));
}

// A slope too slight to move a float across the whole picture is what rounding left of none.
static int even_value(struct wer_code *code, struct wer_plane plane, const int size[2])
{
    int value = NUMBER(plane.value);
    const float spans[2] = { fabsf(plane.slopes[0]) * (float)size[0],
                             fabsf(plane.slopes[1]) * (float)size[1] };
    for (int axis = 0; axis < 2; axis++) {
        int pixel = wer_code_input(code, WER_BY_COLUMN + axis, axis, axis ? WER_ZERO : WER_ONE,
                                   axis ? WER_ONE : WER_ZERO);
        if (spans[axis] > 2e-7f * spans[!axis])
            value = DO(ADD, DO(MULTIPLY, pixel, NUMBER(plane.slopes[axis])), value);
    }
    return value;
}

static int port_value(struct wer_code *code, const struct wer_shapes *shapes, int port, const int size[2])
{
    int first = port * WER_PLANE_PARTS;
    if (shapes->rates[port] == WER_CONSTANT)
        return NUMBER(shapes->ports[port].constant);
    if (wer_is_one_shape(shapes))
        return even_value(code, wer_shape_plane(shapes, shapes->list.items, port, (int[]){ 0, 0 }), size);
    if (shapes->rates[port] == WER_BY_ROW)
        return wer_code_input(code, WER_BY_ROW, first, WER_ZERO, WER_ZERO);
    int value = wer_code_input(code, WER_BY_PIXEL, first,
                               wer_code_input(code, WER_BY_ROW, first + 1, WER_ZERO, WER_ZERO),
                               wer_code_input(code, WER_BY_ROW, first + 2, WER_ZERO, WER_ZERO));
    return shapes->in_perspective && port < WER_POSITION_PORT
               ? DO(DIVIDE, value, port_value(code, shapes, WER_PORTS - 1, size))
               : value;
}

static int mesh_port_value(struct wer_code *code, const struct wer_port ports[WER_PORTS], int port)
{
    if (port < WER_POSITION_PORT && !ports[port].values)
        return NUMBER(ports[port].constant);
    int first = port * WER_PLANE_PARTS;
    int across = wer_code_input(code, WER_BY_PIXEL, first + 1, WER_ZERO, WER_ZERO);
    int down = wer_code_input(code, WER_BY_PIXEL, first + 2, WER_ZERO, WER_ZERO);
    return wer_code_input(code, WER_BY_PIXEL, first, across, down);
}

static void stretch_input(struct wer_samplers *samplers, int colour[4])
{
    const int *size = samplers->task->recipe.size;
    struct wer_lookup lookup = { .kind = WER_TEXTURE_FLAT, .slot = 0, .detail = WER_ZERO };
    for (int axis = 0; axis < 2; axis++) {
        struct wer_plane plane = { .value = 0.5f / (float)size[axis] };
        plane.slopes[axis] = 1 / (float)size[axis];
        lookup.at[axis] = even_value(samplers->code, plane, size);
    }
    wer_samplers_look_up(samplers, &lookup, colour);
}

void wer_report_refusal(const struct wer_painter *painter, const struct wer_task *task)
{
    wer_report(painter->diags, WER_DIAG_LAYER_SKIPPED, "%s: its shader is past the limit on length",
               task->label ? task->label : "a pass");
}

static bool build_routine(struct wer_painter *painter, struct wer_samplers *samplers,
                          const struct wer_stage_io *io, bool by_shape, struct wer_fragment *fragment)
{
    struct wer_code *code = &painter->compiler.code;
    const struct wer_task *task = samplers->task;
    int results[] = { pack_colour(code, io->outputs, task->recipe.format, 0),
                      pack_colour(code, io->outputs, task->recipe.format, 1), io->kept };
    if (code->refused) {
        wer_report_refusal(painter, task);
        results[0] = results[1] = WER_ZERO;
        results[WER_KEPT] = WER_ONE;
    }
    if (task->recipe.planes == WER_PLANES_DEPTH)
        results[0] = results[1] = WER_ZERO;
    fragment->early_slots = samplers->early_slots;
    fragment->discards = results[WER_KEPT] != WER_ONE;
    wer_sample_lone_channels(samplers, results, WER_KEPT + fragment->discards);
    return wer_routine_build(&painter->scratch, code, results, WER_KEPT + fragment->discards, by_shape,
                             &fragment->routine);
}

// The sprite kernel takes a vector for each row of a shape, where the interpreter packs rows end to end.
static bool are_wide(const struct wer_shapes *shapes)
{
    const int least_mean_width = 6;
    int64_t rows = 0, pixels = 0;
    for (int i = 0; i < shapes->list.count; i++) {
        const int *rect = shapes->list.items[i].rect;
        rows += rect[3] - rect[1];
        pixels += (int64_t)(rect[3] - rect[1]) * (rect[2] - rect[0]);
    }
    return pixels >= least_mean_width * rows;
}

// A puppet's picture is a texture in one plan and a copy of it in another. Only the first could take the
// sprite kernel, which rounds otherwise.
static bool is_indexed(const struct wer_task *task)
{
    return task->mesh && task->mesh->indices;
}

bool wer_compile_for_shapes(struct wer_painter *painter, const struct wer_task *task,
                            const struct wer_shapes *shapes, struct wer_fragment *fragment)
{
    struct wer_cpu_compiler *compiler = &painter->compiler;
    struct wer_code *code = &compiler->code;
    struct wer_samplers samplers;
    if (!wer_samplers_init(&samplers, &painter->scratch, code, task))
        return false;
    struct wer_stage_io io = { .kept = WER_ONE, .sample = wer_samplers_look_up, .user = &samplers };
    const bool by_shape = !wer_is_one_shape(shapes);
    wer_code_start(code, compiler->kernels);
    if (task->recipe.kind != WER_TASK_DRAW) {
        stretch_input(&samplers, io.outputs);
        return build_routine(painter, &samplers, &io, by_shape, fragment);
    }

    for (int port = 0; port < WER_PORTS; port++)
        io.inputs[port] = port_value(code, shapes, port, task->recipe.size);
    if (by_shape && !find_trimming(compiler, &samplers, io, fragment))
        return false;
    if (!wer_compile_stage(compiler, task, WER_FRAGMENT, &io))
        return false;
    if (!by_shape)
        wer_fuse_taps(code, &painter->scratch, io.outputs, 4);
    else if (io.kept == WER_ONE && task->sources[0] && !is_indexed(task) && are_wide(shapes))
        fragment->as_sprites = wer_match_sprite(code, &painter->scratch, task, samplers.slots[0], io.outputs);
    return build_routine(painter, &samplers, &io, by_shape, fragment);
}

bool wer_compile_for_mesh(struct wer_painter *painter, struct wer_samplers *samplers,
                          const struct wer_port ports[WER_PORTS], struct wer_fragment *fragment)
{
    struct wer_cpu_compiler *compiler = &painter->compiler;
    struct wer_stage_io io = { .kept = WER_ONE, .sample = wer_samplers_look_up, .user = samplers };
    wer_code_start(&compiler->code, compiler->kernels);
    for (int port = 0; port < WER_PORTS; port++)
        io.inputs[port] = mesh_port_value(&compiler->code, ports, port);
    if (!wer_compile_stage(compiler, samplers->task, WER_FRAGMENT, &io))
        return false;
    return build_routine(painter, samplers, &io, false, fragment);
}

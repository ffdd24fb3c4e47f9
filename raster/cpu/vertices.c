#include "raster/cpu/vertices.h"

#include <string.h>

static int attribute_value(struct wer_code *code, const struct wer_mesh *mesh, int attribute, int component)
{
    const struct wer_stream stream = mesh->streams[attribute];
    if (stream.width == 0)
        return wer_code_constant(code, wer_attribute_default(attribute)[component]);
    if (component < stream.width)
        return wer_code_input(code, WER_BY_PIXEL, stream.offset + component, WER_ZERO, WER_ZERO);
    return component == 3 ? WER_ONE : WER_ZERO;
}

bool wer_compile_vertices(struct wer_cpu_compiler *compiler, struct wer_arena *arena,
                          const struct wer_task *task, const struct wer_mesh *mesh,
                          struct wer_samplers *samplers, int outputs[WER_PORTS])
{
    struct wer_code *code = &compiler->code;
    struct wer_stage_io io = { .sample = samplers ? wer_samplers_look_up : NULL, .user = samplers };
    wer_code_start(code, compiler->kernels);
    for (int port = 0; port < 4 * WER_ATTRIBUTES; port++)
        io.inputs[port] = attribute_value(code, mesh, port / 4, port % 4);
    if (!wer_compile_stage(compiler, task, WER_VERTEX, &io))
        arena->failed = true;
    memcpy(outputs, io.outputs, sizeof(io.outputs));
    return !arena->failed && !code->refused;
}

static void feed_vertices(const struct wer_routine *routine, const wer_banks banks,
                          const struct wer_mesh *mesh, size_t first, int count)
{
    const size_t stride = mesh->stride;
    for (int i = 0; i < routine->rates[WER_BY_PIXEL].feeds.count; i++) {
        const struct wer_feed *feed = &routine->rates[WER_BY_PIXEL].feeds.items[i];
        const float *from = mesh->vertices + first * stride + feed->index;
        float *to = wer_register_in(banks, feed->to);
        for (int n = 0; n < count; n++)
            to[n] = from[n * stride];
    }
}

bool wer_shade_vertices(struct wer_cpu_compiler *compiler, struct wer_arena *arena,
                        const struct wer_mesh *mesh, const int outputs[WER_PORTS],
                        struct wer_port ports[WER_PORTS])
{
    const struct wer_code *code = &compiler->code;
    const int vertex_count = wer_vertex_count(mesh);
    int results[WER_PORTS], result_count = 0;
    float *arrays[WER_PORTS];
    for (int i = 0; i < WER_PORTS; i++) {
        if (wer_code_is_constant(code, outputs[i])) {
            ports[i] = (struct wer_port){ .constant = code->nodes[outputs[i]].number };
            continue;
        }
        ports[i] = (struct wer_port){ .values = WER_NEW(arena, float, vertex_count) };
        arrays[result_count] = ports[i].values;
        results[result_count++] = outputs[i];
    }

    // Only the results last. The routine and its bank use the same warm memory for every draw.
    struct wer_routine routine;
    const bool is_built = wer_routine_build(&compiler->arena, code, results, result_count, false, &routine);
    const wer_banks banks = { [WER_CONSTANT] = routine.constants,
                              [WER_BY_PIXEL] =
                                  wer_new_bank(&compiler->arena, routine.rates[WER_BY_PIXEL].floats) };
    arena->failed |= !is_built || compiler->arena.failed;
    if (arena->failed)
        return false;

    for (int first = 0; first < vertex_count; first += WER_BATCH) {
        int count = WER_MIN(vertex_count - first, WER_BATCH);
        feed_vertices(&routine, banks, mesh, first, count);
        wer_routine_run(&routine, WER_BY_PIXEL, banks, (count - 1) / WER_RUN + 1);
        for (int i = 0; i < result_count; i++)
            memcpy(arrays[i] + first, wer_register_in(banks, routine.results[i]), count * sizeof(float));
    }
    return true;
}

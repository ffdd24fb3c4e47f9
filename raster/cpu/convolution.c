#include "raster/cpu/convolution.h"

#include "raster/cpu/linear.h"

#include <math.h>

#define DO(...) WER_DO(code, __VA_ARGS__)
#define SAME_WEIGHT 1e-5f

enum { LEAST_TAPS = 3, MOST_NODES = 8192, MOST_DEPTH = 100 };

// Samples, with weights whose magnitudes add up to 1.
struct filter {
    int samples[WER_MOST_TERMS];
    float weights[WER_MOST_TERMS];
    int count;
    int sum; // the value that is its last tap
};

struct fusion {
    struct wer_code *code;
    struct wer_arena *arena;
    int *rewritten; // for each value: its equal, plus 1; or 0
    WER_LIST(struct filter) filters;
};

static bool is_tap(const struct wer_code *code, int value)
{
    const struct wer_code_node *node = &code->nodes[value];
    if (node->op != WER_OP_SAMPLE_GRID)
        return false;
    const struct wer_sampler *sampler = node->data;
    return !sampler->halves;
}

static bool is_worth_trying(const struct wer_code *code)
{
    const void *sampler = NULL;
    int taps = 0, most = 0;
    for (int i = 0; i < code->count; i++) {
        if (code->nodes[i].op == WER_OP_LOOP)
            return false;
        if (!is_tap(code, i))
            continue;
        taps = code->nodes[i].data == sampler ? taps + 1 : 1;
        sampler = code->nodes[i].data;
        most = WER_MAX(most, taps);
    }
    return most >= LEAST_TAPS && code->count <= MOST_NODES;
}

static bool is_same_filter(const struct filter *a, const struct filter *b)
{
    if (a->count != b->count)
        return false;
    for (int i = 0; i < a->count; i++)
        if (a->samples[i] != b->samples[i] || fabsf(a->weights[i] - b->weights[i]) > SAME_WEIGHT)
            return false;
    return true;
}

// The channels of a colour have one filter, though their weights were rounded on different ways.
static int run_filter(struct fusion *f, struct filter *filter)
{
    struct wer_code *code = f->code;
    for (int i = 0; i < f->filters.count; i++)
        if (is_same_filter(&f->filters.items[i], filter))
            return f->filters.items[i].sum;
    filter->sum = WER_ZERO;
    for (int i = 0; i < filter->count; i++) {
        const struct wer_code_node *sample = &code->nodes[filter->samples[i]];
        const int weight = wer_code_constant(code, filter->weights[i]);
        filter->sum = wer_code_apply(
            code, (struct wer_code_node){ .op = WER_OP_TAP,
                                          .in = { sample->in[0], sample->in[1], filter->sum, weight },
                                          .data = sample->data });
    }
    (void)WER_APPEND(f->arena, &f->filters, *filter);
    return filter->sum;
}

static bool is_tap_of(const struct wer_code *code, const struct wer_term *term, int channel)
{
    return term->channel == channel && is_tap(code, term->value);
}

// The channel that has enough taps in the sum; or WER_NONE.
static int find_filtered_channel(const struct wer_code *code, const struct wer_sum *sum)
{
    for (int channel = 0; channel < 4; channel++) {
        int taps = 0;
        for (int i = 0; i < sum->count; i++)
            taps += is_tap_of(code, &sum->terms[i], channel);
        if (taps >= LEAST_TAPS)
            return channel;
    }
    return WER_NONE;
}

// Takes a channel's taps out of the sum, and adds them to `total`.
static int add_taps(struct fusion *f, struct wer_sum *sum, int channel, int total)
{
    struct wer_code *code = f->code;
    struct filter filter = { 0 };
    float magnitude = 0;
    int kept = 0;
    for (int i = 0; i < sum->count; i++) {
        const struct wer_term term = sum->terms[i];
        if (!is_tap_of(code, &term, channel)) {
            sum->terms[kept++] = term;
            continue;
        }
        filter.samples[filter.count] = term.value;
        filter.weights[filter.count++] = code->nodes[term.factor].number;
        magnitude += fabsf(code->nodes[term.factor].number);
    }
    sum->count = kept;
    if (magnitude == 0)
        return total;
    for (int i = 0; i < filter.count; i++)
        filter.weights[i] /= magnitude;
    const int scale = wer_code_constant(code, magnitude * WER_TAP_SCALE);
    return wer_code_apply(code, (struct wer_code_node){ .op = channel < 2 ? WER_OP_SHORT0 : WER_OP_SHORT1,
                                                        .in = { run_filter(f, &filter), scale, total },
                                                        .index = channel % 2 });
}

static int rewrite(struct fusion *f, int value, int depth);

// WER_NONE if the value is no sum of taps.
static int rewrite_sum(struct fusion *f, int value, int depth)
{
    struct wer_code *code = f->code;
    struct wer_sum sum;
    if (!wer_expand_sum(code, value, WER_CONSTANT, &sum) || find_filtered_channel(code, &sum) == WER_NONE)
        return WER_NONE;
    int total = WER_ZERO;
    for (int channel = find_filtered_channel(code, &sum); channel != WER_NONE;
         channel = find_filtered_channel(code, &sum))
        total = add_taps(f, &sum, channel, total);
    for (int i = 0; i < sum.count; i++) {
        const struct wer_term term = sum.terms[i];
        const int part = rewrite(f, term.value, depth + 1);
        if (term.channel == WER_NONE)
            total = DO(ADD, DO(MULTIPLY, part, term.factor), total);
        else
            total = wer_code_apply(code, (struct wer_code_node){ .op = WER_OP_BYTE0 + term.channel,
                                                                 .in = { part, term.factor, total } });
    }
    return total;
}

static int rewrite(struct fusion *f, int value, int depth)
{
    struct wer_code_node node = f->code->nodes[value];
    if (node.rate != WER_BY_PIXEL || node.op >= WER_OP_CONSTANT || depth > MOST_DEPTH)
        return value;
    if (f->rewritten[value])
        return f->rewritten[value] - 1;
    int result = rewrite_sum(f, value, depth);
    if (result == WER_NONE) {
        for (int i = 0; i < WER_OPERANDS; i++)
            node.in[i] = rewrite(f, node.in[i], depth + 1);
        result = wer_code_apply(f->code, node);
    }
    f->rewritten[value] = result + 1;
    return result;
}

void wer_fuse_taps(struct wer_code *code, struct wer_arena *arena, int *values, int count)
{
    if (code->refused || !is_worth_trying(code))
        return;
    struct fusion f = { .code = code, .arena = arena, .rewritten = WER_NEW(arena, int, code->count) };
    for (int i = 0; f.rewritten && i < count; i++)
        values[i] = rewrite(&f, values[i], 0);
}

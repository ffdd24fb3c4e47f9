#include "raster/cpu/lone_channels.h"

#include "raster/cpu/repack.h"

enum { EVERY_CHANNEL = 15 };

// The channels of an operand that a node reads, as bits.
static unsigned channels_read(const struct wer_code_node *node, int operand)
{
    const bool unpacks = node->op >= WER_OP_BYTE0 && node->op <= WER_OP_BYTE3 && operand == 0;
    return unpacks ? 1u << (node->op - WER_OP_BYTE0) : EVERY_CHANNEL;
}

// For each value. Whatever a loop carries round counts as read.
static void find_channels_read(const struct wer_code *code, const int *results, int count, uint8_t *channels)
{
    for (int i = 0; i < count; i++)
        channels[results[i]] = EVERY_CHANNEL;
    for (int i = 0; i < code->count; i++)
        for (int n = 0; code->nodes[i].op == WER_OP_VARIABLE && n < WER_OPERANDS; n++)
            channels[code->nodes[i].in[n]] = EVERY_CHANNEL;
    for (int i = code->count - 1; i >= 0; i--) {
        const struct wer_code_node *node = &code->nodes[i];
        for (int n = 0; channels[i] && node->op < WER_OP_CONSTANT && n < WER_OPERANDS; n++)
            channels[node->in[n]] |= channels_read(node, n);
    }
}

static void read_from_quads(struct wer_samplers *samplers, struct wer_code_node *sample, int channel)
{
    const struct wer_target *texture = wer_target_of_sampler(samplers, sample->data);
    if (!wer_is_worth_repacking(texture))
        return;
    struct wer_sampler *sampler = WER_NEW(samplers->arena, struct wer_sampler, 1);
    if (!sampler)
        return;
    *sampler = *(const struct wer_sampler *)sample->data;
    if (!wer_use_quads(texture, channel, sampler)) {
        samplers->arena->failed = true;
        return;
    }
    sample->op = WER_OP_SAMPLE_QUADS;
    sample->data = sampler;
}

void wer_sample_lone_channels(struct wer_samplers *samplers, const int *results, int count)
{
    struct wer_code *code = samplers->code;
    uint8_t *channels = WER_NEW(samplers->arena, uint8_t, code->count);
    if (!channels || code->refused)
        return;
    find_channels_read(code, results, count, channels);
    for (int i = 0; i < code->count; i++) {
        struct wer_code_node *node = &code->nodes[i];
        if (node->op == WER_OP_SAMPLE && node->rate == WER_BY_PIXEL && __builtin_popcount(channels[i]) == 1)
            read_from_quads(samplers, node, __builtin_ctz(channels[i]));
    }
}

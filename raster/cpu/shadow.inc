// Reading shadow maps, whose texels are depths. Each of four is compared, and the truths are filtered.

INLINE floats compare_row(const struct wer_sampler *sampler, const uint32_t *offsets, floats depth,
                          floats across)
{
    const struct layout layout = { .bytes = sizeof(float) };
    struct pair stored = gather_from(layout, sampler->levels[0].pixels, offsets);
    floats left = choose_floats(depth <= (floats)stored.left, all(1), all(0));
    floats right = choose_floats(depth <= (floats)stored.right, all(1), all(0));
    return multiply_add(right - left, across, left);
}

INLINE floats fraction_of(const int32_t *positions)
{
    return to_floats(load_ints(positions) & 255) * (1.0f / 256);
}

KERNEL void run_COMPARE(const struct wer_instruction *it, const wer_banks banks, int rows)
{
    const struct wer_sampler *sampler = it->data;
    float *out = wer_register_in(banks, it->out);
    struct addresses in;
    find_addresses(it, banks, rows, (struct level_choice){ 0 }, &in);
    for (int at = 0; at < rows * WER_RUN; at += LANES) {
        floats depth = load(operand_row(it, banks, 2, at / WER_RUN) + at % WER_RUN);
        floats across = fraction_of(in.x + at);
        floats upper = compare_row(sampler, in.upper + at, depth, across);
        floats lower = compare_row(sampler, in.lower + at, depth, across);
        store_ints(out + at, (ints)multiply_add(lower - upper, fraction_of(in.y + at), upper));
    }
}

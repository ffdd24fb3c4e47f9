// One tap of a convolution: a sample on a grid, filtered and added to sums of 16 bits.
//
// Texels are mixed across in 128ths. The weights are negative, because a signed byte holds -128 but not 128.

// For weigh_bytes(), from a position.
INLINE ints weights_across(ints fixed)
{
    ints right = ((fixed & 255) + 1) >> 1;
    return in_both_halves(((right - 128) & 255) | (-right & 255) << 8);
}

INLINE struct opened weigh_pair(struct pair pair, ints weights)
{
    shorts left = (shorts)pair.left, right = (shorts)pair.right;
    return (struct opened){ .even = weigh_bytes((ints)((left & 255) | right << 8), weights),
                            .odd = weigh_bytes((ints)(left >> 8 | (right & 0xff00)), weights) };
}

// For each of a batch's rows, the shares of the tap's weight that its two rows of texels have.
struct row_shares {
    int32_t upper[WER_MAX(WER_ROWS, LANES)], lower[WER_MAX(WER_ROWS, LANES)];
};

INLINE void share_weight(const position *y, float weight, struct row_shares *out)
{
    const ints whole = nearest_ints(clamped(all(weight), all(-1), all(1)) * INT16_MAX);
    for (int row = 0; row < WER_ROWS; row += LANES) {
        ints lower = (whole * (load_ints(y + row) & 255) + 128) >> 8;
        store_ints(out->upper + row, in_both_halves((whole - lower) & 0xffff));
        store_ints(out->lower + row, in_both_halves(lower & 0xffff));
    }
}

// What is the same for all of a batch's columns.
struct tap {
    struct wer_level level;
    struct rows rows;
    struct row_shares shares;
    int before_step; // from one row to the next, of the sums that it adds to
};

INLINE void add_tap_rows(enum fetching fetching, struct layout layout, bool consecutive,
                         const struct tap *tap, const struct columns *c, ints across, const float *before,
                         float *out)
{
    const struct wer_level level = tap->level;
    const int count = tap->rows.count, before_step = tap->before_step;
    const int before_odd = before_step ? WER_REGISTER : 0;
    struct opened upper, lower = { 0 };
    if (consecutive)
        lower = weigh_pair(row_pair(fetching, layout, &level, c, tap->rows.upper[0]), across);
    for (int row = 0; row < count; row++, before += before_step, out += WER_RUN) {
        upper = consecutive ? lower
                            : weigh_pair(row_pair(fetching, layout, &level, c, tap->rows.upper[row]), across);
        lower = weigh_pair(row_pair(fetching, layout, &level, c, tap->rows.lower[row]), across);
        shorts above = (shorts)each(tap->shares.upper[row]), below = (shorts)each(tap->shares.lower[row]);
        shorts even = multiply_shorts(upper.even, above) + multiply_shorts(lower.even, below);
        shorts odd = multiply_shorts(upper.odd, above) + multiply_shorts(lower.odd, below);
        even += (shorts)load_ints(before);
        odd += (shorts)load_ints(before + before_odd);
        store_ints(out, (ints)even);
        store_ints(out + WER_REGISTER, (ints)odd);
    }
}

INLINE void add_tap(struct layout layout, const struct wer_instruction *it, const wer_banks banks, int count)
{
    const struct wer_sampler *sampler = it->data;
    const position *x = (const position *)wer_register_in(banks, it->in[0]);
    const position *y = (const position *)wer_register_in(banks, it->in[1]);
    const float *before = wer_register_in(banks, it->in[2]);
    float *out = wer_register_in(banks, it->out);
    struct tap tap; // too large to clear
    tap.level = sampler->levels[0];
    tap.before_step = row_step(it, 2);
    find_rows(layout, y, count, tap.level.size[1], &tap.rows);
    share_weight(y, *wer_register_in(banks, it->in[3]), &tap.shares);
    for (int i = 0; i < WER_RUN; i += LANES) {
        const struct columns c = find_columns(x + i, tap.level.size[0]);
        const ints across = weights_across(load_ints(x + i));
        if (tap.rows.consecutive)
            FOR_FETCHING(c, add_tap_rows, layout, true, &tap, &c, across, before + i, out + i);
        else
            FOR_FETCHING(c, add_tap_rows, layout, false, &tap, &c, across, before + i, out + i);
    }
}

KERNEL void run_TAP(const struct wer_instruction *instruction, const wer_banks banks, int rows)
{
    const struct wer_sampler *sampler = instruction->data;
    if (sampler->texel_bytes == 4)
        add_tap((struct layout){ .bytes = 4 }, instruction, banks, rows);
    else
        add_tap((struct layout){ .bytes = sampler->texel_bytes }, instruction, banks, rows);
}

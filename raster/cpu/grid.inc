// Reading pictures where one coordinate changes only by column, and the other by row.
//
// Neighbouring columns mostly read neighbouring texels, which can then be loaded as a short stretch of a row
// and shuffled into place. That is several times cheaper than gathering them.

enum { WINDOW = 2 * LANES, WINDOW_MARGIN = 2 };

struct columns {
    ints texels, in_window;
    int first; // of the window
    bool fit;  // in it
    bool wrap; // some texel's neighbour is at the other end of the row
};

INLINE struct columns find_columns(const struct wer_sampler *sampler, ints fixed, int width)
{
    struct columns c = { .texels = fixed >> 8 };
    c.first = WER_MAX(WER_MIN(c.texels[0], c.texels[LANES - 1]) - WINDOW_MARGIN, 0);
    c.in_window = c.texels - c.first;
    c.wrap = sampler->repeat && lanes_set(fixed > (width - 1) * 256);
    c.fit = !c.wrap && !lanes_set((c.in_window | (c.in_window + 1)) & -WINDOW);
    return c;
}

INLINE ints load_texels(struct layout layout, const uint8_t *at)
{
    return layout.bytes == 4 ? load_ints(at) : load_widened(at, layout.bytes);
}

INLINE struct pair shuffle_pair(struct layout layout, const struct wer_level *level, const struct columns *c,
                                int row)
{
    const uint8_t *at = level->pixels + (size_t)row * level->stride + c->first * layout.bytes;
    // Too many rows are read at once for the processor to follow.
    __builtin_prefetch(at + 2 * WER_RUN * layout.bytes);
    ints low = load_texels(layout, at), high = load_texels(layout, at + LANES * layout.bytes);
    return (struct pair){ pick(low, high, c->in_window), pick(low, high, c->in_window + 1) };
}

INLINE struct pair row_pair(struct layout layout, const struct wer_level *level, const struct columns *c,
                            int row)
{
    if (c->fit)
        return shuffle_pair(layout, level, c, row);
    const uint8_t *pixels = level->pixels + (size_t)row * level->stride;
    struct pair pair = gather(layout, pixels, (bits)(c->texels * layout.bytes));
    if (c->wrap)
        pair.right =
            gather(layout, pixels, (bits)(following(c->texels, each(level->size[0])) * layout.bytes)).left;
    return pair;
}

// Each column's texels and weights serve every row, and a row of texels mostly serves two of pixels.
INLINE void sample_grid(struct layout layout, const struct wer_sampler *sampler, const struct wer_level level,
                        const float *u, const float *v, int rows, float *out)
{
    int32_t ys[LANES], downs[LANES];
    ints y = locate(sampler, load(v), each(level.size[1]));
    store_ints(ys, y >> 8);
    store_ints(downs, weight_of(layout, y));
    bool on_rows = !(lanes_set(y & 255) & ((1u << rows) - 1));
    for (int x = 0; x < WER_RUN; x += LANES) {
        ints fixed = locate(sampler, load(u + x), each(level.size[0])), across = weight_of(layout, fixed);
        struct columns c = find_columns(sampler, fixed, level.size[0]);
        if (on_rows && !lanes_set(across)) {
            for (int row = 0; row < rows; row++)
                store_ints(out + row * WER_RUN + x, row_pair(layout, &level, &c, ys[row]).left);
            continue;
        }
        struct opened upper = { 0 }, lower = { 0 };
        for (int row = 0, upper_row = -1, lower_row = -1; row < rows; row++) {
            int top = ys[row], bottom = top + 1 < level.size[1] ? top + 1 : 0;
            if (top != upper_row)
                upper =
                    top == lower_row ? lower : mix_pair(layout, row_pair(layout, &level, &c, top), across);
            upper_row = top;
            if (downs[row] && bottom != lower_row) {
                lower = mix_pair(layout, row_pair(layout, &level, &c, bottom), across);
                lower_row = bottom;
            }
            store_ints(out + row * WER_RUN + x,
                       close_texel(layout, on_rows ? upper : mix(layout, upper, lower, each(downs[row]))));
        }
    }
}

KERNEL void sample_grid_level(const struct wer_instruction *it, const wer_banks banks, int level, int rows,
                              float *out)
{
    const struct wer_sampler *sampler = it->data;
    FOR_LAYOUT(sampler, sample_grid, sampler, sampler->levels[level], wer_register_in(banks, it->in[0]),
               wer_register_in(banks, it->in[1]), rows, out);
}

KERNEL void run_SAMPLE_ROWS(const struct wer_instruction *instruction, const wer_banks banks, int rows)
{
    _Static_assert(WER_ROWS <= LANES, "a batch's rows are located as one vector");
    const struct wer_sampler *sampler = instruction->data;
    const struct layout layout = { .halves = sampler->halves };
    ints detail = locate_level(sampler, load(wer_register_in(banks, instruction->in[2])));
    float *out = wer_register_in(banks, instruction->out), coarser[WER_BATCH];
    sample_grid_level(instruction, banks, detail[0] >> 8, rows, out);
    if (detail[0] % 256 == 0)
        return;
    sample_grid_level(instruction, banks, (detail[0] >> 8) + 1, rows, coarser);
    for (int x = 0; x < rows * WER_RUN; x += LANES) {
        struct pair levels = { load_ints(out + x), load_ints(coarser + x) };
        store_ints(out + x,
                   close_texel(layout, mix_pair(layout, levels, weight_of(layout, each(detail[0])))));
    }
}

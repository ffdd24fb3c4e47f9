// Reading pictures at any coordinates.

// The level that each lane reads.
struct lane_levels {
    ints width, height;
    ints start; // in bytes, from the top level's
};

INLINE struct lane_levels top_level(const struct wer_sampler *sampler)
{
    const int *size = sampler->levels[0].size;
    return (struct lane_levels){ .width = each(size[0]), .height = each(size[1]) };
}

INLINE struct lane_levels levels_at(const struct wer_sampler *sampler, ints level)
{
    struct lane_levels found = top_level(sampler);
    const uint32_t *offsets = sampler->level_offsets;
#if LANES >= 8
    _Static_assert(WER_LEVELS <= 2 * LANES, "two vectors hold every level's offset");
    found.width = larger_ints(found.width >> level, each(1));
    found.height = larger_ints(found.height >> level, each(1));
    found.start = pick(load_ints(offsets), load_ints(offsets + WER_LEVELS - LANES), level);
#else
    // SSE2 cannot shift each lane by its own count, but it can multiply by a power of two.
    floats scale = (floats)((127 - level) << 23);
    found.width = truncated_ints(larger(to_floats(found.width) * scale, all(1)));
    found.height = truncated_ints(larger(to_floats(found.height) * scale, all(1)));
    found.start = (ints)(bits){ offsets[level[0]], offsets[level[1]], offsets[level[2]], offsets[level[3]] };
#endif
    return found;
}

// Where a batch's pixels read. Finding all that before reading any keeps the processor from waiting on each
// vector in turn.
struct addresses {
    uint32_t upper[WER_BATCH], lower[WER_BATCH]; // of the left texels, in bytes from the top level's first
    int32_t x[WER_BATCH], y[WER_BATCH];          // positions
    bool wraps;                                  // some texel's neighbour is at the other end of its row
    int32_t back[WER_BATCH];                     // how far, in bytes; only for a picture that repeats
} __attribute__((aligned(sizeof(ints))));

// The level that a pixel reads is (detail + rounding) / 256.
struct level_choice {
    const int32_t *details; // for each pixel; NULL if they are all 0
    int rounding;
};

INLINE void address_pixels(enum addressing addressing, bool quads, const struct wer_instruction *it,
                           const wer_banks banks, int rows, struct level_choice choice,
                           struct addresses *restrict out)
{
    const struct wer_sampler *sampler = it->data;
    const int bytes = sampler->texel_bytes;
    const int shift = __builtin_ctz(bytes);
    const int row_shift = sampler->halves ? 3 : shift;
    struct lane_levels level = levels_at(sampler, each(choice.rounding >> 8));
    ints wraps = { 0 };
    for (int row = 0; row < rows; row++) {
        const float *u = operand_row(it, banks, 0, row);
        const float *v = operand_row(it, banks, 1, row);
        for (int column = 0; column < WER_RUN; column += LANES) {
            const int at = row * WER_RUN + column;
            if (choice.details)
                level = levels_at(sampler, (load_ints(choice.details + at) + choice.rounding) >> 8);
            const ints x = locate(addressing, sampler, load(u + column), level.width);
            const ints y = locate(addressing, sampler, load(v + column), level.height);
            store_ints(out->x + at, x);
            store_ints(out->y + at, y);
            if (quads) {
                const bits index = (bits)((y >> 8) + 1) * (bits)(level.width + 1) + (bits)(x >> 8) + 1;
                store_ints(out->upper + at, (ints)((bits)level.start + index * 4));
                continue;
            }
            const bits top = (bits)level.start + ((bits)(x >> 8) << shift);
            const bits stride = (bits)level.width << row_shift;
            const bits upper = top + (bits)(y >> 8) * stride;
            store_ints(out->upper + at, (ints)upper);
            // As for following().
            store_ints(out->lower + at,
                       choose((y >> 8) + 1 < level.height, (ints)(upper + stride), (ints)top));
            if (addressing == REPEATING) {
                const ints back = (x > (level.width - 1) << 8) & -(level.width << shift);
                store_ints(out->back + at, back);
                wraps |= back;
            }
        }
    }
    out->wraps = lanes_set(wraps);
}

KERNEL __attribute__((noinline)) void find_addresses(const struct wer_instruction *it, const wer_banks banks,
                                                     int rows, struct level_choice choice,
                                                     struct addresses *out)
{
    const struct wer_sampler *sampler = it->data;
    const struct level_choice one_level = { .rounding = choice.rounding };
    if (sampler->quads && !choice.details)
        FOR_ADDRESSING(sampler, address_pixels, true, it, banks, rows, one_level, out);
    else if (!choice.details)
        FOR_ADDRESSING(sampler, address_pixels, false, it, banks, rows, one_level, out);
    else if (sampler->quads)
        FOR_ADDRESSING(sampler, address_pixels, true, it, banks, rows, choice, out);
    else
        FOR_ADDRESSING(sampler, address_pixels, false, it, banks, rows, choice, out);
}

// `row` is the upper or the lower of the addresses.
INLINE struct opened read_row(struct layout layout, bool wraps, const uint8_t *pixels,
                              const struct addresses *in, const uint32_t *row, int at, ints across)
{
    struct pair pair = gather_from(layout, pixels, row + at);
    if (wraps && lanes_set(load_ints(in->back + at))) {
        bits next = (bits)load_ints(row + at) + (bits)(load_ints(in->back + at) + layout.bytes);
        pair.right = gather(layout, pixels, next).left;
    }
    return mix_pair(layout, pair, across);
}

// The next block of a picture is likely to read as far on from this one as its right is from its left.
// Between them, a block's rows ask for each of its columns' texels, which suits a turned picture too.
INLINE void prefetch_next_block(const uint8_t *pixels, const struct addresses *in, int at)
{
    const uint32_t *row = in->lower + at / WER_RUN * WER_RUN;
    const uintptr_t next = (uintptr_t)pixels + (int32_t)(row[WER_RUN - 1] - row[0]);
    for (int lane = at / WER_RUN % WER_MIN(LANES, WER_ROWS); lane < LANES; lane += WER_ROWS)
        __builtin_prefetch((const void *)(next + in->lower[at + lane])); // NOLINT(performance-no-int-to-ptr)
}

INLINE struct opened read_texels(struct layout layout, bool wraps, const uint8_t *pixels,
                                 const struct addresses *in, int at)
{
    const ints across = weight_of(layout, load_ints(in->x + at));
    const ints down = weight_of(layout, load_ints(in->y + at));
    const struct opened upper = read_row(layout, wraps, pixels, in, in->upper, at, across);
    if (!lanes_set(down))
        return upper;
    return mix(layout, upper, read_row(layout, wraps, pixels, in, in->lower, at, across), down);
}

// The channel is in the low byte.
INLINE ints read_quads(const uint8_t *quads, const struct addresses *in, int at)
{
    const struct layout layout = { .bytes = 1 };
    const struct opened quad = open_bytes(load_words(quads, in->upper + at));
    const shorts rows = mix_shorts(quad.even, quad.odd, (shorts)weight_of(layout, load_ints(in->x + at)));
    return (ints)mix_shorts(rows, (shorts)((bits)rows >> 16),
                            (shorts)weight_of(layout, load_ints(in->y + at)));
}

// What a batch reads: one level, or two.
struct reading {
    struct addresses finer, coarser;
    int32_t details[WER_BATCH];
    bool between_levels;
};

INLINE void plan_reading(const struct wer_instruction *it, const wer_banks banks, int rows,
                         struct reading *out)
{
    const struct wer_sampler *sampler = it->data;
    out->between_levels = false;
    if (sampler->level_count == 1) {
        find_addresses(it, banks, rows, (struct level_choice){ 0 }, &out->finer);
        return;
    }
    const int first = locate_level(sampler, load(operand_row(it, banks, 2, 0)))[0];
    ints fractions = { 0 }, differences = { 0 };
    for (int row = 0; row < rows; row++) {
        const float *detail = operand_row(it, banks, 2, row);
        for (int x = 0; x < WER_RUN; x += LANES) {
            const ints fixed = locate_level(sampler, load(detail + x));
            store_ints(out->details + row * WER_RUN + x, fixed);
            fractions |= fixed;
            differences |= fixed ^ first;
        }
    }
    out->between_levels = lanes_set(fractions & 255);

    // Mostly they all lie between the same two levels, whose sizes need then be found only once.
    struct level_choice finer = { .rounding = first & ~255 };
    struct level_choice coarser = { .rounding = finer.rounding + 256 };
    if (lanes_set(differences >> 8)) {
        finer = (struct level_choice){ .details = out->details };
        coarser = (struct level_choice){ .details = out->details, .rounding = 255 };
    }
    find_addresses(it, banks, rows, finer, &out->finer);
    if (out->between_levels)
        find_addresses(it, banks, rows, coarser, &out->coarser);
}

INLINE void read_one_level(struct layout layout, bool wraps, bool prefetches, const uint8_t *pixels,
                           const struct addresses *in, int count, float *out)
{
    for (int at = 0; at < count; at += LANES) {
        if (prefetches)
            prefetch_next_block(pixels, in, at);
        store_ints(out + at, close_texel(layout, read_texels(layout, wraps, pixels, in, at)));
    }
}

INLINE void read_two_levels(struct layout layout, const uint8_t *pixels, const struct reading *in, int count,
                            float *out)
{
    for (int at = 0; at < count; at += LANES) {
        struct opened texel = read_texels(layout, in->finer.wraps, pixels, &in->finer, at);
        const ints weight = weight_of(layout, load_ints(in->details + at));
        if (lanes_set(weight))
            texel =
                mix(layout, texel, read_texels(layout, in->coarser.wraps, pixels, &in->coarser, at), weight);
        store_ints(out + at, close_texel(layout, texel));
    }
}

INLINE void read_batch(struct layout layout, const struct wer_level *top, const struct reading *in, int count,
                       float *out)
{
    const bool is_large = (size_t)top->stride * top->size[1] > CACHED_BYTES;
    if (in->between_levels)
        read_two_levels(layout, top->pixels, in, count, out);
    else if (in->finer.wraps)
        read_one_level(layout, true, is_large, top->pixels, &in->finer, count, out);
    else if (is_large)
        read_one_level(layout, false, true, top->pixels, &in->finer, count, out);
    else
        read_one_level(layout, false, false, top->pixels, &in->finer, count, out);
}

KERNEL void run_SAMPLE(const struct wer_instruction *it, const wer_banks banks, int rows)
{
    const struct wer_sampler *sampler = it->data;
    struct reading reading;
    plan_reading(it, banks, rows, &reading);
    FOR_LAYOUT(sampler, read_batch, sampler->levels, &reading, rows * WER_RUN,
               wer_register_in(banks, it->out));
}

KERNEL void run_SAMPLE_QUADS(const struct wer_instruction *it, const wer_banks banks, int rows)
{
    const struct wer_sampler *sampler = it->data;
    const uint8_t *quads = sampler->quads;
    const int shift = 8 * sampler->channel;
    float *out = wer_register_in(banks, it->out);
    struct reading reading;
    plan_reading(it, banks, rows, &reading);
    for (int at = 0; at < rows * WER_RUN; at += LANES) {
        ints value = read_quads(quads, &reading.finer, at);
        if (reading.between_levels) {
            const ints weight = weight_of((struct layout){ .bytes = 1 }, load_ints(reading.details + at));
            value = (ints)mix_shorts((shorts)value, (shorts)read_quads(quads, &reading.coarser, at),
                                     (shorts)weight);
        }
        store_ints(out + at, (ints)((bits)(value & 255) << shift));
    }
}

INLINE void mix_levels(struct layout layout, const struct wer_instruction *it, const wer_banks banks,
                       int rows)
{
    const ints weight = weight_of(layout, locate_level(it->data, load(wer_register_in(banks, it->in[2]))));
    float *out = wer_register_in(banks, it->out);
    for (int row = 0; row < rows; row++) {
        const float *finer = operand_row(it, banks, 0, row);
        const float *coarser = operand_row(it, banks, 1, row);
        for (int x = 0; x < WER_RUN; x += LANES) {
            const struct pair levels = { .left = load_ints(finer + x), .right = load_ints(coarser + x) };
            store_ints(out + row * WER_RUN + x, close_texel(layout, mix_pair(layout, levels, weight)));
        }
    }
}

KERNEL void run_MIX_LEVELS(const struct wer_instruction *it, const wer_banks banks, int rows)
{
    const struct wer_sampler *sampler = it->data;
    FOR_LAYOUT(sampler, mix_levels, it, banks, rows);
}

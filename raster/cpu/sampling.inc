// Reading pictures. Neighbouring pixels mostly read neighbouring texels, which can then be loaded as a short
// stretch of a row and shuffled into place. That is several times cheaper than fetching each.

enum { WINDOW = 2 * LANES, WINDOW_MARGIN = 2 };

#define TIE \
    (1.0f / 4096) // of a texel: a sample on the line between two takes the second, however it was rounded

// What a kernel is specialised for.
struct layout {
    int bytes;
    bool halves;
};

#define FOR_LAYOUT(sampler, function, ...)                                 \
    ((sampler)->halves ? function((struct layout){ 4, true }, __VA_ARGS__) \
     : (sampler)->texel_bytes == 4                                         \
         ? function((struct layout){ 4, false }, __VA_ARGS__)              \
         : function((struct layout){ (sampler)->texel_bytes, false }, __VA_ARGS__))

// In 256ths of a texel from the first one's centre, and always inside the picture.
INLINE ints locate(const struct wer_sampler *sampler, floats coordinate, ints side)
{
    if (sampler->repeat)
        coordinate -= rounded(coordinate, true);
    floats end = to_floats(side << 8),
           at = sampler->nearest ? rounded(fused(coordinate, to_floats(side), all(TIE)), true) * 256
                                 : fused(coordinate, end, all(-128));
    if (!sampler->repeat || sampler->nearest)
        return nearest_ints(clamped(at, all(0), end - 256));
    ints fixed = nearest_ints(clamped(at, all(-128), end - 128));
    return fixed + (fixed >> 31 & side << 8);
}

// Past the last texel comes the first. Where a picture does not repeat, that one has no weight.
INLINE ints following(ints texel, ints side)
{
    return (texel + 1) & (texel + 1 < side);
}

INLINE ints weight_of(struct layout layout, ints fixed)
{
    return layout.halves ? (ints)(to_floats(fixed & 255) * (1.0f / 256)) : in_both_halves((fixed & 255) << 7);
}

INLINE struct opened open_texel(struct layout layout, ints texel)
{
    return layout.halves ? (struct opened){ (shorts)half_of(texel, 0), (shorts)half_of(texel, 1) }
                         : open_bytes(texel);
}

INLINE ints close_texel(struct layout layout, struct opened texel)
{
    return layout.halves ? pack_halves((floats)texel.even, (floats)texel.odd, true) : close_bytes(texel);
}

// What has no weight has no say, even if it is not a number.
INLINE shorts mix_floats(shorts a, shorts b, ints weight)
{
    return (shorts)choose_floats(weight == 0, (floats)a,
                                 fused((floats)b - (floats)a, (floats)weight, (floats)a));
}

INLINE struct opened mix(struct layout layout, struct opened a, struct opened b, ints weight)
{
    return layout.halves
               ? (struct opened){ mix_floats(a.even, b.even, weight), mix_floats(a.odd, b.odd, weight) }
               : mix_bytes(a, b, weight);
}

// A texel and the one to its right. Bytes that the format lacks hold anything.
struct pair {
    ints left, right;
};

INLINE struct opened mix_pair(struct layout layout, struct pair pair, ints weight)
{
    return mix(layout, open_texel(layout, pair.left), open_texel(layout, pair.right), weight);
}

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
    __builtin_prefetch(at + 2 * WER_RUN *
                                layout.bytes); // too many rows are read at once for the processor to follow
    ints low = load_texels(layout, at), high = load_texels(layout, at + LANES * layout.bytes);
    return (struct pair){ pick(low, high, c->in_window), pick(low, high, c->in_window + 1) };
}

INLINE struct pair gather_from(struct layout layout, const uint8_t *pixels, const uint32_t *offsets)
{
    floats first = (floats)load_pairs(pixels, offsets), second = (floats)load_pairs(pixels, offsets + 2);
    ints left = (ints)NATIVE(shuffle_ps)(first, second, 0x88);
    return (struct pair){ left, layout.bytes == 4 ? (ints)NATIVE(shuffle_ps)(first, second, 0xdd)
                                                  : left >> 8 * layout.bytes };
}

INLINE struct pair gather(struct layout layout, const uint8_t *pixels, bits offsets)
{
    uint32_t stored[LANES];
    store_ints(stored, (ints)offsets);
    __asm__("" : "+m"(stored)); // loading them back is cheaper than taking the vector apart
    return gather_from(layout, pixels, stored);
}

INLINE struct pair gather_pair(struct layout layout, const struct wer_level *level, const struct columns *c,
                               ints rows)
{
    bits start = (bits)rows * (uint32_t)level->stride;
    struct pair pair = gather(layout, level->pixels, start + (bits)(c->texels * layout.bytes));
    if (c->wrap)
        pair.right = gather(layout, level->pixels,
                            start + (bits)(following(c->texels, each(level->size[0])) * layout.bytes))
                         .left;
    return pair;
}

INLINE struct pair choose_pair(ints mask, struct pair yes, struct pair no)
{
    return (struct pair){ choose(mask, yes.left, no.left), choose(mask, yes.right, no.right) };
}

INLINE struct opened sample_level(struct layout layout, const struct wer_sampler *sampler,
                                  const struct wer_level *level, floats u, floats v)
{
    int height = level->size[1];
    ints x = locate(sampler, u, each(level->size[0])), y = locate(sampler, v, each(height)), rows = y >> 8;
    struct columns c = find_columns(sampler, x, level->size[0]);
    int top = WER_MIN(rows[0], rows[LANES - 1]);
    struct pair upper, lower;
    if (c.fit && top + 2 < height && !lanes_set((rows - top) & ~1)) {
        struct pair middle = shuffle_pair(layout, level, &c, top + 1);
        upper = choose_pair(rows == top, shuffle_pair(layout, level, &c, top), middle);
        lower = choose_pair(rows == top, middle, shuffle_pair(layout, level, &c, top + 2));
    } else {
        upper = gather_pair(layout, level, &c, rows);
        lower = sampler->nearest ? upper : gather_pair(layout, level, &c, following(rows, each(height)));
    }
    ints across = weight_of(layout, x);
    return mix(layout, mix_pair(layout, upper, across), mix_pair(layout, lower, across),
               weight_of(layout, y));
}

// In 256ths of a level.
INLINE ints locate_level(const struct wer_sampler *sampler, floats detail)
{
    detail = clamped(detail, all(0), all((float)sampler->level_count - 1));
    return __builtin_convertvector((sampler->nearest ? rounded(detail, false) : detail) * 256, ints);
}

// Where a row of pixels reads, each at its own level. Finding all that before reading any keeps the processor
// from waiting on each vector in turn.
struct addresses {
    uint32_t upper[WER_RUN], lower[WER_RUN];
    int32_t across[WER_RUN], down[WER_RUN], to_right[WER_RUN];
};

INLINE void find_addresses(struct layout layout, const struct wer_sampler *sampler, floats u, floats v,
                           ints level, int at, struct addresses *out)
{
    ints width = each(sampler->levels[0].size[0]) >> level,
         height = each(sampler->levels[0].size[1]) >> level;
    width -= width == 0;
    height -= height == 0;
    ints x = locate(sampler, u, width), y = locate(sampler, v, height);
    ints start = pick(load_ints(sampler->level_offsets),
                      load_ints(sampler->level_offsets + WER_LEVELS - LANES), level) +
                 (x >> 8) * layout.bytes;
    bits stride = (bits)width * (uint32_t)(layout.halves ? 8 : layout.bytes);
    store_ints(out->upper + at, (ints)((bits)start + (bits)(y >> 8) * stride));
    store_ints(out->lower + at, (ints)((bits)start + (bits)following(y >> 8, height) * stride));
    store_ints(out->across + at, weight_of(layout, x));
    store_ints(out->down + at, weight_of(layout, y));
    if (sampler->repeat)
        store_ints(out->to_right + at, (x > (width - 1) << 8) & -width * layout.bytes);
}

INLINE struct opened read_addresses(struct layout layout, const struct wer_sampler *sampler,
                                    const struct addresses *in, int at)
{
    const uint8_t *pixels = sampler->levels[0].pixels;
    struct pair upper = gather_from(layout, pixels, in->upper + at),
                lower = gather_from(layout, pixels, in->lower + at);
    if (sampler->repeat && lanes_set(load_ints(in->to_right + at))) {
        bits step = (bits)load_ints(in->to_right + at) + (uint32_t)layout.bytes;
        upper.right = gather(layout, pixels, (bits)load_ints(in->upper + at) + step).left;
        lower.right = gather(layout, pixels, (bits)load_ints(in->lower + at) + step).left;
    }
    ints across = load_ints(in->across + at);
    return mix(layout, mix_pair(layout, upper, across), mix_pair(layout, lower, across),
               load_ints(in->down + at));
}

INLINE void sample_levels(struct layout layout, const struct wer_sampler *sampler, const float *u,
                          const float *v, const float *detail, float *out)
{
    struct addresses finer, coarser;
    int32_t details[WER_RUN];
    ints between = { 0 };
    for (int x = 0; x < WER_RUN; x += LANES) {
        ints fixed = locate_level(sampler, load(detail + x));
        store_ints(details + x, fixed);
        between |= fixed & 255;
        find_addresses(layout, sampler, load(u + x), load(v + x), fixed >> 8, x, &finer);
    }
    bool blends = lanes_set(between);
    for (int x = 0; blends && x < WER_RUN; x += LANES)
        find_addresses(layout, sampler, load(u + x), load(v + x), (load_ints(details + x) + 255) >> 8, x,
                       &coarser);
    __asm__("" : "+m"(finer), "+m"(coarser));
    for (int x = 0; x < WER_RUN; x += LANES) {
        struct opened texel = read_addresses(layout, sampler, &finer, x);
        if (blends)
            texel = mix(layout, texel, read_addresses(layout, sampler, &coarser, x),
                        weight_of(layout, load_ints(details + x)));
        store_ints(out + x, close_texel(layout, texel));
    }
}

INLINE void sample_anywhere(struct layout layout, const struct wer_instruction *it, const wer_banks banks,
                            int rows)
{
    const struct wer_sampler *sampler = it->data,
                             top = { .nearest = sampler->nearest, .repeat = sampler->repeat };
    const struct wer_level level = sampler->levels[0];
    for (int row = 0; row < rows; row++) {
        const float *u = wer_register_in(banks, it->in[0]) + row * row_step(it, 0),
                    *v = wer_register_in(banks, it->in[1]) + row * row_step(it, 1),
                    *detail = wer_register_in(banks, it->in[2]) + row * row_step(it, 2);
        float *out = wer_register_in(banks, it->out) + row * WER_RUN;
        if (sampler->level_count > 1 || sampler->scattered)
            sample_levels(layout, sampler, u, v, detail, out);
        else
            for (int x = 0; x < WER_RUN; x += LANES)
                store_ints(out + x,
                           close_texel(layout, sample_level(layout, &top, &level, load(u + x), load(v + x))));
    }
}

KERNEL void run_SAMPLE(const struct wer_instruction *instruction, const wer_banks banks, int rows)
{
    FOR_LAYOUT((const struct wer_sampler *)instruction->data, sample_anywhere, instruction, banks, rows);
}

INLINE struct pair row_pair(struct layout layout, const struct wer_level *level, const struct columns *c,
                            int row)
{
    return c->fit ? shuffle_pair(layout, level, c, row) : gather_pair(layout, level, c, each(row));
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

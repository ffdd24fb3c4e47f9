// Reading pictures at any coordinates.

// Of a texel. A sample on the line between two takes the second, however it was rounded.
#define TIE (1.0f / 4096)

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
    int32_t across[WER_RUN], down[WER_RUN];
    int32_t back[WER_RUN]; // a row, where the next texel is at its other end
};

// `level` is NULL for the top one.
INLINE void find_addresses(struct layout layout, const struct wer_sampler *sampler, floats u, floats v,
                           const ints *level, int at, struct addresses *out)
{
    ints width = each(sampler->levels[0].size[0]), height = each(sampler->levels[0].size[1]), start = { 0 };
    if (level) {
        width = (ints)NATIVE(max_epi32)((native)(width >> *level), (native)each(1));
        height = (ints)NATIVE(max_epi32)((native)(height >> *level), (native)each(1));
        start = pick(load_ints(sampler->level_offsets),
                     load_ints(sampler->level_offsets + WER_LEVELS - LANES), *level);
    }
    ints x = locate(sampler, u, width), y = locate(sampler, v, height);
    start += (x >> 8) * layout.bytes;
    bits stride = (bits)width * (uint32_t)(layout.halves ? 8 : layout.bytes);
    store_ints(out->upper + at, (ints)((bits)start + (bits)(y >> 8) * stride));
    store_ints(out->lower + at, (ints)((bits)start + (bits)following(y >> 8, height) * stride));
    store_ints(out->across + at, weight_of(layout, x));
    store_ints(out->down + at, weight_of(layout, y));
    if (sampler->repeat)
        store_ints(out->back + at, (x > (width - 1) << 8) & -width * layout.bytes);
}

INLINE struct opened read_row(struct layout layout, const struct wer_sampler *sampler,
                              const struct addresses *in, const uint32_t *row, int at)
{
    const uint8_t *pixels = sampler->levels[0].pixels;
    struct pair pair = gather_from(layout, pixels, row + at);
    if (sampler->repeat && lanes_set(load_ints(in->back + at)))
        pair.right = gather(layout, pixels,
                            (bits)load_ints(row + at) + (bits)(load_ints(in->back + at) + layout.bytes))
                         .left;
    return mix_pair(layout, pair, load_ints(in->across + at));
}

INLINE struct opened read_addresses(struct layout layout, const struct wer_sampler *sampler,
                                    const struct addresses *in, int at)
{
    ints down = load_ints(in->down + at);
    struct opened upper = read_row(layout, sampler, in, in->upper, at);
    return lanes_set(down) ? mix(layout, upper, read_row(layout, sampler, in, in->lower, at), down) : upper;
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
        find_addresses(layout, sampler, load(u + x), load(v + x), (ints[]){ fixed >> 8 }, x, &finer);
    }
    bool blends = lanes_set(between);
    for (int x = 0; blends && x < WER_RUN; x += LANES)
        find_addresses(layout, sampler, load(u + x), load(v + x),
                       (ints[]){ (load_ints(details + x) + 255) >> 8 }, x, &coarser);
    __asm__("" : "+m"(finer), "+m"(coarser));
    for (int x = 0; x < WER_RUN; x += LANES) {
        struct opened texel = read_addresses(layout, sampler, &finer, x);
        if (blends)
            texel = mix(layout, texel, read_addresses(layout, sampler, &coarser, x),
                        weight_of(layout, load_ints(details + x)));
        store_ints(out + x, close_texel(layout, texel));
    }
}

INLINE void sample_top_level(struct layout layout, const struct wer_sampler *sampler, const float *u,
                             const float *v, float *out)
{
    struct addresses top;
    for (int x = 0; x < WER_RUN; x += LANES)
        find_addresses(layout, sampler, load(u + x), load(v + x), NULL, x, &top);
    __asm__("" : "+m"(top));
    for (int x = 0; x < WER_RUN; x += LANES)
        store_ints(out + x, close_texel(layout, read_addresses(layout, sampler, &top, x)));
}

INLINE void sample_anywhere(struct layout layout, const struct wer_instruction *it, const wer_banks banks,
                            int rows)
{
    const struct wer_sampler *sampler = it->data;
    for (int row = 0; row < rows; row++) {
        const float *u = wer_register_in(banks, it->in[0]) + row * row_step(it, 0),
                    *v = wer_register_in(banks, it->in[1]) + row * row_step(it, 1),
                    *detail = wer_register_in(banks, it->in[2]) + row * row_step(it, 2);
        float *out = wer_register_in(banks, it->out) + row * WER_RUN;
        if (sampler->level_count > 1)
            sample_levels(layout, sampler, u, v, detail, out);
        else
            sample_top_level(layout, sampler, u, v, out);
    }
}

KERNEL void run_SAMPLE(const struct wer_instruction *instruction, const wer_banks banks, int rows)
{
    FOR_LAYOUT((const struct wer_sampler *)instruction->data, sample_anywhere, instruction, banks, rows);
}

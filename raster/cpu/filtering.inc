// What every way of reading a picture shares: finding texels, and mixing them.
//
// Positions are in fixed point: 256ths of a texel, or of a level.

// Of a texel. A sample on the line between two takes the second, however it was rounded.
#define TIE (1.0f / 4096)

enum { CACHED_BYTES = 512 << 10 }; // a picture no larger is taken to stay in the cache

// Makes the compiler store `object` and load it back, which is cheaper than taking vectors apart.
#define THROUGH_MEMORY(object) __asm__("" : "+m"(object))

// What a kernel is specialised for.
struct layout {
    int bytes;
    bool halves;
};

// Calls an inline function with the sampler's layout as a constant, so that each common one has its own code.
#define FOR_LAYOUT(sampler, function, ...)                                             \
    do {                                                                               \
        if ((sampler)->halves)                                                         \
            function((struct layout){ .bytes = 4, .halves = true }, __VA_ARGS__);      \
        else if ((sampler)->texel_bytes == 4)                                          \
            function((struct layout){ .bytes = 4 }, __VA_ARGS__);                      \
        else                                                                           \
            function((struct layout){ .bytes = (sampler)->texel_bytes }, __VA_ARGS__); \
    } while (0)

// One row of an operand.
INLINE const float *operand_row(const struct wer_instruction *it, const wer_banks banks, int operand, int row)
{
    return wer_register_in(banks, it->in[operand]) + row * row_step(it, operand);
}

// How a coordinate becomes a position.
enum addressing { CLAMPING, REPEATING, NEAREST };

// Calls an inline function with the sampler's addressing as a constant.
#define FOR_ADDRESSING(sampler, function, ...) \
    do {                                       \
        if ((sampler)->nearest)                \
            function(NEAREST, __VA_ARGS__);    \
        else if ((sampler)->repeat)            \
            function(REPEATING, __VA_ARGS__);  \
        else                                   \
            function(CLAMPING, __VA_ARGS__);   \
    } while (0)

// From the first texel's centre, and always inside the picture.
INLINE ints locate(enum addressing addressing, const struct wer_sampler *sampler, floats coordinate,
                   ints side)
{
    floats end = to_floats(side << 8);
    if (addressing == REPEATING || (addressing == NEAREST && sampler->repeat))
        coordinate -= floored(coordinate);
    if (addressing == NEAREST) {
        floats texel = floored(multiply_add(coordinate, to_floats(side), all(TIE)));
        return nearest_ints(clamped(texel * 256, all(0), end - 256));
    }
    floats at = multiply_add(coordinate, end, all(-128));
    if (addressing == CLAMPING)
        return nearest_ints(clamped(at, all(0), end - 256));
    ints fixed = nearest_ints(clamped(at, all(-128), end - 128));
    ints before_first = fixed >> 31;
    return fixed + (before_first & side << 8);
}

INLINE ints locate_level(const struct wer_sampler *sampler, floats detail)
{
    detail = clamped(detail, all(0), all((float)sampler->level_count - 1));
    if (sampler->nearest)
        detail = rounded(detail);
    return truncated_ints(detail * 256);
}

// Past the last texel comes the first. Where a picture does not repeat, that one has no weight.
INLINE ints following(ints texel, ints side)
{
    return (texel + 1) & (texel + 1 < side);
}

// The fraction of a position, as mix() takes it.
INLINE ints weight_of(struct layout layout, ints fixed)
{
    if (layout.halves)
        return (ints)(to_floats(fixed & 255) * (1.0f / 256));
    return (ints)((shorts)low_byte_twice(fixed) << 7);
}

INLINE struct opened open_texel(struct layout layout, ints texel)
{
    if (layout.halves)
        return (struct opened){ .even = (shorts)half_of(texel, 0), .odd = (shorts)half_of(texel, 1) };
    return open_bytes(texel);
}

INLINE ints close_texel(struct layout layout, struct opened texel)
{
    if (layout.halves)
        return pack_halves((floats)texel.even, (floats)texel.odd, true);
    return close_bytes(texel);
}

INLINE shorts mix_part(struct layout layout, shorts a, shorts b, ints weight)
{
    if (!layout.halves)
        return mix_shorts(a, b, (shorts)weight);
    // What has no weight has no say, even if it is not a number.
    floats mixed = multiply_add((floats)b - (floats)a, (floats)weight, (floats)a);
    return (shorts)choose_floats(weight == 0, (floats)a, mixed);
}

INLINE struct opened mix(struct layout layout, struct opened a, struct opened b, ints weight)
{
    return (struct opened){
        .even = mix_part(layout, a.even, b.even, weight),
        .odd = mix_part(layout, a.odd, b.odd, weight),
    };
}

INLINE struct opened mix_pair(struct layout layout, struct pair pair, ints weight)
{
    return mix(layout, open_texel(layout, pair.left), open_texel(layout, pair.right), weight);
}

// A texel and the one to its right. Bytes that the format lacks hold anything.
INLINE struct pair gather_from(struct layout layout, const uint8_t *pixels, const uint32_t *offsets)
{
    struct pair pair = load_pairs(pixels, offsets);
    if (layout.bytes < 4)
        pair.right = pair.left >> 8 * layout.bytes;
    return pair;
}

INLINE struct pair gather(struct layout layout, const uint8_t *pixels, bits offsets)
{
    uint32_t stored[LANES];
    store_ints(stored, (ints)offsets);
    THROUGH_MEMORY(stored);
    return gather_from(layout, pixels, stored);
}

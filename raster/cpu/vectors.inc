// Vectors of LANES numbers: all that a kernel may use, besides C's operators.
//
// The file of an instruction set defines SET_NAME, LANES, TARGET and CAN_PICK, includes this, defines the
// functions that are only declared here, and includes kernels.inc.
//
// Each function gives the same bits in every set, with one exception: processors disagree on the sign and
// payload of a NaN. So no kernel may let the bits of a NaN decide a number.
#include <string.h>

#define KERNEL static TARGET
#define INLINE static inline TARGET __attribute__((always_inline, unused))

typedef float floats __attribute__((vector_size(4 * LANES)));
typedef int32_t ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t bits __attribute__((vector_size(4 * LANES)));
typedef uint16_t shorts __attribute__((vector_size(4 * LANES)));

struct pair {
    ints left, right;
};

// a < b ? a : b, and a > b ? a : b. So a NaN in either gives `b`, and so do zeros of two signs.
INLINE floats smaller(floats a, floats b);
INLINE floats larger(floats a, floats b);
INLINE ints larger_ints(ints a, ints b);

INLINE floats square_root(floats x);
INLINE floats floored(floats x);
INLINE floats rounded(floats x); // a tie goes to the even number

// a * b + c, rounded once. It is several times slower than multiply_add() where it must be emulated.
INLINE floats fused(floats a, floats b, floats c);

// A NaN, or a number that does not fit, gives INT32_MIN.
INLINE ints nearest_ints(floats x);
INLINE ints truncated_ints(floats x);

// A half is in the low 16 bits of a lane. from_half() ignores the others, and to_half() clears them.
INLINE floats from_half(ints half);
INLINE ints to_nearest_half(floats x);
INLINE ints to_half_towards_zero(floats x);

// For bytes `a` and `b`, rounded. `weight` is in 32,768ths, and a multiple of 128.
INLINE shorts mix_shorts(shorts a, shorts b, shorts weight);
// Each two neighbouring bytes, times the signed bytes of `weights`, and added. The sum must fit.
INLINE shorts weigh_bytes(ints bytes, ints weights);
// The same for each two signed shorts.
INLINE ints weigh_shorts(shorts a, shorts b);
// Signed, over 32,768, and rounded. They must not both be -32,768.
INLINE shorts multiply_shorts(shorts a, shorts b);
// Rounded, for a product of two bytes.
INLINE shorts divide_by_255(shorts x);
// Byte by byte. A sum stops at 255.
INLINE ints add_bytes(ints a, ints b);
INLINE ints larger_bytes(ints a, ints b);

// Each lane's lowest byte, in both of its halves.
INLINE ints low_byte_twice(ints x);
// Four channels as a texel. They stop at 0 and 255.
INLINE ints pack_bytes(ints red, ints green, ints blue, ints alpha);

// A bit for each lane that is not zero.
INLINE unsigned lanes_set(ints x);

// These touch only the first `count` words, from 1 to LANES. The other lanes load as zeros.
INLINE ints load_first(const uint32_t *at, int count);
INLINE void store_first(uint32_t *at, ints x, int count);

// LANES numbers of one or two bytes each. It may read as many bytes as a vector has.
INLINE ints load_widened(const uint8_t *at, int bytes);

// For each lane, the word at its offset and the word after that.
INLINE struct pair load_pairs(const uint8_t *base, const uint32_t *offsets);

INLINE ints load_words(const uint8_t *base, const uint32_t *offsets);

#if CAN_PICK
// Lane `index` of one vector.
INLINE ints permute(ints x, ints index);
// Lane `index` of the two vectors, laid end to end.
INLINE ints pick(ints low, ints high, ints index);
#endif

INLINE ints load_ints(const void *at)
{
    ints x;
    memcpy(&x, at, sizeof(x));
    return x;
}

INLINE floats load(const float *at)
{
    return (floats)load_ints(at);
}

INLINE void store_ints(void *at, ints x)
{
    memcpy(at, &x, sizeof(x));
}

INLINE ints each(int32_t x)
{
    return (ints){ 0 } + x;
}

// It keeps every bit, for `x` may be a texel.
INLINE floats all(float x)
{
    int32_t word;
    memcpy(&word, &x, sizeof(word));
    return (floats)each(word);
}

INLINE ints lane_numbers(void)
{
    static const int32_t numbers[WER_WIDEST] = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 };
    return load_ints(numbers);
}

INLINE floats to_floats(ints x)
{
    return __builtin_convertvector(x, floats);
}

INLINE floats magnitude(floats x)
{
    return (floats)((ints)x & INT32_MAX);
}

// A mask of the lanes that are not NaN.
INLINE ints is_number(floats x)
{
    return x <= INFINITY;
}

// Rounded twice, which every processor can do quickly.
INLINE floats multiply_add(floats a, floats b, floats c)
{
    return a * b + c;
}

// A NaN gives `low`.
INLINE floats clamped(floats x, floats low, floats high)
{
    return smaller(larger(x, low), high);
}

INLINE ints choose(ints mask, ints yes, ints no)
{
    return (mask & yes) | (~mask & no);
}

INLINE floats choose_floats(ints mask, floats yes, floats no)
{
    return (floats)choose(mask, (ints)yes, (ints)no);
}

// Of a texel's two halves, the first or the second.
INLINE floats half_of(ints texel, int which)
{
    return from_half(which ? (ints)((bits)texel >> 16) : texel);
}

// What is stored in a target is rounded towards zero, as llvmpipe does it.
INLINE ints pack_halves(floats low, floats high, bool nearest)
{
    ints first = nearest ? to_nearest_half(low) : to_half_towards_zero(low);
    ints second = nearest ? to_nearest_half(high) : to_half_towards_zero(high);
    return first | (ints)((bits)second << 16);
}

// A texel, with room for arithmetic. Bytes are red and blue, and green and alpha. Halves become floats.
struct opened {
    shorts even, odd;
};

INLINE struct opened open_bytes(ints texel)
{
    return (struct opened){ .even = (shorts)texel & 255, .odd = (shorts)texel >> 8 };
}

INLINE ints close_bytes(struct opened texel)
{
    return (ints)(texel.even | texel.odd << 8);
}

INLINE ints in_both_halves(ints x)
{
    return x | (ints)((bits)x << 16);
}

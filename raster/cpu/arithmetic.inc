// The kernels that work on each lane alone.

INLINE floats truth(ints mask)
{
    return (floats)(mask & (ints)all(1));
}

// The classic reduction to an eighth of a turn, with pi/4 in three parts. Shaders make noise from the last
// bits of a sine, so the steps are those that drivers on the CPU take, and are fused where theirs are.
INLINE floats wave(floats x, bool cosine)
{
    floats angle = magnitude(x);
    bits eighth = ((bits)truncated_ints(angle * 1.27323954473516f) + 1) & ~1u;
    floats turns = to_floats((ints)eighth);
    angle = fused(turns, all(-0.78515625f), angle);
    angle = fused(turns, all(-2.4187564849853515625e-4f), angle);
    angle = fused(turns, all(-3.77489497744594108e-8f), angle);

    floats square = angle * angle;
    floats even = fused(all(2.443315711809948e-5f), square, all(-1.388731625493765e-3f));
    even = fused(even, square, all(4.166664568298827e-2f));
    even = even * square * square - square * 0.5f + 1;
    floats odd = fused(all(-1.9515295891e-4f), square, all(8.3321608736e-3f));
    odd = fused(odd, square, all(-1.6666654611e-1f));
    odd = fused(odd * square, angle, angle);

    eighth += cosine ? 2 : 0;
    floats value = choose_floats((eighth & 2) == 0, odd, even);
    bits sign = (eighth << 29 ^ (cosine ? (bits){ 0 } : (bits)x)) & 1u << 31;
    value = clamped((floats)((bits)value ^ sign), all(-1), all(1));
    return (floats)((ints)value | ~(magnitude(x) < INFINITY)); // all ones are a NaN
}

// A minimax polynomial, about the nearest whole power.
INLINE floats power_of_two(floats x)
{
    x = smaller(all(128), larger(all(-127), x)); // which keeps a NaN
    ints whole = nearest_ints(x);
    floats rest = x - to_floats(whole), square = rest * rest;
    floats high = rest * 1.3264756e-3f + 9.6715233e-3f;
    floats middle = rest * 5.5507338e-2f + 0.24022242f;
    floats low = rest * 0.69314698f + 1;
    return ((high * square + middle) * square + low) * (floats)(((bits)whole + 127) << 23);
}

// A minimax polynomial for the inverse hyperbolic tangent, with a mantissa within a factor of root 2 from 1.
INLINE floats logarithm(floats x)
{
    ints exponent = (ints)((bits)x - (bits)all(0.70710678f)) >> 23;
    floats mantissa = (floats)((bits)x - ((bits)exponent << 23));
    floats ratio = (mantissa - 1) / (mantissa + 1), square = ratio * ratio;
    floats series = (square * 0.59578478f + 0.96158823f) * square + 2.8853904f;
    floats value = ratio * series + to_floats(exponent);
    floats beyond = choose_floats(x == 0, all(-INFINITY), (floats)((ints)x | (x < 0))); // all ones are a NaN
    return choose_floats((x > 0) & (x < INFINITY), value, beyond);
}

// Exact at powers of two, and straight between them. A NaN counts as 0.
INLINE floats rough_logarithm(floats x)
{
    return multiply_add(to_floats((ints)x & is_number(x)), all(0x1p-23f), all(-127));
}

INLINE bits to_byte(floats x)
{
    return (bits)nearest_ints(clamped(x, all(0), all(1)) * 255);
}

// For pack_bytes(), which makes 0 of what a NaN becomes.
INLINE ints to_level(floats x)
{
    return nearest_ints(smaller(all(1), x) * 255);
}

INLINE ints pack_colour(floats red, floats green, floats blue, floats alpha)
{
    return pack_bytes(to_level(red), to_level(green), to_level(blue), to_level(alpha));
}

INLINE floats look_up(const float *table, floats index, floats last)
{
    ints at = nearest_ints(clamped(index, all(0), last));
    floats found;
    for (int lane = 0; lane < LANES; lane++)
        found[lane] = table[at[lane]];
    return found;
}

// A shader may read a half's bits, so every NaN is made the same one.
INLINE floats with_plain_nan(floats x)
{
    return choose_floats(is_number(x), x, all(NAN));
}

// Division by 0 gives all ones, as in Direct3D.
INLINE bits divide_unsigned(bits a, bits b)
{
    bits by_zero = (bits)(b == 0);
    return a / (b | by_zero) | by_zero;
}

// Both parts are exact, so the sum is rounded once.
INLINE floats unsigned_to_floats(bits x)
{
    return to_floats((ints)(x >> 16)) * 65536 + to_floats((ints)x & 0xffff);
}

// These stop at the ends of the range, and a NaN gives 0, as in Direct3D.
INLINE ints saturated_ints(floats x)
{
    return (truncated_ints(x) ^ (x >= 0x1p31f)) & is_number(x);
}

INLINE ints saturated_unsigned(floats x)
{
    x = larger(x, all(0));
    ints upper = truncated_ints(x - 0x1p31f) | INT32_MIN;
    return choose(x < 0x1p31f, truncated_ints(x), upper) | (x >= 0x1p32f);
}

EACH_LANE(ADD, a + b)
EACH_LANE(SUBTRACT, a - b)
EACH_LANE(MULTIPLY, (a * b))
EACH_LANE(MULTIPLY_ADD, multiply_add(a, b, c))
EACH_LANE(DIVIDE, a / b)
EACH_LANE(MIN, choose_floats(is_number(b), smaller(a, b), a)) // of a NaN and a number, the number
EACH_LANE(MAX, choose_floats(is_number(b), larger(a, b), a))
EACH_LANE(CLAMP, clamped(a, b, c))
EACH_LANE(ABS, magnitude(a))
EACH_LANE(FLOOR, floored(a))
EACH_LANE(ROUND, rounded(a))
EACH_LANE(FRACT, smaller(all(0.99999994f), a - floored(a)))
EACH_LANE(SQRT, square_root(a))
EACH_LANE(SIN, wave(a, false))
EACH_LANE(COS, wave(a, true))
EACH_LANE(EXP2, power_of_two(a))
EACH_LANE(LOG2, logarithm(a))
EACH_LANE(ROUGH_LOG2, rough_logarithm(a))
EACH_LANE(LESS, truth(a < b))
EACH_LANE(AT_MOST, truth(a <= b))
EACH_LANE(EQUAL, truth(a == b))
EACH_LANE(SELECT, choose_floats(a != 0, b, c))
EACH_LANE(BYTE0, multiply_add(to_floats((ints)a & 255), b, c))
EACH_LANE(BYTE1, multiply_add(to_floats((ints)a >> 8 & 255), b, c))
EACH_LANE(BYTE2, multiply_add(to_floats((ints)a >> 16 & 255), b, c))
EACH_LANE(BYTE3, multiply_add(to_floats((ints)((bits)a >> 24)), b, c))
EACH_LANE(SHORT0, multiply_add(to_floats((ints)((bits)a << 16) >> 16), b, c))
EACH_LANE(SHORT1, multiply_add(to_floats((ints)a >> 16), b, c))
EACH_LANE(HALF0, half_of((ints)a, 0))
EACH_LANE(HALF1, half_of((ints)a, 1))
EACH_LANE(PACK_BYTES, pack_colour(a, b, c, d))
EACH_LANE(PACK_HALVES, pack_halves(with_plain_nan(a), with_plain_nan(b), false))
EACH_LANE(SET_ALPHA, ((bits)a & 0xffffff) | to_byte(b) << 24)
EACH_LANE(LOOK_UP, look_up(it.data, a, b))
EACH_LANE(COPY, a)
EACH_LANE(INT_ADD, (bits)a + (bits)b)
EACH_LANE(INT_SUBTRACT, (bits)a - (bits)b)
EACH_LANE(INT_MULTIPLY, ((bits)a * (bits)b))
EACH_LANE(UINT_DIVIDE, divide_unsigned((bits)a, (bits)b))
EACH_LANE(INT_LESS, truth((ints)a < (ints)b))
EACH_LANE(INT_EQUAL, truth((ints)a == (ints)b))
EACH_LANE(BIT_AND, ((bits)a & (bits)b))
EACH_LANE(BIT_OR, (bits)a | (bits)b)
EACH_LANE(BIT_XOR, (bits)a ^ (bits)b)
EACH_LANE(SHIFT_LEFT, (bits)a << ((bits)b & 31))
EACH_LANE(SHIFT_RIGHT, (bits)a >> ((bits)b & 31))
EACH_LANE(SHIFT_RIGHT_SIGNED, (ints)a >> ((ints)b & 31))
EACH_LANE(INT_TO_FLOAT, to_floats((ints)a))
EACH_LANE(UINT_TO_FLOAT, unsigned_to_floats((bits)a))
EACH_LANE(FLOAT_TO_INT, saturated_ints(a))
EACH_LANE(FLOAT_TO_UINT, saturated_unsigned(a))

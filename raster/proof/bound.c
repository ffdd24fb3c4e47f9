#include "raster/proof/bound.h"

#include "core/base/scalar.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

static struct wer_range sum(struct wer_range a, struct wer_range b)
{
    return (struct wer_range){ a.low + b.low, a.high + b.high };
}

static struct wer_range negative(struct wer_range a)
{
    return (struct wer_range){ -a.high, -a.low };
}

static struct wer_range hull(struct wer_range a, struct wer_range b)
{
    return (struct wer_range){ fminf(a.low, b.low), fmaxf(a.high, b.high) };
}

static struct wer_range span(float a, float b)
{
    return (struct wer_range){ fminf(a, b), fmaxf(a, b) };
}

static struct wer_bound plain(struct wer_range range)
{
    return isfinite(range.low) && isfinite(range.high) ? wer_between(range.low, range.high) : WER_ANYTHING;
}

static struct wer_bound symbolic(struct wer_range range, int symbol, struct wer_range offset)
{
    struct wer_bound result = plain(range);
    if (wer_is_bounded(result)) {
        result.symbol = symbol;
        result.offset = offset;
    }
    return result;
}

static struct wer_range product(struct wer_range a, struct wer_range b)
{
    if (!isfinite(a.low + a.high + b.low + b.high))
        return WER_ANYTHING.range;
    return hull(span(a.low * b.low, a.low * b.high), span(a.high * b.low, a.high * b.high));
}

struct wer_bound wer_bound_either(struct wer_bound a, struct wer_bound b)
{
    return symbolic(hull(a.range, b.range), a.symbol == b.symbol ? a.symbol : 0, hull(a.offset, b.offset));
}

static float width(struct wer_bound x)
{
    return x.range.high - x.range.low;
}

// Only one symbol can be kept, and that of the operand which varies more is the more use.
struct wer_bound wer_bound_add(struct wer_bound a, struct wer_bound b)
{
    bool keep_a = a.symbol && (!b.symbol || width(a) >= width(b));
    return symbolic(sum(a.range, b.range), keep_a ? a.symbol : b.symbol,
                    keep_a ? sum(a.offset, b.range) : sum(b.offset, a.range));
}

static struct wer_bound subtract(struct wer_bound a, struct wer_bound b)
{
    return a.symbol && a.symbol == b.symbol ? plain(sum(a.offset, negative(b.offset)))
                                            : wer_bound_add(a, plain(negative(b.range)));
}

// a * b is a + a * (b - 1), which keeps a's symbol and is tight where b is near 1.
struct wer_bound wer_bound_multiply(struct wer_bound a, struct wer_bound b)
{
    const struct wer_range minus_one = { -1, -1 };
    struct wer_range with_a = sum(a.offset, product(a.range, sum(b.range, minus_one)));
    struct wer_range with_b = sum(b.offset, product(b.range, sum(a.range, minus_one)));
    bool keep_a = a.symbol && (!b.symbol || with_a.high - with_a.low <= with_b.high - with_b.low);
    return symbolic(product(a.range, b.range), keep_a ? a.symbol : b.symbol, keep_a ? with_a : with_b);
}

static struct wer_bound divide(struct wer_bound a, struct wer_bound b)
{
    if (b.range.low <= 0 && b.range.high >= 0)
        return WER_ANYTHING;
    if (width(b) == 0 && !a.symbol) // exact where a / b is, which a * (1 / b) need not be
        return plain(span(a.range.low / b.range.low, a.range.high / b.range.low));
    return wer_bound_multiply(a, plain(span(1 / b.range.low, 1 / b.range.high)));
}

static struct wer_bound mix(struct wer_bound a, struct wer_bound b, struct wer_bound t)
{
    if (t.range.low > 0.5f)
        return mix(b, a, subtract(WER_EXACTLY(1), plain(t.range)));
    struct wer_bound result = wer_bound_add(a, plain(product(subtract(b, a).range, t.range)));
    if (t.range.low >= 0 && t.range.high <= 1 && wer_is_bounded(result)) {
        struct wer_range both = hull(a.range, b.range);
        result.range = span(fmaxf(result.range.low, both.low), fminf(result.range.high, both.high));
    }
    return result;
}

// Of a NaN and a number, these give the number.
static struct wer_bound lesser(struct wer_bound a, struct wer_bound b)
{
    return a.range.high <= b.range.low ? a
           : b.range.high <= a.range.low
               ? b
               : wer_between(fminf(a.range.low, b.range.low), fminf(a.range.high, b.range.high));
}

static struct wer_bound greater(struct wer_bound a, struct wer_bound b)
{
    return a.range.low >= b.range.high ? a
           : b.range.low >= a.range.high
               ? b
               : wer_between(fmaxf(a.range.low, b.range.low), fmaxf(a.range.high, b.range.high));
}

static struct wer_bound truth(bool always, bool never)
{
    return wer_between(always ? 1 : 0, never ? 0 : 1);
}

static struct wer_bound is_less(struct wer_bound a, struct wer_bound b)
{
    return wer_is_bounded(a) && wer_is_bounded(b)
               ? truth(a.range.high < b.range.low, a.range.low >= b.range.high)
               : truth(false, false);
}

static struct wer_bound is_equal(struct wer_bound a, struct wer_bound b)
{
    return truth(width(a) == 0 && wer_is_exactly(b, a.range.low),
                 a.range.high < b.range.low || a.range.low > b.range.high);
}

static struct wer_bound opposite(struct wer_bound x)
{
    return truth(x.range.high == 0, x.range.low == 1);
}

static struct wer_bound through(float (*monotonic)(float), struct wer_bound x)
{
    float first = monotonic(x.range.low), last = monotonic(x.range.high);
    return wer_is_bounded(x) && !isnan(first) && !isnan(last) ? plain(span(first, last)) : WER_ANYTHING;
}

static struct wer_bound wave(float (*function)(float), struct wer_bound x)
{
    return width(x) == 0 ? through(function, x) : wer_is_bounded(x) ? wer_between(-1, 1) : WER_ANYTHING;
}

static struct wer_bound power(struct wer_bound x, struct wer_bound y)
{
    if (!wer_is_bounded(x) || !wer_is_bounded(y) || (x.range.low <= 0 && y.range.low <= 0))
        return WER_ANYTHING;
    float least = fmaxf(x.range.low, 0), most = fmaxf(x.range.high, -x.range.low);
    struct wer_range range = hull(span(powf(least, y.range.low), powf(least, y.range.high)),
                                  span(powf(most, y.range.low), powf(most, y.range.high)));
    return plain(x.range.low < 0 ? span(-range.high, range.high) : range);
}

static struct wer_bound clamp(struct wer_bound x, struct wer_bound low, struct wer_bound high)
{
    return lesser(greater(x, low), high);
}

struct wer_bound wer_bound_instruction(unsigned opcode, const struct wer_bound operands[3])
{
    struct wer_bound a = operands[0], b = operands[1], c = operands[2];
    // clang-format off
    switch (opcode) {
    case SpvOpCopyObject: case SpvOpConvertSToF: return a;
    case SpvOpConvertFToS: return fabsf(a.range.low) + fabsf(a.range.high) < 1e7f ? through(truncf, a) : WER_ANYTHING;
    case SpvOpFNegate: return plain(negative(a.range));
    case SpvOpFAdd: return wer_bound_add(a, b);
    case SpvOpFSub: return subtract(a, b);
    case SpvOpFMul: case SpvOpVectorTimesScalar: case SpvOpMatrixTimesScalar: return wer_bound_multiply(a, b);
    case SpvOpFDiv: return divide(a, b);
    case SpvOpFRem: return wer_is_bounded(divide(a, b)) ? plain(hull(b.range, negative(b.range))) : WER_ANYTHING;
    case SpvOpFOrdLessThan: case SpvOpSLessThan: return is_less(a, b);
    case SpvOpFOrdGreaterThan: case SpvOpSGreaterThan: return is_less(b, a);
    case SpvOpFOrdLessThanEqual: case SpvOpSLessThanEqual: return opposite(is_less(b, a));
    case SpvOpFOrdGreaterThanEqual: case SpvOpSGreaterThanEqual: return opposite(is_less(a, b));
    case SpvOpFOrdEqual: case SpvOpIEqual: return is_equal(a, b);
    case SpvOpFOrdNotEqual: case SpvOpFUnordNotEqual: case SpvOpINotEqual: return opposite(is_equal(a, b));
    case SpvOpLogicalNot: return opposite(a);
    case SpvOpLogicalAnd: return truth(a.range.low == 1 && b.range.low == 1, a.range.high == 0 || b.range.high == 0);
    case SpvOpLogicalOr: return truth(a.range.low == 1 || b.range.low == 1, a.range.high == 0 && b.range.high == 0);
    case SpvOpSelect: return wer_is_exactly(a, 1) ? b : wer_is_exactly(a, 0) ? c : wer_bound_either(b, c);
    default: return WER_ANYTHING;
    }
    // clang-format on
}

struct wer_bound wer_bound_function(unsigned function, const struct wer_bound operands[3])
{
    struct wer_bound a = operands[0], b = operands[1], c = operands[2], zero = WER_EXACTLY(0),
                     one = WER_EXACTLY(1);
    // clang-format off
    switch (function) {
    case GLSLstd450FAbs: return a.range.low >= 0 ? a : plain(span(fmaxf(-a.range.high, 0), fmaxf(-a.range.low, a.range.high)));
    case GLSLstd450FSign: return wer_is_bounded(a) ? wer_between(a.range.low > 0 ? 1 : -1, a.range.high < 0 ? -1 : 1) : WER_ANYTHING;
    case GLSLstd450Floor: return through(floorf, a);
    case GLSLstd450Ceil: return through(ceilf, a);
    case GLSLstd450Trunc: return through(truncf, a);
    case GLSLstd450Fract: return width(through(floorf, a)) == 0 ? subtract(a, through(floorf, a)) : wer_is_bounded(a) ? wer_between(0, 1) : WER_ANYTHING;
    case GLSLstd450Sin: return wave(sinf, a);
    case GLSLstd450Cos: return wave(cosf, a);
    case GLSLstd450Exp: return through(expf, a);
    case GLSLstd450Exp2: return through(exp2f, a);
    case GLSLstd450Log: return through(logf, a);
    case GLSLstd450Log2: return through(log2f, a);
    case GLSLstd450Sqrt: return through(sqrtf, a);
    case GLSLstd450InverseSqrt: return divide(one, through(sqrtf, a));
    case GLSLstd450Pow: return power(a, b);
    case GLSLstd450FMin: case GLSLstd450NMin: return lesser(a, b);
    case GLSLstd450FMax: case GLSLstd450NMax: return greater(a, b);
    case GLSLstd450FClamp: case GLSLstd450NClamp: return clamp(a, b, c);
    case GLSLstd450FMix: return mix(a, b, c);
    case GLSLstd450Fma: return wer_bound_add(wer_bound_multiply(a, b), c);
    case GLSLstd450Step: return opposite(is_less(b, a));
    case GLSLstd450SmoothStep: return through(wer_ease, clamp(divide(subtract(c, a), subtract(b, a)), zero, one));
    default: return WER_ANYTHING;
    }
    // clang-format on
}

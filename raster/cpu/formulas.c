#include "raster/cpu/formulas.h"

#include <math.h>
#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

enum { GREATEST_UNROLLED_POWER = 8, GREATEST_INTEGER_FACTOR = 4096 };

#define DO(...) WER_DO(code, __VA_ARGS__)
#define NUMBER(number) wer_code_constant(code, (float)(number))

static bool negates(const struct wer_code *code, int a, int b)
{
    const struct wer_code_node *node = &code->nodes[a];
    return node->op == WER_OP_SUBTRACT && node->in[0] == WER_ONE && node->in[1] == b;
}

int wer_code_not(struct wer_code *code, int truth)
{
    int opposite = code->nodes[truth].in[1];
    return negates(code, truth, opposite) ? opposite : DO(SUBTRACT, WER_ONE, truth);
}

int wer_code_and(struct wer_code *code, int a, int b)
{
    return a == WER_ZERO || b == WER_ONE ? a : b == WER_ZERO || a == WER_ONE ? b : DO(MIN, a, b);
}

// The two sides of a branch come together again as what they were before it.
int wer_code_or(struct wer_code *code, int a, int b)
{
    const struct wer_code_node *x = &code->nodes[a], *y = &code->nodes[b];
    if (negates(code, a, b) || negates(code, b, a))
        return WER_ONE;
    if (x->op == WER_OP_MIN && y->op == WER_OP_MIN && x->in[0] == y->in[0])
        return wer_code_and(code, x->in[0], wer_code_or(code, x->in[1], y->in[1]));
    return a == WER_ONE || b == WER_ZERO ? a : b == WER_ONE || a == WER_ZERO ? b : DO(MAX, a, b);
}

static int negative(struct wer_code *code, int x)
{
    return DO(MULTIPLY, x, NUMBER(-1));
}

static int signed_like(struct wer_code *code, int magnitude, int sign)
{
    return DO(SELECT, DO(LESS, sign, WER_ZERO), negative(code, magnitude), magnitude);
}

static int truncated(struct wer_code *code, int x)
{
    return signed_like(code, DO(FLOOR, DO(ABS, x)), x);
}

static int remainder_of(struct wer_code *code, int a, int b)
{
    return DO(SUBTRACT, a, DO(MULTIPLY, b, truncated(code, DO(DIVIDE, a, b))));
}

static bool is_small(const struct wer_code *code, int x)
{
    return wer_code_is_constant(code, x) && fabsf(code->nodes[x].number) <= GREATEST_INTEGER_FACTOR;
}

static int exponential(struct wer_code *code, int x)
{
    return DO(EXP2, DO(MULTIPLY, x, NUMBER(M_LOG2E)));
}

static int power(struct wer_code *code, int x, int y)
{
    float exponent = wer_code_is_constant(code, y) ? code->nodes[y].number : 0;
    if (exponent >= 1 && exponent <= GREATEST_UNROLLED_POWER && exponent == floorf(exponent))
        return exponent == 1 ? x : DO(MULTIPLY, x, power(code, x, NUMBER(exponent - 1)));
    int parity = DO(FRACT, DO(MULTIPLY, y, NUMBER(0.5)));
    int sign = DO(SUBTRACT, DO(EQUAL, parity, WER_ZERO), DO(EQUAL, parity, NUMBER(0.5)));
    int size = DO(EXP2, DO(MULTIPLY, DO(LOG2, DO(ABS, x)), y));
    return DO(SELECT, DO(AT_MOST, x, WER_ZERO), DO(SELECT, x, DO(MULTIPLY, size, sign), WER_ZERO), size);
}

// Abramowitz and Stegun's 4.4.47, which is within 0.00001 for a ratio up to 1.
static int angle_of(struct wer_code *code, int y, int x)
{
    static const float terms[] = { 0.0208351f, -0.0851330f, 0.1801410f, -0.3302995f, 0.9998660f };
    int across = DO(ABS, x), up = DO(ABS, y);
    int ratio = DO(DIVIDE, DO(MIN, across, up), DO(MAX, DO(MAX, across, up), NUMBER(1e-30)));
    int square = DO(MULTIPLY, ratio, ratio), angle = WER_ZERO;
    for (int i = 0; i < WER_COUNT(terms); i++)
        angle = DO(ADD, DO(MULTIPLY, angle, square), NUMBER(terms[i]));
    angle = DO(MULTIPLY, angle, ratio);
    angle = DO(SELECT, DO(LESS, across, up), DO(SUBTRACT, NUMBER(M_PI_2), angle), angle);
    return signed_like(code, DO(SELECT, DO(LESS, x, WER_ZERO), DO(SUBTRACT, NUMBER(M_PI), angle), angle), y);
}

static int other_side(struct wer_code *code, int x)
{
    return DO(SQRT, DO(SUBTRACT, WER_ONE, DO(MULTIPLY, x, x)));
}

static int mix(struct wer_code *code, int a, int b, int t)
{
    return t == WER_ONE ? b : DO(ADD, DO(MULTIPLY, DO(SUBTRACT, b, a), t), a);
}

static int smooth_step(struct wer_code *code, int a, int b, int x)
{
    int width = DO(SELECT, DO(EQUAL, a, b), NUMBER(1e-30), DO(SUBTRACT, b, a));
    int t = DO(CLAMP, DO(DIVIDE, DO(SUBTRACT, x, a), width), WER_ZERO, WER_ONE);
    return DO(MULTIPLY, DO(MULTIPLY, t, t), DO(MULTIPLY_ADD, t, NUMBER(-2), NUMBER(3)));
}

int wer_code_instruction(struct wer_code *code, unsigned opcode, const int operands[3])
{
    int a = operands[0], b = operands[1], c = operands[2];
    // clang-format off
    switch (opcode) {
    case SpvOpCopyObject: case SpvOpConvertSToF: case SpvOpConvertUToF: return a;
    case SpvOpConvertFToS: case SpvOpConvertFToU: return truncated(code, a);
    case SpvOpFNegate: case SpvOpSNegate: return negative(code, a);
    case SpvOpFAdd: case SpvOpIAdd: return DO(ADD, a, b);
    case SpvOpFSub: case SpvOpISub: return DO(SUBTRACT, a, b);
    case SpvOpIMul: return is_small(code, a) || is_small(code, b) ? DO(MULTIPLY, a, b) : wer_code_refuse(code); // it may wrap
    case SpvOpFMul: case SpvOpVectorTimesScalar: case SpvOpMatrixTimesScalar: return DO(MULTIPLY, a, b);
    case SpvOpFDiv: return DO(DIVIDE, a, b);
    case SpvOpSDiv: case SpvOpUDiv: return truncated(code, DO(DIVIDE, a, b));
    case SpvOpFRem: case SpvOpSRem: case SpvOpUMod: return remainder_of(code, a, b);
    case SpvOpFOrdLessThan: case SpvOpSLessThan: case SpvOpULessThan: return DO(LESS, a, b);
    case SpvOpFOrdGreaterThan: case SpvOpSGreaterThan: case SpvOpUGreaterThan: return DO(LESS, b, a);
    case SpvOpFOrdLessThanEqual: case SpvOpSLessThanEqual: case SpvOpULessThanEqual: return DO(AT_MOST, a, b);
    case SpvOpFOrdGreaterThanEqual: case SpvOpSGreaterThanEqual: case SpvOpUGreaterThanEqual: return DO(AT_MOST, b, a);
    case SpvOpFOrdEqual: case SpvOpIEqual: case SpvOpLogicalEqual: return DO(EQUAL, a, b);
    case SpvOpFOrdNotEqual: case SpvOpFUnordNotEqual: case SpvOpINotEqual: case SpvOpLogicalNotEqual: return wer_code_not(code, DO(EQUAL, a, b));
    case SpvOpLogicalNot: return wer_code_not(code, a);
    case SpvOpLogicalAnd: return wer_code_and(code, a, b);
    case SpvOpLogicalOr: return wer_code_or(code, a, b);
    case SpvOpSelect: return DO(SELECT, a, b, c);
    case SpvOpDPdx: case SpvOpDPdy: return wer_code_slope(code, a, opcode == SpvOpDPdy);
    case SpvOpFwidth: return DO(ADD, DO(ABS, wer_code_slope(code, a, 0)), DO(ABS, wer_code_slope(code, a, 1)));
    default: return wer_code_refuse(code);
    }
    // clang-format on
}

int wer_code_function(struct wer_code *code, unsigned function, const int operands[3])
{
    int a = operands[0], b = operands[1], c = operands[2];
    // clang-format off
    switch (function) {
    case GLSLstd450Round: case GLSLstd450RoundEven: return DO(ROUND, a);
    case GLSLstd450Trunc: return truncated(code, a);
    case GLSLstd450FAbs: case GLSLstd450SAbs: return DO(ABS, a);
    case GLSLstd450FSign: case GLSLstd450SSign: return DO(SUBTRACT, DO(LESS, WER_ZERO, a), DO(LESS, a, WER_ZERO));
    case GLSLstd450Floor: return DO(FLOOR, a);
    case GLSLstd450Ceil: return DO(SUBTRACT, WER_ZERO, DO(FLOOR, negative(code, a)));
    case GLSLstd450Fract: return DO(FRACT, a);
    case GLSLstd450Radians: return DO(MULTIPLY, a, NUMBER(M_PI / 180));
    case GLSLstd450Degrees: return DO(MULTIPLY, a, NUMBER(180 / M_PI));
    case GLSLstd450Sin: return DO(SIN, a);
    case GLSLstd450Cos: return DO(COS, a);
    case GLSLstd450Tan: return DO(DIVIDE, DO(SIN, a), DO(COS, a));
    case GLSLstd450Asin: return angle_of(code, a, other_side(code, a));
    case GLSLstd450Acos: return angle_of(code, other_side(code, a), a);
    case GLSLstd450Atan: return angle_of(code, a, WER_ONE);
    case GLSLstd450Atan2: return angle_of(code, a, b);
    case GLSLstd450Pow: return power(code, a, b);
    case GLSLstd450Exp: return exponential(code, a);
    case GLSLstd450Exp2: return DO(EXP2, a);
    case GLSLstd450Log: return DO(MULTIPLY, DO(LOG2, a), NUMBER(M_LN2));
    case GLSLstd450Log2: return DO(LOG2, a);
    case GLSLstd450Sqrt: return DO(SQRT, a);
    case GLSLstd450InverseSqrt: return DO(DIVIDE, WER_ONE, DO(SQRT, a));
    case GLSLstd450FMin: case GLSLstd450NMin: case GLSLstd450SMin: case GLSLstd450UMin: return DO(MIN, a, b);
    case GLSLstd450FMax: case GLSLstd450NMax: case GLSLstd450SMax: case GLSLstd450UMax: return DO(MAX, a, b);
    case GLSLstd450FClamp: case GLSLstd450NClamp: case GLSLstd450SClamp: case GLSLstd450UClamp: return DO(CLAMP, a, b, c);
    case GLSLstd450FMix: return mix(code, a, b, c);
    case GLSLstd450Fma: return DO(ADD, DO(MULTIPLY, a, b), c);
    case GLSLstd450Step: return DO(AT_MOST, a, b);
    case GLSLstd450SmoothStep: return smooth_step(code, a, b, c);
    default: return wer_code_refuse(code);
    }
    // clang-format on
}

// What straight-line code is made of.
#pragma once

#include <stdbool.h>

enum { WER_OPERANDS = 4 };

// With what a value changes. Over many shapes, a "row" is one shape. These combine as bits.
enum wer_rate { WER_CONSTANT, WER_BY_COLUMN, WER_BY_ROW, WER_BY_PIXEL, WER_RATES };

// A truth is 0 or 1. A texel is four bytes, or two halves, in the bits of a float. So is an integer,
// whose arithmetic wraps.
// clang-format off
#define WER_OPERATIONS(X) \
    X(ADD) X(SUBTRACT) X(MULTIPLY) X(MULTIPLY_ADD) X(DIVIDE) X(MIN) X(MAX) X(CLAMP) X(ABS) X(FLOOR) X(ROUND) \
    X(FRACT) X(SQRT) X(SIN) X(COS) X(EXP2) X(LOG2) X(ROUGH_LOG2) X(LESS) X(AT_MOST) X(EQUAL) X(SELECT) \
    X(BYTE0) X(BYTE1) X(BYTE2) X(BYTE3) /* of texel a, times b, plus c */ \
    X(SHORT0) X(SHORT1) /* the same, of a signed short of a tap's sums */ \
    X(HALF0) X(HALF1) X(PACK_BYTES) X(PACK_HALVES) \
    X(SET_ALPHA)   /* texel a, with alpha b */ \
    X(LOOK_UP)     /* float a of the uniforms, which is at most b */ \
    X(COPY) X(INT_ADD) X(INT_SUBTRACT) X(INT_MULTIPLY) X(UINT_DIVIDE) X(INT_LESS) X(INT_EQUAL) \
    X(BIT_AND) X(BIT_OR) X(BIT_XOR) X(SHIFT_LEFT) X(SHIFT_RIGHT) X(SHIFT_RIGHT_SIGNED) \
    X(INT_TO_FLOAT) X(UINT_TO_FLOAT) X(FLOAT_TO_INT) X(FLOAT_TO_UINT) \
    X(SPREAD)      /* each row's value, across it */ \
    X(SAMPLE)      /* at a and b, with level of detail c */ \
    X(SAMPLE_QUADS) /* the same, for one channel of a texture that is repacked as quads */ \
    X(LOCATE_X) X(LOCATE_Y) /* the position in the top level of a coordinate */ \
    X(SAMPLE_GRID) /* at the positions a, which is by column, and b, which is by row */ \
    X(TAP)         /* the sums c, plus such a sample times the constant d */ \
    X(MIX_LEVELS)  /* texels a and b, by the fraction of the constant level of detail c */ \
    X(COMPARE)     /* the share of a shadow map around a and b that is no nearer than c */
// clang-format on

// A tap's sums fill two registers, of which a SHORT's `index` names one: red and blue, and then green and
// alpha. Their weights' magnitudes add up to at most 1, and they are in these units of a byte's.
#define WER_TAP_SCALE (-32768.0f / 32767 / 128)

#define WER_OPERATION_NAME(name) WER_OP_##name,
enum wer_op {
    WER_OPERATIONS(WER_OPERATION_NAME)
    // These have no kernel.
    WER_OP_CONSTANT,
    WER_OP_INPUT,
    WER_OP_VARIABLE, // a value that is carried round a loop
    WER_OP_LOOP,     // the start of a loop's body
    WER_OP_REPEAT,   // and its end
};

static inline bool wer_op_reads_picture(enum wer_op op)
{
    return op == WER_OP_SAMPLE || op == WER_OP_SAMPLE_QUADS || op == WER_OP_SAMPLE_GRID || op == WER_OP_TAP ||
           op == WER_OP_COMPARE;
}

// SPIR-V's arithmetic in terms of the kernels' few operations. Integers and truths are floats too.
#pragma once

#include "raster/cpu/code.h"

// An instruction, or a function of GLSL.std.450, on one component of its operands. What is not known is
// refused. The results are those that dialect/defined.glsl gives.
int wer_code_instruction(struct wer_code *code, unsigned opcode, const int operands[3]);
int wer_code_function(struct wer_code *code, unsigned function, const int operands[3]);

int wer_code_not(struct wer_code *code, int truth);
int wer_code_and(struct wer_code *code, int a, int b);
int wer_code_or(struct wer_code *code, int a, int b);

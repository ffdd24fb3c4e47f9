#include "raster/cpu/compiler.h"

bool wer_compile_stage(struct wer_cpu_compiler *compiler, const struct wer_step *step,
                       enum wer_shader_stage stage, struct wer_stage_io *io)
{
    const struct wer_program *program = step->recipe.program;
    const struct wer_number_key key = wer_number_key((uintptr_t)program->spirv[stage]);
    struct wer_unroller *unroller = wer_table_get(&compiler->unrollers, key.text);
    if (!unroller && (!(unroller = wer_unroller_create(&compiler->arena, program->spirv[stage],
                                                       program->spirv_words[stage])) ||
                      !wer_table_set(&compiler->unrollers, &compiler->arena, key.text, unroller)))
        return false;
    io->uniforms =
        (const float *)(step->uniforms + (stage == WER_VERTEX ? 0 : program->block_rows[WER_VERTEX]));
    io->uniform_count = 4 * program->block_rows[stage];
    wer_unroll(unroller, &compiler->code, io);
    return true;
}

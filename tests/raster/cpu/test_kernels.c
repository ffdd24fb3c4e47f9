// Each kernel, in each instruction set that this processor has, against plain C on random input.
#include "raster/cpu/repack.h"
#include "tests/support/kernel_sets.h"
#include "tests/support/plain_kernels.h"
#include "tests/support/wallpaper.h"

#include <math.h>
#include <string.h>

enum { OUT = WER_OPERANDS, UNTOUCHED = 0x5a5a5a5a };

// The operands, and then the result.
static uint32_t registers[OUT + 1][WER_BATCH];

#define OPERATION_TEXT(name) #name,
static const char *const names[] = { WER_OPERATIONS(OPERATION_TEXT) };

struct trial {
    enum wer_op op;
    enum kind result;
    enum wer_rate rates[WER_OPERANDS];
    const void *data;
    int rows;
};

static struct trial by_pixel(enum wer_op op, enum kind result, const void *data)
{
    return (struct trial){ .op = op,
                           .result = result,
                           .rates = { WER_BY_PIXEL, WER_BY_PIXEL, WER_BY_PIXEL, WER_BY_PIXEL },
                           .data = data,
                           .rows = 1 + random_below(WER_ROWS) };
}

static void run(const struct wer_kernels *set, const struct trial *trial)
{
    struct wer_instruction instruction = { .out = { .bank = WER_BY_PIXEL, .offset = OUT * WER_BATCH },
                                           .data = trial->data };
    for (int i = 0; i < WER_OPERANDS; i++)
        instruction.in[i] = (struct wer_register){ .bank = trial->rates[i], .offset = i * WER_BATCH };
    for (int n = 0; n < WER_BATCH; n++)
        registers[OUT][n] = UNTOUCHED;
    float *bank = (float *)registers;
    set->operations[trial->op](&instruction, (wer_banks){ bank, bank, bank, bank }, trial->rows);
}

static void find_operands(const struct trial *trial, int pixel, uint32_t in[WER_OPERANDS])
{
    const int places[] = { [WER_CONSTANT] = 0,
                           [WER_BY_COLUMN] = pixel % WER_RUN,
                           [WER_BY_ROW] = pixel / WER_RUN,
                           [WER_BY_PIXEL] = pixel };
    for (int i = 0; i < WER_OPERANDS; i++)
        in[i] = registers[i][places[trial->rates[i]]];
}

static bool is_approximation(enum wer_op op)
{
    return op == WER_OP_SIN || op == WER_OP_COS || op == WER_OP_EXP2 || op == WER_OP_LOG2;
}

// An approximation must give what the portable kernel does, whose accuracy has a test of its own.
static void check(const struct trial *trial)
{
    uint32_t expected[WER_BATCH], in[WER_OPERANDS];
    run(wer_portable_kernels(), trial);
    for (int n = 0; n < WER_BATCH; n++) {
        find_operands(trial, n, in);
        if (n >= trial->rows * WER_RUN)
            expected[n] = UNTOUCHED;
        else if (is_approximation(trial->op))
            expected[n] = registers[OUT][n];
        else if (!plain_operation(trial->op, in, trial->data, &expected[n]))
            fail_msg("%s has no plain version", names[trial->op]);
    }
    for (int i = 0; i < set_count; i++) {
        run(sets[i], trial);
        for (int n = 0; n < WER_BATCH; n++) {
            find_operands(trial, n, in);
            if (!is_same(trial->result, registers[OUT][n], expected[n]))
                fail_msg("%s(%08x, %08x, %08x) in set %d (%s) gives %08x, not %08x", names[trial->op], in[0],
                         in[1], in[2], i, sets[i]->name, registers[OUT][n], expected[n]);
        }
    }
}

static void fill_awkwardly(void)
{
    for (int i = 0; i < WER_OPERANDS; i++)
        for (int n = 0; n < WER_BATCH; n++)
            registers[i][n] = awkward_word();
}

static void fill_evenly(int operand, float start, float step)
{
    for (int n = 0; n < WER_BATCH; n++)
        registers[operand][n] = word_of_float(start + step * (float)n);
}

static void arithmetic_is_exact(void **state)
{
    (void)state;
    for (int round = 0; round < 60; round++) {
        fill_awkwardly();
        for (enum wer_op op = 0; op < WER_OP_SPREAD; op++) {
            if (op == WER_OP_LOOK_UP)
                continue;
            struct trial trial =
                by_pixel(op, op < WER_OP_PACK_BYTES && op != WER_OP_SELECT ? FLOAT : WORD, NULL);
            trial.rates[random_below(WER_OPERANDS)] = WER_BY_COLUMN;
            check(&trial);
        }
    }
}

static void every_half_is_read_and_written(void **state)
{
    (void)state;
    for (uint32_t first = 0; first < 1 << 16; first += WER_BATCH) {
        for (uint32_t n = 0; n < WER_BATCH; n++) {
            registers[0][n] = first + n;
            registers[1][n] = word_of_float(float_of_half(first + n));
        }
        struct trial trials[] = { by_pixel(WER_OP_HALF0, FLOAT, NULL),
                                  by_pixel(WER_OP_PACK_HALVES, WORD, NULL) };
        for (int i = 0; i < WER_COUNT(trials); i++) {
            trials[i].rows = WER_ROWS;
            check(&trials[i]);
        }
    }
}

static void approximations_are_close(void **state)
{
    (void)state;
    const struct {
        enum wer_op op;
        double (*exact)(double);
        float from, to;
    } cases[] = { { WER_OP_SIN, sin, -2000, 2000 },
                  { WER_OP_COS, cos, -9, 9 },
                  { WER_OP_EXP2, exp2, -30, 30 },
                  { WER_OP_LOG2, log2, 1e-3f, 5 } };
    for (int i = 0; i < WER_COUNT(cases); i++) {
        fill_evenly(0, cases[i].from, (cases[i].to - cases[i].from) / WER_BATCH);
        struct trial trial = by_pixel(cases[i].op, FLOAT, NULL);
        trial.rows = WER_ROWS;
        check(&trial);
        for (int n = 0; n < WER_BATCH; n++) {
            double exact = cases[i].exact(float_of_word(registers[0][n]));
            assert_true(fabs(float_of_word(registers[OUT][n]) - exact) <= 5e-7 * fmax(fabs(exact), 1));
        }
    }
}

static void approximations_keep_to_the_ends_of_their_ranges(void **state)
{
    (void)state;
    const struct {
        enum wer_op op;
        float x, expected;
    } cases[] = { { WER_OP_SIN, INFINITY, NAN },
                  { WER_OP_COS, NAN, NAN },
                  { WER_OP_COS, 0, 1 },
                  { WER_OP_EXP2, NAN, NAN },
                  { WER_OP_EXP2, -INFINITY, 0 },
                  { WER_OP_EXP2, 200, INFINITY },
                  { WER_OP_EXP2, 3, 8 },
                  { WER_OP_LOG2, 8, 3 },
                  { WER_OP_LOG2, 0, -INFINITY },
                  { WER_OP_LOG2, -1, NAN },
                  { WER_OP_LOG2, INFINITY, INFINITY } };
    for (int i = 0; i < WER_COUNT(cases); i++) {
        fill_evenly(0, cases[i].x, 0);
        struct trial trial = by_pixel(cases[i].op, FLOAT, NULL);
        check(&trial);
        assert_true(is_same(FLOAT, registers[OUT][0], word_of_float(cases[i].expected)));
    }
}

static void tables_and_rows_are_spread(void **state)
{
    (void)state;
    float table[40];
    for (int i = 0; i < WER_COUNT(table); i++)
        table[i] = random_between(0, 1);
    fill_awkwardly();
    fill_evenly(1, WER_COUNT(table) - 1, 0);
    struct trial trial = by_pixel(WER_OP_LOOK_UP, WORD, table);
    check(&trial);

    trial = by_pixel(WER_OP_SPREAD, WORD, NULL);
    trial.rates[0] = WER_BY_ROW;
    registers[0][0] = 0x7f800001; // a texel that arithmetic would change
    check(&trial);
}

// The picture ends where its allocation does, so that AddressSanitizer sees a read that goes too far.
static struct wer_sampler random_sampler(int texel_bytes, bool halves, int level_count)
{
    struct wer_sampler sampler = { .level_count = level_count,
                                   .texel_bytes = texel_bytes,
                                   .halves = halves,
                                   .nearest = random_below(4) == 0,
                                   .repeat = random_below(2) };
    int width = 1 << random_below(8), height = 1 + random_below(40);
    if (random_below(2))
        width += random_below(width);
    uint32_t size = 0;
    for (int i = 0; i < level_count; i++) {
        struct wer_level *level = &sampler.levels[i];
        level->size[0] = WER_MAX(width >> i, 1);
        level->size[1] = WER_MAX(height >> i, 1);
        level->stride = level->size[0] * (halves ? 8 : texel_bytes);
        sampler.level_offsets[i] = size;
        size += level->stride * level->size[1];
    }
    uint8_t *pixels = malloc(size + WER_OVERREAD);
    assert_non_null(pixels);
    for (uint32_t i = 0; i < size + WER_OVERREAD; i++)
        pixels[i] = (uint8_t)random_word();
    for (int i = 0; i < level_count; i++)
        sampler.levels[i].pixels = pixels + sampler.level_offsets[i];
    return sampler;
}

// Coordinates leap, or are on each texel's centre, or creep either way so that texels are shuffled.
static void fill_coordinates(const struct wer_sampler *sampler)
{
    fill_awkwardly();
    for (int axis = 0; axis < 2; axis++) {
        float texel = 1.0f / (float)sampler->levels[0].size[axis];
        int manner = random_below(4);
        if (manner == 0)
            fill_evenly(axis, texel / 2, texel);
        else if (manner < 3)
            fill_evenly(axis, random_between(-0.5f, 1.5f),
                        random_between(-1, 1) * (manner == 1 ? 2 : 5) * texel);
    }
    if (random_below(2))
        fill_evenly(2, random_between(-1, (float)sampler->level_count), 0);
}

// Replaces the first two operands, which are coordinates, with their positions.
static void locate(const struct wer_sampler *sampler)
{
    for (int axis = 0; axis < 2; axis++) {
        uint32_t first[WER_BATCH];
        memcpy(first, registers[0], sizeof(first));
        memmove(registers[0], registers[axis], sizeof(first));
        struct trial trial = by_pixel(WER_OP_LOCATE_X + axis, WORD, sampler);
        check(&trial);
        memcpy(registers[0], first, sizeof(first));
        memcpy(registers[axis], registers[OUT], sizeof(first));
    }
}

static void pictures_are_filtered(void **state)
{
    (void)state;
    const struct {
        int texel_bytes;
        enum kind kind;
    } formats[] = { { 1, BYTES_1 }, { 2, BYTES_2 }, { 4, WORD }, { 4, HALVES } };
    for (int round = 0; round < 800; round++) {
        enum kind kind = formats[round % 4].kind;
        int level_count = random_below(2) ? 1 : 1 + random_below(WER_LEVELS);
        struct wer_sampler sampler =
            random_sampler(formats[round % 4].texel_bytes, kind == HALVES, level_count);
        fill_coordinates(&sampler);
        struct trial trial = by_pixel(WER_OP_SAMPLE, kind, &sampler);
        check(&trial);

        locate(&sampler);
        trial.op = WER_OP_SAMPLE_GRID;
        trial.rates[0] = WER_BY_COLUMN;
        trial.rates[1] = WER_BY_ROW;
        check(&trial);

        fill_awkwardly();
        fill_evenly(2, random_between(-1, (float)level_count), 0);
        trial = by_pixel(WER_OP_MIX_LEVELS, kind, &sampler);
        trial.rates[2] = WER_CONSTANT;
        check(&trial);
        free(sampler.levels[0].pixels);
    }
}

static void quads_give_what_the_texture_does(void **state)
{
    (void)state;
    for (int round = 0; round < 300; round++) {
        const enum wer_format format = round % 2 ? WER_RGBA8 : WER_RG8;
        struct wer_sampler sampler = random_sampler(wer_format_channels(format), false, 1 + random_below(6));
        struct wer_cpu_storage storage = { .format = format, .pixels = sampler.levels[0].pixels };
        const struct wer_target texture = { .size = { sampler.levels[0].size[0], sampler.levels[0].size[1] },
                                            .format = format,
                                            .storage = &storage };
        assert_true(wer_use_quads(&texture, random_below(sampler.texel_bytes), &sampler));
        fill_coordinates(&sampler);
        const struct trial trial = by_pixel(WER_OP_SAMPLE_QUADS, WORD, &sampler);
        check(&trial);
        wer_arena_free(&storage.derived);
        free(storage.pixels);
    }
}

static void taps_are_added(void **state)
{
    (void)state;
    static uint32_t sums[2 * WER_REGISTER];
    for (int round = 0; round < 200 * set_count; round++) {
        struct wer_sampler sampler = random_sampler(1 << random_below(3), false, 1);
        fill_coordinates(&sampler);
        locate(&sampler);
        float weight = random_between(-0.5f, 0.5f), zeros[WER_RUN] = { 0 };
        for (int n = 0; n < WER_RUN; n++)
            registers[0][WER_RUN + n] = word_of_float(weight);
        struct wer_instruction tap = { .out.bank = WER_BY_PIXEL,
                                       .in = { { WER_BY_COLUMN, 0 },
                                               { WER_BY_ROW, 0 },
                                               { WER_CONSTANT, 0 },
                                               { WER_BY_COLUMN, WER_RUN } },
                                       .data = &sampler };
        const wer_banks banks = { zeros, (float *)registers[0], (float *)registers[1], (float *)sums };
        int rows = 1 + random_below(WER_ROWS);
        // Onto nothing, and then onto itself.
        sets[round % set_count]->operations[WER_OP_TAP](&tap, banks, rows);
        tap.in[2] = tap.out;
        sets[round % set_count]->operations[WER_OP_TAP](&tap, banks, rows);
        for (int n = 0; n < rows * WER_RUN; n++) {
            int16_t expected[4] = { 0 };
            for (int times = 0; times < 2; times++)
                plain_tap(&sampler, registers[0][n % WER_RUN], registers[1][n / WER_RUN], weight, expected);
            for (int c = 0; c < sampler.texel_bytes; c++)
                assert_int_equal((int16_t)(sums[c % 2 * WER_REGISTER + n] >> c / 2 * 16), expected[c]);
        }
        free(sampler.levels[0].pixels);
    }
}

static struct wer_sprite random_sprite(const uint32_t *quads, int side)
{
    struct wer_sprite sprite = { .tap_count = 1 + random_below(WER_SPRITE_TAPS),
                                 .words = 1 << random_below(3) };
    sprite.only_alpha = sprite.words == 1 && random_below(2);
    for (int i = 0; i < sprite.tap_count; i++) {
        struct wer_sprite_tap *tap = &sprite.taps[i];
        *tap = (struct wer_sprite_tap){ .quads = (const uint8_t *)quads,
                                        .columns = side,
                                        .last = side * side - 1,
                                        .weight = random_between(0, 1) / WER_SPRITE_GAIN };
        for (int axis = 0; axis < 2; axis++) {
            tap->start[axis] = random_below(side << 16);
            tap->across[axis] = random_below(40000) - 20000;
            tap->down[axis] = random_below(40000) - 20000;
        }
    }
    for (int c = 0; c < 4; c++) {
        bool is_tint = sprite.only_alpha && c < 3;
        int level = random_below(256);
        sprite.from[c] = random_below(sprite.words);
        sprite.scale[c] = is_tint ? 0 : random_between(-0.003f, 0.003f);
        sprite.bias[c] = (float)level / 255;
        sprite.tint |= is_tint ? level << 8 * c : 0;
    }
    return sprite;
}

enum { SPRITE_WIDTH = 300, SPRITE_HEIGHT = 12 };

static void check_sprite(const struct wer_kernels *set, const struct wer_sprite *sprite, bool halves)
{
    static uint32_t planes[2][SPRITE_HEIGHT][SPRITE_WIDTH], before[2][SPRITE_HEIGHT][SPRITE_WIDTH];
    int spans[SPRITE_HEIGHT][2] = { 0 }; // the first row is left alone
    for (int y = 0; y < SPRITE_HEIGHT; y++) {
        for (int side = 0; y > 0 && side < 2; side++)
            spans[y][side] = random_below(SPRITE_WIDTH + 1);
        for (int n = 0; n < 2 * SPRITE_WIDTH; n++)
            before[n % 2][y][n / 2] = planes[n % 2][y][n / 2] = random_word();
    }
    const struct wer_sprite_rows rows = { .spans = spans + 1,
                                          .top = 1,
                                          .count = SPRITE_HEIGHT - 1,
                                          .origin = { random_below(50), -random_below(50) },
                                          .planes = { planes[0][0], halves ? planes[1][0] : NULL },
                                          .stride = SPRITE_WIDTH,
                                          .blend = random_below(WER_BLEND_PREMULTIPLIED + 1),
                                          .alpha = random_below(WER_ALPHA_OVER + 1) };
    set->draw_sprite(sprite, &rows);
    for (int n = 0; n < SPRITE_HEIGHT * SPRITE_WIDTH; n++) {
        const int x = n % SPRITE_WIDTH, y = n / SPRITE_WIDTH;
        const bool drawn = x >= spans[y][0] && x < spans[y][1];
        uint32_t colour[2], expected[2] = { before[0][y][x], before[1][y][x] };
        plain_sprite(sprite, x - rows.origin[0], y - rows.origin[1], halves, colour);
        if (drawn && halves)
            plain_blend_halves(colour, expected, rows.blend, rows.alpha);
        else if (drawn)
            expected[0] = plain_blend_bytes(colour[0], expected[0], rows.blend, rows.alpha);
        for (int pair = 0; pair < 2; pair++)
            assert_true(is_same(halves ? HALVES : WORD, planes[pair][y][x], expected[pair]));
    }
}

static void sprites_are_drawn(void **state)
{
    (void)state;
    enum { SIDE = 40 };
    static uint32_t quads[4 * SIDE * SIDE];
    for (int i = 0; i < WER_COUNT(quads); i++)
        quads[i] = random_word();
    for (int round = 0; round < 200 * set_count; round++) {
        const struct wer_sprite sprite = random_sprite(quads, SIDE);
        check_sprite(sets[round % set_count], &sprite, random_below(3) == 0);
    }
}

static void shadows_are_compared(void **state)
{
    (void)state;
    for (int round = 0; round < 100; round++) {
        struct wer_sampler sampler = random_sampler(sizeof(float), false, 1);
        sampler.repeat = false;
        fill_coordinates(&sampler);
        struct trial trial = by_pixel(WER_OP_COMPARE, FLOAT, &sampler);
        check(&trial);
        free(sampler.levels[0].pixels);
    }
}

static void check_blend(bool halves, enum wer_blend blend, enum wer_alpha_rule rule)
{
    uint32_t from[2][WER_RUN], before[2][WER_RUN], expected[2][WER_RUN];
    uint32_t kept[WER_RUN];
    int count = 1 + random_below(WER_RUN);
    bool discards = random_below(2);
    uint32_t showing = random_below(4) ? ~0u : 0xffffff; // or all is transparent, which has a shortcut
    for (int x = 0; x < WER_RUN; x++) {
        uint32_t source[2] = { random_word() & showing, random_word() };
        uint32_t target[2] = { random_word(), random_word() };
        kept[x] = random_below(2);
        for (int pair = 0; pair < 2; pair++) {
            from[pair][x] = source[pair];
            before[pair][x] = target[pair];
        }
        bool drawn = x < count && (!discards || kept[x] != 0);
        if (drawn && halves)
            plain_blend_halves(source, target, blend, rule);
        else if (drawn)
            target[0] = plain_blend_bytes(source[0], target[0], blend, rule);
        for (int pair = 0; pair < 2; pair++)
            expected[pair][x] = target[pair];
    }
    for (int i = 0; i < set_count; i++) {
        uint32_t to[2][WER_RUN];
        memcpy(to, before, sizeof(to));
        struct wer_stroke stroke = { .to = { to[0], to[1] },
                                     .from = { from[0], from[1] },
                                     .kept = discards ? kept : NULL,
                                     .count = count };
        sets[i]->blend[halves](&stroke, blend, rule);
        for (int n = 0; n < 2 * WER_RUN; n++)
            if (!is_same(halves ? HALVES : WORD, to[n % 2][n / 2], expected[n % 2][n / 2]))
                fail_msg("blend %d with alpha rule %d in set %d (%s) gives %08x, not %08x", blend, rule, i,
                         sets[i]->name, to[n % 2][n / 2], expected[n % 2][n / 2]);
    }
}

static void rows_are_blended(void **state)
{
    (void)state;
    for (int round = 0; round < 100; round++)
        for (enum wer_blend blend = 0; blend <= WER_BLEND_PREMULTIPLIED; blend++)
            for (enum wer_alpha_rule rule = 0; rule <= WER_ALPHA_OVER; rule++)
                check_blend(round % 2, blend, rule);
}

static void planes_are_laid(void **state)
{
    (void)state;
    enum { ROOM = WER_RUN + WER_WIDEST };
    for (int round = 0; round < 100; round++) {
        const struct wer_plane planes[] = {
            { .value = random_between(-9, 9), .slopes = { random_between(-1, 1), random_between(-1, 1) } },
            { .value = float_of_word(awkward_word()) },
        };
        const float at[2] = { (float)random_below(4000) + 0.5f, (float)random_below(4000) + 0.5f };
        int length = 1 + random_below(WER_RUN);
        float start = planes[0].value + planes[0].slopes[1] * at[1];
        for (int i = 0; i < set_count; i++) {
            float bank[2 * ROOM];
            sets[i]->lay_planes(bank, (const int[]){ 0, ROOM }, planes, WER_COUNT(planes), at, length);
            for (int x = 0; x < length; x++) {
                float expected = (at[0] + (float)x) * planes[0].slopes[0] + start;
                assert_int_equal(word_of_float(bank[x]), word_of_float(expected));
                assert_int_equal(word_of_float(bank[ROOM + x]), word_of_float(planes[1].value));
            }
        }
    }
}

static void a_cap_is_never_passed(void **state)
{
    (void)state;
    assert_ptr_equal(wer_choose_kernels(WER_SIMD_AUTO), sets[0]);
    assert_ptr_equal(wer_choose_kernels(WER_SIMD_AVX512), sets[0]);
    assert_string_not_equal(wer_choose_kernels(WER_SIMD_AVX2)->name, "avx512");
    assert_string_equal(wer_choose_kernels(WER_SIMD_NEON)->name, wer_neon_kernels() ? "neon" : "baseline");
    assert_string_equal(wer_choose_kernels(WER_SIMD_BASELINE)->name, "baseline");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_is_exact),
        cmocka_unit_test(every_half_is_read_and_written),
        cmocka_unit_test(approximations_are_close),
        cmocka_unit_test(tables_and_rows_are_spread),
        cmocka_unit_test(pictures_are_filtered),
        cmocka_unit_test(quads_give_what_the_texture_does),
        cmocka_unit_test(taps_are_added),
        cmocka_unit_test(sprites_are_drawn),
        cmocka_unit_test(shadows_are_compared),
        cmocka_unit_test(rows_are_blended),
        cmocka_unit_test(planes_are_laid),
        cmocka_unit_test(approximations_keep_to_the_ends_of_their_ranges),
        cmocka_unit_test(a_cap_is_never_passed),
    };
    return cmocka_run_group_tests(tests, find_sets, NULL);
}

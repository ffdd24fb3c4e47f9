// Reading pictures where one coordinate changes only by column, and the other by row.
//
// Neighbouring columns mostly read neighbouring texels, which can then be loaded as a short stretch of a row,
// a window, and shuffled into place. That is several times cheaper than gathering them.

INLINE void locate_along(enum addressing addressing, int axis, const struct wer_instruction *it,
                         const wer_banks banks, int rows)
{
    const struct wer_sampler *sampler = it->data;
    const ints side = each(sampler->levels[0].size[axis]);
    for (int row = 0; row < rows; row++) {
        const float *coordinates = operand_row(it, banks, 0, row);
        float *out = wer_register_in(banks, it->out) + row * WER_RUN;
        for (int x = 0; x < WER_RUN; x += LANES)
            store_ints(out + x, locate(addressing, sampler, load(coordinates + x), side));
    }
}

KERNEL void run_LOCATE_X(const struct wer_instruction *it, const wer_banks banks, int rows)
{
    const struct wer_sampler *sampler = it->data;
    FOR_ADDRESSING(sampler, locate_along, 0, it, banks, rows);
}

KERNEL void run_LOCATE_Y(const struct wer_instruction *it, const wer_banks banks, int rows)
{
    const struct wer_sampler *sampler = it->data;
    FOR_ADDRESSING(sampler, locate_along, 1, it, banks, rows);
}

// A register of positions.
typedef int32_t __attribute__((may_alias)) position;

enum { WINDOW = 2 * LANES };

// How a vector of columns gets its texels, from the quickest way to the slowest.
enum fetching {
    IN_ORDER,    // they lie side by side: a shift by part of a texel, as in a blur
    ONE_VECTOR,  // the left ones lie within one: a picture that is enlarged
    ONE_WINDOW,  // a picture that is reduced by up to half
    TWO_WINDOWS, // or fourfold, or whose row starts again
    GATHERED,
};

// What one vector of columns reads.
struct columns {
    ints left, right; // the texels that each lies between
    enum fetching fetching;
    int firsts[2]; // texels of the windows
    bool wrap;     // some texel's neighbour is at the other end of the row
};

INLINE ints load_texels(struct layout layout, const uint8_t *at)
{
    return layout.bytes == 4 ? load_ints(at) : load_widened(at, layout.bytes);
}

// A mask of the texels that are not in the window.
INLINE ints outside_window(ints texels, int first)
{
    return (texels - first) & -WINDOW;
}

#if CAN_PICK
// Returns how the windows are to be read.
INLINE enum fetching place_windows(struct columns *c, const position *x, int width)
{
    const int ends[2] = { x[0] >> 8, x[LANES - 1] >> 8 };
    c->firsts[0] = WER_MIN(ends[0], ends[1]);
    if (!c->wrap && !lanes_set((c->left - c->firsts[0]) & -LANES))
        return ONE_VECTOR;

    const int margin = LANES >= 8 ? 2 : 0; // for columns that waver
    c->firsts[0] = width <= WINDOW ? 0 : WER_MAX(c->firsts[0] - margin, 0);
    if (!lanes_set(outside_window(c->left, c->firsts[0]) | outside_window(c->right, c->firsts[0])))
        return ONE_WINDOW;
    if (LANES <= 8) // so few are gathered as quickly
        return GATHERED;

    const bool mirrored = x[1] < x[0] && x[2] < x[1];
    c->firsts[0] = ends[mirrored];
    c->firsts[1] = WER_MAX(ends[!mirrored] + 2 - WINDOW, 0);
    unsigned missed = 0;
    for (int side = 0; side < 2; side++) {
        const ints texels = side ? c->right : c->left;
        missed |=
            lanes_set(outside_window(texels, c->firsts[0])) & lanes_set(outside_window(texels, c->firsts[1]));
    }
    return missed ? GATHERED : TWO_WINDOWS;
}

INLINE struct pair read_window(struct layout layout, const uint8_t *row, const struct columns *c, int first)
{
    ints low = load_texels(layout, row + first * layout.bytes);
    ints high = load_texels(layout, row + (first + LANES) * layout.bytes);
    return (struct pair){ .left = pick(low, high, c->left - first),
                          .right = pick(low, high, c->right - first) };
}
#endif

INLINE struct columns find_columns(const position *x, int width)
{
    const ints fixed = load_ints(x);
    const ints wraps = fixed > (width - 1) * 256;
    struct columns c = { .left = fixed >> 8,
                         .right = ((fixed >> 8) + 1) & ~wraps,
                         .firsts = { x[0] >> 8 },
                         .wrap = lanes_set(wraps) };
    c.fetching = c.wrap || lanes_set(c.left - c.firsts[0] - lane_numbers()) ? GATHERED : IN_ORDER;
#if CAN_PICK
    if (c.fetching == GATHERED)
        c.fetching = place_windows(&c, x, width);
#endif
    return c;
}

// Calls an inline function with the way of fetching as a constant.
#define FOR_FETCHING(c, function, ...)          \
    do {                                        \
        if ((c).fetching == IN_ORDER)           \
            function(IN_ORDER, __VA_ARGS__);    \
        else if ((c).fetching == ONE_VECTOR)    \
            function(ONE_VECTOR, __VA_ARGS__);  \
        else if ((c).fetching == ONE_WINDOW)    \
            function(ONE_WINDOW, __VA_ARGS__);  \
        else if ((c).fetching == TWO_WINDOWS)   \
            function(TWO_WINDOWS, __VA_ARGS__); \
        else                                    \
            function(GATHERED, __VA_ARGS__);    \
    } while (0)

// Too many rows are read at once for the processor to follow.
INLINE void prefetch_along(struct layout layout, const uint8_t *texels)
{
    __builtin_prefetch(texels + 2 * WER_RUN * layout.bytes);
}

INLINE struct pair row_pair(enum fetching fetching, struct layout layout, const struct wer_level *level,
                            const struct columns *c, int row)
{
    const uint8_t *pixels = level->pixels + (size_t)row * level->stride;
    if (fetching == GATHERED) {
        struct pair pair = gather(layout, pixels, (bits)(c->left * layout.bytes));
        if (c->wrap)
            pair.right = choose(c->right == 0, each(load_ints(pixels)[0]), pair.right);
        return pair;
    }
    const uint8_t *first = pixels + c->firsts[0] * layout.bytes;
    prefetch_along(layout, first);
    struct pair pair = { .left = load_texels(layout, first),
                         .right = load_texels(layout, first + layout.bytes) };
#if CAN_PICK
    if (fetching == ONE_VECTOR) {
        pair.left = permute(pair.left, c->left - c->firsts[0]);
        pair.right = permute(pair.right, c->left - c->firsts[0]);
    } else if (fetching != IN_ORDER) {
        pair = read_window(layout, pixels, c, c->firsts[0]);
    }
    if (fetching == TWO_WINDOWS) {
        const struct pair other = read_window(layout, pixels, c, c->firsts[1]);
        pair.left = choose(outside_window(c->left, c->firsts[0]) != 0, other.left, pair.left);
        pair.right = choose(outside_window(c->right, c->firsts[0]) != 0, other.right, pair.right);
    }
#endif
    return pair;
}

// What a batch's rows read.
struct rows {
    int count;
    int32_t upper[WER_MAX(WER_ROWS, LANES)], lower[WER_MAX(WER_ROWS, LANES)];
    int32_t weights[WER_MAX(WER_ROWS, LANES)];
    bool on_texels;   // none lies between two rows of the picture
    bool consecutive; // each one's upper is the last one's lower
};

INLINE void find_rows(struct layout layout, const position *y, int count, int height, struct rows *out)
{
    unsigned between = 0, skips = 0;
    for (int row = 0; row < WER_ROWS; row += LANES) {
        const ints fixed = load_ints(y + row);
        store_ints(out->upper + row, fixed >> 8);
        store_ints(out->lower + row, following(fixed >> 8, each(height)));
        store_ints(out->weights + row, weight_of(layout, fixed));
        between |= lanes_set(fixed & 255) << row;
        skips |= lanes_set((fixed >> 8) - lane_numbers() - ((y[0] >> 8) + row)) << row;
    }
    out->count = count;
    out->on_texels = !(between & ((1u << count) - 1));
    out->consecutive = !(skips & ((1u << count) - 1));
}

INLINE void filter_columns(enum fetching fetching, struct layout layout, const struct wer_level *level,
                           const struct columns *c, ints across, const struct rows *rows, float *out)
{
    const int count = rows->count;
    if (rows->on_texels) {
        const bool mixes = lanes_set(across);
        for (int row = 0; row < count; row++) {
            const struct pair pair = row_pair(fetching, layout, level, c, rows->upper[row]);
            store_ints(out + row * WER_RUN,
                       mixes ? close_texel(layout, mix_pair(layout, pair, across)) : pair.left);
        }
        return;
    }
    // A row of texels mostly serves several of pixels.
    struct opened lower = { 0 };
    for (int row = 0, lower_row = -1; row < count;) {
        const int top = rows->upper[row];
        const struct opened upper =
            top == lower_row ? lower : mix_pair(layout, row_pair(fetching, layout, level, c, top), across);
        lower_row = rows->lower[row];
        lower = mix_pair(layout, row_pair(fetching, layout, level, c, lower_row), across);
        do {
            store_ints(out + row * WER_RUN,
                       close_texel(layout, mix(layout, upper, lower, each(rows->weights[row]))));
            row++;
        } while (row < count && rows->upper[row] == top);
    }
}

// Whether each column is on the centre of the texel after the last one's.
INLINE bool lands_one_to_one(const position *x)
{
    ints misses = { 0 };
    for (int i = 0; i < WER_RUN; i += LANES)
        misses |= load_ints(x + i) - ((lane_numbers() + i) << 8) - (x[0] & ~255);
    return !lanes_set(misses);
}

INLINE void copy_rows(struct layout layout, const struct wer_level *level, int left, const struct rows *rows,
                      float *out)
{
    for (int row = 0; row < rows->count; row++) {
        const uint8_t *texels =
            level->pixels + (size_t)rows->upper[row] * level->stride + left * layout.bytes;
        for (int x = 0; x < WER_RUN; x += LANES) {
            prefetch_along(layout, texels + x * layout.bytes);
            store_ints(out + row * WER_RUN + x, load_texels(layout, texels + x * layout.bytes));
        }
    }
}

// Each column's texels and weights serve every row.
INLINE void sample_grid(struct layout layout, const struct wer_level level, const position *x,
                        const position *y, int count, float *out)
{
    struct rows rows;
    find_rows(layout, y, count, level.size[1], &rows);
    if (rows.on_texels && lands_one_to_one(x)) {
        copy_rows(layout, &level, x[0] >> 8, &rows, out);
        return;
    }
    for (int i = 0; i < WER_RUN; i += LANES) {
        const struct columns c = find_columns(x + i, level.size[0]);
        FOR_FETCHING(c, filter_columns, layout, &level, &c, weight_of(layout, load_ints(x + i)), &rows,
                     out + i);
    }
}

KERNEL void run_SAMPLE_GRID(const struct wer_instruction *it, const wer_banks banks, int rows)
{
    const struct wer_sampler *sampler = it->data;
    const position *x = (const position *)wer_register_in(banks, it->in[0]);
    const position *y = (const position *)wer_register_in(banks, it->in[1]);
    FOR_LAYOUT(sampler, sample_grid, sampler->levels[0], x, y, rows, wer_register_in(banks, it->out));
}

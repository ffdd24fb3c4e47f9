// Drawing plain sprites, without the interpreter: see sprite.h.
//
// Rows are cut into vectors, and a list of those goes through a few short loops. So no branch depends on the
// length of a row, and each load's address is known long before it is needed.

enum { SPRITE_VECTORS = 384 / LANES };

struct vector_list {
    int32_t x[SPRITE_VECTORS + LANES], y[SPRITE_VECTORS + LANES]; // of each one's first pixel, in the target
    int32_t lengths[SPRITE_VECTORS];
    int count;
};

typedef floats sprite_sums[4][SPRITE_VECTORS];

// Where one tap reads.
struct tap_places {
    uint32_t firsts[2][SPRITE_VECTORS + LANES]; // by axis, for each vector's first pixel
    bits lanes[2];                              // and from there to the others
    uint32_t offsets[SPRITE_VECTORS * LANES];
};

INLINE bits place_of(const struct tap_places *places, int axis, int vector)
{
    return places->lanes[axis] + places->firsts[axis][vector];
}

INLINE void place_tap(int words, const struct wer_sprite_tap tap, const int origin[2],
                      const struct vector_list *list, struct tap_places *restrict out)
{
    const int count = list->count;
    for (int axis = 0; axis < 2; axis++) {
        out->lanes[axis] = (bits)lane_numbers() * tap.across[axis];
        for (int i = 0; i < count; i += LANES) {
            const bits x = (bits)load_ints(list->x + i) - (uint32_t)origin[0];
            const bits y = (bits)load_ints(list->y + i) - (uint32_t)origin[1];
            store_ints(out->firsts[axis] + i,
                       (ints)(x * tap.across[axis] + y * tap.down[axis] + tap.start[axis]));
        }
    }
    for (int i = 0; i < count; i++) {
        // Lanes past the end of a span can lie anywhere.
        const bits index = (place_of(out, 1, i) >> 16) * tap.columns + (place_of(out, 0, i) >> 16);
        store_ints(out->offsets + i * LANES, (ints)(index * (4 * words)) & (index <= tap.last));
    }
    THROUGH_MEMORY(out->offsets);
}

INLINE floats filter_quad(ints quad, bits x, bits y)
{
    // Across, the signed bytes are right - 128 and -right. Down, the shorts are 256 - below and below.
    const shorts right = (shorts)low_byte_twice((ints)(x >> 8)) >> 1;
    const shorts below = (shorts)low_byte_twice((ints)(y >> 8));
    const shorts across = right * (uint16_t)-255 + 128;
    const shorts down = (below ^ (shorts)each(0xffff)) + (shorts)each(257);
    return to_floats(weigh_shorts(weigh_bytes(quad, (ints)across), down));
}

INLINE void add_sprite_tap(int words, bool is_first, const uint8_t *quads, float weight,
                           const struct tap_places *places, int count, sprite_sums sums)
{
    for (int i = 0; i < count; i++) {
        const uint32_t *offsets = places->offsets + i * LANES;
        ints read[4];
        if (words == 1)
            read[0] = load_words(quads, offsets);
        for (int word = 0; word + 1 < words; word += 2) {
            const struct pair pair = load_pairs(quads + 4 * word, offsets);
            read[word] = pair.left;
            read[word + 1] = pair.right;
        }
        const bits x = place_of(places, 0, i), y = place_of(places, 1, i);
        for (int word = 0; word < words; word++) {
            const floats share = filter_quad(read[word], x, y) * weight;
            sums[word][i] = is_first ? share : sums[word][i] + share;
        }
    }
}

INLINE void add_sprite_taps(int words, const struct wer_sprite *sprite, const int origin[2],
                            const struct vector_list *list, sprite_sums sums)
{
    // Placing them all first lets the stores of offsets finish before they are loaded.
    struct tap_places places[WER_SPRITE_TAPS];
    for (int i = 0; i < sprite->tap_count; i++)
        place_tap(words, sprite->taps[i], origin, list, &places[i]);
    add_sprite_tap(words, true, sprite->taps[0].quads, sprite->taps[0].weight, &places[0], list->count, sums);
    for (int i = 1; i < sprite->tap_count; i++)
        add_sprite_tap(words, false, sprite->taps[i].quads, sprite->taps[i].weight, &places[i], list->count,
                       sums);
}

INLINE floats sprite_channel(const struct wer_sprite *sprite, const sprite_sums sums, int channel, int vector)
{
    return sums[sprite->from[channel]][vector] * sprite->scale[channel] + sprite->bias[channel];
}

// Storing part of a vector is slow in most sets, and a thread has whole rows to itself. So wherever the row
// has room, what lies past the span is stored again as it was.
INLINE void blend_span_vector(ints colour, uint32_t *to, int length, bool has_room, enum wer_blend blend,
                              enum wer_alpha_rule rule)
{
    if (!has_room) {
        store_first(to, blend_texels(colour, load_first(to, length), blend, rule), length);
        return;
    }
    const ints before = load_ints(to);
    store_ints(to, choose(lane_numbers() < length, blend_texels(colour, before, blend, rule), before));
}

// The sprite and its rows are copies, which no store of a pixel can be thought to change.
INLINE void blend_sprite_bytes(enum wer_blend blend, enum wer_alpha_rule rule, bool only_alpha,
                               const struct wer_sprite sprite, const struct wer_sprite_rows rows,
                               const struct vector_list *list, const sprite_sums sums)
{
    for (int i = 0, count = list->count; i < count; i++) {
        ints colour;
        if (only_alpha)
            colour = (ints)(to_byte(sprite_channel(&sprite, sums, 3, i)) << 24 | sprite.tint);
        else
            colour = pack_colour(sprite_channel(&sprite, sums, 0, i), sprite_channel(&sprite, sums, 1, i),
                                 sprite_channel(&sprite, sums, 2, i), sprite_channel(&sprite, sums, 3, i));
        uint32_t *to = rows.planes[0] + (size_t)list->y[i] * rows.stride + list->x[i];
        blend_span_vector(colour, to, list->lengths[i], list->x[i] + LANES <= rows.stride, blend, rule);
    }
}

INLINE void blend_sprite_halves(const struct wer_sprite *sprite, const struct wer_sprite_rows *rows,
                                const struct vector_list *list, const sprite_sums sums)
{
    for (int i = 0; i < list->count; i++) {
        uint32_t colour[2][LANES];
        struct wer_stroke stroke = { .from = { colour[0], colour[1] },
                                     .count = WER_MIN(list->lengths[i], LANES) };
        for (int pair = 0; pair < 2; pair++) {
            store_ints(colour[pair], pack_halves(sprite_channel(sprite, sums, 2 * pair, i),
                                                 sprite_channel(sprite, sums, 2 * pair + 1, i), false));
            stroke.to[pair] = rows->planes[pair] + (size_t)list->y[i] * rows->stride + list->x[i];
        }
        blend_halves_by(rows->blend, stroke, rows->alpha);
    }
}

KERNEL __attribute__((noinline)) void draw_vectors(const struct wer_sprite *sprite,
                                                   const struct wer_sprite_rows *rows,
                                                   const struct vector_list *list)
{
    sprite_sums sums;
    if (sprite->words == 1)
        add_sprite_taps(1, sprite, rows->origin, list, sums);
    else if (sprite->words == 2)
        add_sprite_taps(2, sprite, rows->origin, list, sums);
    else
        add_sprite_taps(4, sprite, rows->origin, list, sums);

    if (rows->planes[1])
        blend_sprite_halves(sprite, rows, list, sums);
    else if (sprite->only_alpha)
        FOR_BLEND(rows->blend, rows->alpha, blend_sprite_bytes, true, *sprite, *rows, list, sums);
    else
        FOR_BLEND(rows->blend, rows->alpha, blend_sprite_bytes, false, *sprite, *rows, list, sums);
}

KERNEL void draw_sprite(const struct wer_sprite *sprite, const struct wer_sprite_rows *rows)
{
    struct vector_list list = { 0 };
    int count = 0;
    for (int row = 0; row < rows->count; row++) {
        const int right = rows->spans[row][1];
        for (int x = rows->spans[row][0]; x < right; x += LANES) {
            __builtin_prefetch(rows->planes[0] + (size_t)(rows->top + row) * rows->stride + x + LANES - 1, 1);
            list.x[count] = x;
            list.y[count] = rows->top + row;
            list.lengths[count] = WER_MIN(right - x, LANES);
            if (++count < SPRITE_VECTORS)
                continue;
            list.count = count;
            draw_vectors(sprite, rows, &list);
            count = 0;
        }
    }
    list.count = count;
    if (count > 0)
        draw_vectors(sprite, rows, &list);
}

// What the sets of four lanes share: they have no masked loads or stores, and no products of bytes.

INLINE ints load_first(const uint32_t *at, int count)
{
    if (count == LANES)
        return load_ints(at);
    return (ints)(bits){ at[0], count > 1 ? at[1] : 0, count > 2 ? at[2] : 0, 0 };
}

INLINE void store_first(uint32_t *at, ints x, int count)
{
    if (count == LANES) {
        store_ints(at, x);
        return;
    }
    at[0] = x[0];
    if (count > 1)
        at[1] = x[1];
    if (count > 2)
        at[2] = x[2];
}

INLINE ints load_words(const uint8_t *base, const uint32_t *offsets)
{
    int32_t words[LANES];
    for (int lane = 0; lane < LANES; lane++)
        memcpy(&words[lane], base + offsets[lane], sizeof(*words));
    return (ints){ words[0], words[1], words[2], words[3] };
}

INLINE shorts weigh_bytes(ints bytes, ints weights)
{
    typedef int16_t signed_shorts __attribute__((vector_size(4 * LANES)));
    shorts first = (shorts)((signed_shorts)((shorts)weights << 8) >> 8),
           second = (shorts)((signed_shorts)weights >> 8);
    return ((shorts)bytes & 255) * first + ((shorts)bytes >> 8) * second;
}

INLINE ints low_byte_twice(ints x)
{
    return in_both_halves(x & 255);
}

INLINE bits saturated_byte(ints x)
{
    return (bits)(((x > 0) & x) | (x > 255)) & 255;
}

INLINE ints pack_bytes(ints red, ints green, ints blue, ints alpha)
{
    return (ints)(saturated_byte(red) | saturated_byte(green) << 8 | saturated_byte(blue) << 16 |
                  saturated_byte(alpha) << 24);
}

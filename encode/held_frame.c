#include "encode/held_frame.h"

#include "core/image/image.h"
#include "encode/yuv.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_RUN = 32 * WER_PICTURE_TILE }; // pixels that are converted at a time
enum { TILES_A_THREAD = 48 };                 // fewer are done before another thread has woken

struct update {
    struct wer_held_frame *frame;
    const struct wer_picture *picture;
    const uint8_t *tiles; // those that may have changed; NULL for all
    int tile_columns;
};

static int parts_of(int length, int part)
{
    return (length + part - 1) / part;
}

bool wer_held_frame_alloc(struct wer_held_frame *frame, struct wer_error *err)
{
    if (!wer_check_size(frame->width, frame->height, err))
        return false;
    frame->number = -1;
    frame->columns = parts_of(frame->width, WER_BLOCK);
    frame->rows = parts_of(frame->height, WER_BLOCK);
    frame->strides[0] = frame->is_yuv ? frame->width : frame->width * 4;
    frame->strides[1] = frame->strides[2] = frame->is_yuv ? parts_of(frame->width, 2) : 0;
    size_t first_size = (size_t)frame->strides[0] * frame->height;
    size_t chroma_size = (size_t)frame->strides[1] * parts_of(frame->height, 2);
    frame->size = first_size + 2 * chroma_size;

    frame->planes[0] = malloc(frame->size);
    frame->changed = calloc(frame->columns, frame->rows);
    if (!frame->planes[0] || !frame->changed)
        return wer_fail_memory(err);
    frame->planes[1] = frame->planes[0] + first_size;
    frame->planes[2] = frame->planes[1] + chroma_size;
    return true;
}

// For each byte of a run in each plane, the bits that have changed in any row of one row of blocks.
typedef uint8_t differences[3][4 * LONGEST_RUN];

WER_VECTORISED static void merge(const struct wer_held_frame *frame, uint8_t *restrict held,
                                 const uint8_t *restrict fresh, size_t size, uint8_t *restrict changed_bits)
{
    // Fresh pages must not be read first: each would then fault twice.
    if (frame->number == 0) {
        memcpy(held, fresh, size);
        return;
    }
    for (size_t i = 0; i < size; i++) {
        changed_bits[i] |= held[i] ^ fresh[i];
        held[i] = fresh[i];
    }
}

// Takes `width` pixels of the row `y`, from `left` on.
static void take_row(const struct update *update, int left, int width, int y, differences changed_bits)
{
    struct wer_held_frame *frame = update->frame;
    size_t picture_stride = (size_t)frame->width * 4;
    const uint8_t *row = update->picture->pixels + y * picture_stride + (size_t)left * 4;
    uint8_t *held = frame->planes[0] + (size_t)y * frame->strides[0];
    if (!frame->is_yuv) {
        merge(frame, held + (size_t)left * 4, row, (size_t)width * 4, changed_bits[0]);
        return;
    }

    uint8_t luma[LONGEST_RUN];
    wer_yuv_luma(&wer_bt709, row, width, luma);
    merge(frame, held + left, luma, width, changed_bits[0]);
    if (y % 2)
        return;
    uint8_t chroma[2][LONGEST_RUN / 2];
    const uint8_t *below = y + 1 < frame->height ? row + picture_stride : row;
    wer_yuv_chroma(&wer_bt709, row, below, width, chroma[0], chroma[1]);
    for (int i = 0; i < 2; i++) {
        held = frame->planes[1 + i] + (size_t)(y / 2) * frame->strides[1 + i];
        merge(frame, held + left / 2, chroma[i], parts_of(width, 2), changed_bits[1 + i]);
    }
}

static bool has_any_bit(const uint8_t *bytes, int count)
{
    uint64_t any = 0;
    for (int i = 0; i < count; i += sizeof(any)) {
        uint64_t word;
        memcpy(&word, bytes + i, sizeof(word));
        any |= word;
    }
    return any != 0;
}

// Takes a run of one row of blocks, and marks those that change.
static void take_blocks(const struct update *update, int left, int width, int top)
{
    struct wer_held_frame *frame = update->frame;
    const int blocks = parts_of(width, WER_BLOCK), planes = frame->is_yuv ? 3 : 1;
    const int block_bytes[3] = { frame->is_yuv ? WER_BLOCK : 4 * WER_BLOCK, WER_BLOCK / 2, WER_BLOCK / 2 };
    differences changed_bits;
    for (int i = 0; i < planes; i++)
        memset(changed_bits[i], 0, (size_t)blocks * block_bytes[i]);
    for (int y = top; y < WER_MIN(top + WER_BLOCK, frame->height); y++)
        take_row(update, left, width, y, changed_bits);

    uint8_t *changed = frame->changed + (size_t)(top / WER_BLOCK) * frame->columns + left / WER_BLOCK;
    for (int i = 0; frame->number > 0 && i < planes; i++)
        for (int block = 0; block < blocks; block++)
            changed[block] |= has_any_bit(changed_bits[i] + block * block_bytes[i], block_bytes[i]);
}

static bool may_have_changed(const struct update *update, int x, int tile_row)
{
    return !update->tiles || update->tiles[tile_row * update->tile_columns + x / WER_PICTURE_TILE];
}

static void take_row_of_tiles(void *user, int tile_row, int worker)
{
    (void)worker;
    const struct update *update = user;
    int width = update->frame->width;
    int top = tile_row * WER_PICTURE_TILE;
    int bottom = WER_MIN(top + WER_PICTURE_TILE, update->frame->height);
    for (int left = 0; left < width;) {
        int right = left;
        while (right < width && right - left < LONGEST_RUN && may_have_changed(update, right, tile_row))
            right += WER_PICTURE_TILE;
        if (right == left) {
            left += WER_PICTURE_TILE;
            continue;
        }
        for (int y = top; y < bottom; y += WER_BLOCK)
            take_blocks(update, left, WER_MIN(right, width) - left, y);
        left = right;
    }
}

static int count_marks(const uint8_t *marks, int count)
{
    int marked = 0;
    for (int i = 0; i < count; i++)
        marked += marks[i] != 0;
    return marked;
}

void wer_held_frame_update(struct wer_held_frame *frame, const struct wer_picture *picture,
                           struct wer_thread_pool *pool)
{
    assert(picture->width == frame->width && picture->height == frame->height);
    frame->number++;
    bool is_first = frame->number == 0;
    int block_count = frame->columns * frame->rows;
    memset(frame->changed, is_first, block_count);
    frame->changed_count = 0;
    if (picture->repeated && !is_first)
        return;

    struct update update = { .frame = frame,
                             .picture = picture,
                             .tiles = is_first ? NULL : picture->changed,
                             .tile_columns = parts_of(frame->width, WER_PICTURE_TILE) };
    int tile_rows = parts_of(frame->height, WER_PICTURE_TILE);
    int tile_count = update.tile_columns * tile_rows;
    int to_read = update.tiles ? count_marks(update.tiles, tile_count) : tile_count;
    wer_thread_pool_run(pool, take_row_of_tiles, &update, tile_rows, to_read / TILES_A_THREAD);
    frame->changed_count = count_marks(frame->changed, block_count);
}

void wer_held_frame_free(struct wer_held_frame *frame)
{
    free(frame->planes[0]);
    free(frame->changed);
    *frame = (struct wer_held_frame){ 0 };
}

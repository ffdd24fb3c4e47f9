// What stands still is coded once and finely, in a key frame or when it has come to rest, and is skipped from
// then on. What moves is coded more coarsely, unless it is smooth. The numbers are fitted so that real
// wallpapers come out no larger and no worse than at x264's crf 18.
#include "encode/guide.h"

#include "encode/lead_back.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { AT_REST = 8, FINE = 255 };         // ages
enum { SAMPLED_BLOCKS = 256, FLAT = 64 }; // the second is an energy
enum { AT_SEAM = 7 };                     // the quantiser of a loop's last frame

enum { RECENT_FRAMES = 16 };

bool wer_guide_start(struct wer_guide *guide, int block_count, struct wer_error *err)
{
    guide->ages = malloc(block_count);
    if (!guide->ages)
        return wer_fail_memory(err);
    return true;
}

// The sum of the squared deviations from the block's mean.
static double energy_of(const struct wer_held_frame *frame, int plane, int column, int row)
{
    int side = plane == 0 ? WER_BLOCK : WER_BLOCK / 2;
    const uint8_t *line = frame->planes[plane] + ((size_t)row * frame->strides[plane] + column) * side;
    int sum = 0, squares = 0;
    for (int y = 0; y < side; y++, line += frame->strides[plane]) {
        for (int x = 0; x < side; x++) {
            sum += line[x];
            squares += line[x] * line[x];
        }
    }
    return squares - (double)sum * sum / (side * side);
}

// Of some of the changed blocks, in doublings of energy: from -8 where all is smooth to about 4. Errors show
// most where it is low. The mean is weighted as the errors are, and flat blocks have none.
static double detail_of(const struct wer_held_frame *frame)
{
    int spacing = (frame->changed_count / SAMPLED_BLOCKS + 1) | 1;
    int seen = 0, sampled = 0;
    double sum = 0;
    for (int row = 0; row < frame->height / WER_BLOCK; row++) {
        for (int column = 0; column < frame->width / WER_BLOCK; column++) {
            if (!frame->changed[row * frame->columns + column] || seen++ % spacing)
                continue;
            double energy = 0;
            for (int plane = 0; plane < 3; plane++)
                energy += energy_of(frame, plane, column, row);
            if (energy <= FLAT)
                continue;
            sum += cbrt(energy);
            sampled++;
        }
    }
    return sampled > 0 ? 3 * log2(sum / sampled) - 14.4 : -8;
}

// Slow change takes few bytes, and what is spent on it lasts for many frames, so it is coded finely. The less
// of the picture stands still, the more the rest counts towards its quality, and the finer that must be.
static double moving_quantiser(const struct wer_guide *guide, const struct wer_held_frame *frame)
{
    double detail = detail_of(frame);
    double finest = WER_CLAMP(20.8 + detail, 16.6, 20.6);
    double coarsest = fmin(21 + 1.2 * fmax(detail - 0.8, 0), 22.4 + detail);
    double bytes_a_block = (guide->recent_bytes + 1) / (guide->recent_blocks + 1);
    double moving_share = (double)frame->changed_count / (frame->columns * frame->rows);
    return WER_CLAMP(20.1 + 2.5 * log2(bytes_a_block), finest, coarsest) - 1.8 * moving_share;
}

static double still_quantiser(double detail)
{
    return WER_CLAMP(17 + detail, 9, 13);
}

// Returns how many blocks have come to rest since they were last coded finely.
static int grow_older(struct wer_guide *guide, const struct wer_held_frame *frame)
{
    int resting = 0;
    for (int i = 0; i < frame->columns * frame->rows; i++) {
        if (frame->changed[i])
            guide->ages[i] = 0;
        else if (guide->ages[i] < AT_REST)
            guide->ages[i]++;
        resting += guide->ages[i] == AT_REST;
    }
    return resting;
}

// x264 can be told to skip a block only in a P-frame that follows the frame it refers to. That is faster than
// B-frames, and larger, so it is for frames that take few bytes either way.
static bool is_nearly_still(const struct wer_guide *guide, const struct wer_held_frame *frame)
{
    int block_count = frame->columns * frame->rows;
    double bytes_a_frame = guide->recent_bytes / RECENT_FRAMES;
    return frame->changed_count * 20 < block_count && bytes_a_frame * 12 < block_count;
}

static enum wer_frame_type choose_type(const struct wer_guide *guide, const struct wer_held_frame *frame)
{
    if (frame->number % guide->key_interval == 0)
        return WER_FRAME_KEY;
    bool is_last = (frame->number + 1) % guide->key_interval == 0;
    if (is_last || guide->b_frames == WER_MOST_B_FRAMES)
        return WER_FRAME_P;
    if (guide->b_frames == 0 && is_nearly_still(guide, frame))
        return WER_FRAME_P;
    return guide->b_frames == 1 ? WER_FRAME_B_REFERENCE : WER_FRAME_B;
}

struct wer_frame_choice wer_guide_next(struct wer_guide *guide, const struct wer_held_frame *frame)
{
    int block_count = frame->columns * frame->rows;
    enum wer_frame_type type = choose_type(guide, frame);
    bool is_b = type == WER_FRAME_B || type == WER_FRAME_B_REFERENCE;
    guide->b_frames = is_b ? guide->b_frames + 1 : 0;
    if (frame->number == 0)
        guide->still = still_quantiser(detail_of(frame));
    if (frame->number <= 1 || (!is_b && frame->changed_count > 0))
        guide->moving = moving_quantiser(guide, frame);

    // After an opening or a cut, most of the picture has been coded as something that moves.
    int resting = frame->number > 0 ? grow_older(guide, frame) : 0;
    bool refreshes = type == WER_FRAME_P && resting > block_count / 3 && resting > 2 * frame->changed_count;
    double quantiser = guide->moving;
    if (type == WER_FRAME_KEY || refreshes) {
        memset(guide->ages, FINE, block_count);
        quantiser = guide->still;
    } else if (is_b) {
        quantiser += type == WER_FRAME_B_REFERENCE ? 3 : 5; // less, or nothing, is predicted from these
    }

    // Fine frames are dear, and only the last few show across the seam.
    double nearness = pow(wer_nearness_to_seam(frame->number, guide->loop_frames), 3);
    double finest = is_b ? AT_SEAM + 8 : AT_SEAM;
    quantiser += nearness * fmin(finest - quantiser, 0);
    return (struct wer_frame_choice){ .type = type, .quantiser = (int)lround(quantiser) };
}

void wer_guide_count_bytes(struct wer_guide *guide, int bytes, int changed_blocks)
{
    const double kept = 1 - 1.0 / RECENT_FRAMES;
    guide->recent_bytes = kept * guide->recent_bytes + bytes * exp2((guide->moving - 21) / 3.5);
    guide->recent_blocks = kept * guide->recent_blocks + changed_blocks;
}

void wer_guide_free(struct wer_guide *guide)
{
    free(guide->ages);
    guide->ages = NULL;
}

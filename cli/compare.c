#include "cli/cli.h"

#include <inttypes.h>
#include <stdlib.h>

static void print_comparison(const struct wer_comparison *c)
{
    const struct wer_difference *d = &c->difference;
    puts(c->reason_count ? "fail" : "pass");
    for (int i = 0; i < c->reason_count; i++)
        printf("  %s\n", c->reasons[i]);
    if (c->frames[0] > 1 || c->frames[1] > 1)
        printf("frames      %" PRId64 " and %" PRId64 ", of which %" PRId64
               " fail; the worst, below, is frame %" PRId64 "\n",
               c->frames[0], c->frames[1], c->failed_frames, c->worst_frame);
    printf("sharpness   %.3f and %.3f\nluma p99    %d and %d\n", c->sharpness[0], c->sharpness[1],
           c->luma_p99[0], c->luma_p99[1]);
    if (c->width[0] == c->width[1] && c->height[0] == c->height[1])
        printf("MAD         %.4f\np99, max    %d, %d\nworst tile  %.4f at %d,%d\nPSNR        %.2f dB\n",
               d->mad, d->p99, d->max, d->worst_tile_mad, d->worst_tile_x, d->worst_tile_y, d->psnr);
}

int run_compare(struct request *request)
{
    struct wer_comparison comparison;
    struct wer_error err;
    if (!wer_compare_files(request->input, request->operands.items[1], &request->thresholds,
                           request->heat_map, &comparison, &err))
        return report_failure(request, &err);
    if (request->json) {
        char *text = wer_comparison_json(&comparison);
        if (!text)
            return report_failure(request, &(struct wer_error){ WER_E_SYSTEM, "out of memory" });
        puts(text);
        free(text);
    } else if (!request->quiet || comparison.reason_count) {
        print_comparison(&comparison);
    }
    return comparison.reason_count ? EXIT_DIFFERENT : EXIT_DONE;
}

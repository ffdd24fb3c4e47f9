#include "clip/auto_focus.h"

#include "clip/probe.h"
#include "core/scene/builtin_properties.h"
#include "core/scene/scene.h"

#include <math.h>
#include <stdlib.h>

// Times the detail of the middle. With less, leaves and streets would draw the crop away from a smooth face.
#define CLEARLY_MORE 1.75

enum { PLACES = 33 }; // that are tried, from one end of the canvas to the other

struct crop {
    int axis;     // the one that is cut
    double reach; // from its middle to its edge, as a share of the canvas
};

static bool has_own_alignment(const struct wer_scene *scene)
{
    return wer_builtin_number(scene, "alignment") != 0 ||
           wer_builtin_number(scene, "alignmentposition") != 50;
}

static struct crop crop_of(const struct wer_scene *scene, const struct wer_render_opts *opts)
{
    double share_of_width = (double)opts->width * scene->height / ((double)opts->height * scene->width);
    if (share_of_width < 1)
        return (struct crop){ .axis = 0, .reach = share_of_width / 2 };
    return (struct crop){ .axis = 1, .reach = 1 / share_of_width / 2 };
}

// Squared, so that a few strong outlines outweigh much faint texture.
static double detail_at(const struct wer_image *image, int x, int y)
{
    const int row = 4 * image->width;
    const uint8_t *pixel = image->pixels + (size_t)y * row + 4 * x;
    int slope = 0;
    for (int i = 0; i < 3; i++)
        slope += abs(pixel[i + 4] - pixel[i - 4]) + abs(pixel[i + row] - pixel[i - row]);
    return slope * slope;
}

// What lies near the crop's edge counts for little, since it is cut through.
static double detail_around(const struct wer_image *image, struct crop crop, double middle)
{
    double sum = 0;
    for (int y = 1; y < image->height - 1; y++) {
        for (int x = 1; x < image->width - 1; x++) {
            double place = crop.axis == 0 ? (x + 0.5) / image->width : (y + 0.5) / image->height;
            double distance = (place - middle) / crop.reach;
            if (fabs(distance) < 1)
                sum += (1 - distance * distance) * detail_at(image, x, y);
        }
    }
    return sum;
}

static double find_best_middle(const struct wer_image *image, struct crop crop)
{
    double best = 0.5;
    double most = CLEARLY_MORE * detail_around(image, crop, best);
    for (int i = 0; i < PLACES; i++) {
        double middle = crop.reach + (1 - 2 * crop.reach) * i / (PLACES - 1);
        double detail = detail_around(image, crop, middle);
        if (detail > most) {
            most = detail;
            best = middle;
        }
    }
    return best;
}

// As it is halfway through the clip.
static bool draw_whole_canvas(struct wer_scene *scene, const struct wer_render_opts *opts,
                              struct wer_image *image, struct wer_error *err)
{
    struct wer_render_opts whole = *opts;
    whole.width = whole.screen[0] = scene->width;
    whole.height = whole.screen[1] = scene->height;
    whole.zoom = 0;
    whole.start += wer_scene_seconds(opts, opts->frames / 2);
    return wer_probe_still(scene, wer_probe_opts(&whole), image, err);
}

bool wer_choose_focus(struct wer_scene *scene, struct wer_render_opts *opts, struct wer_error *err)
{
    if (scene->width == 0 || opts->fit != WER_FIT_COVER || has_own_alignment(scene))
        return true;
    const struct crop crop = crop_of(scene, opts);
    struct wer_image image = { 0 };
    bool ok = draw_whole_canvas(scene, opts, &image, err);
    if (ok)
        opts->focus[crop.axis] = (float)find_best_middle(&image, crop);
    wer_image_free(&image);
    return ok;
}

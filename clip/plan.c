#include "clip/plan.h"

#include "clip/auto_focus.h"
#include "clip/opening.h"
#include "clip/renderer.h"
#include "core/base/limits.h"
#include "core/base/machine.h"
#include "core/media/track.h"
#include "core/scene/builtin_properties.h"
#include "core/scene/shot.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>

#define DEFAULT_SECONDS 10.0
#define LOOP_LEEWAY 0.2   // of a length that the user did not choose, either way
#define LEAST_SECONDS 3.0 // that a limit on bytes may cut a clip to
#define LEAST_RATE 10.0   // and may halve its rate to
#define LATE_START 5.0    // a still or a loop waits until most openings are over
#define SOUND_SHARE 0.2   // of a limit on bytes

enum { FASTEST_SOURCE = 240 };
enum { LEAST_SOUND_BIT_RATE = 24000 };

struct planner {
    struct wer_subject *subject;
    struct wer_scene *scene;
    struct wer_clip_plan *plan;
    struct wer_render_opts *render;   // the plan's
    const struct wer_clip_opts *opts; // likewise
    const struct wer_output_format *format;
};

static int64_t frames_in(const struct wer_render_opts *render, double seconds)
{
    return (int64_t)WER_CLAMP(round(seconds * render->fps.num / render->fps.den), 1, 1e15);
}

static void set_size(struct wer_clip *clip, int width, int height)
{
    clip->render.width = clip->encoding.width = width;
    clip->render.height = clip->encoding.height = height;
    clip->render.native_size = false;
}

static void settle_rate(struct planner *p)
{
    const struct wer_wallpaper *wallpaper = &p->scene->wallpaper;
    bool has_own_rate =
        wallpaper->seconds > 0 && wallpaper->rate[0] <= (int64_t)FASTEST_SOURCE * wallpaper->rate[1];
    if (!p->opts->fps_given && p->format->fps.num > 0)
        p->render->fps = p->format->fps;
    else if (!p->opts->fps_given && has_own_rate)
        p->render->fps = (struct wer_ratio){ .num = wallpaper->rate[0], .den = wallpaper->rate[1] };
    p->plan->clip.encoding.fps = p->render->fps;
    bool is_ours = !p->opts->fps_given || p->opts->fps_suggested;
    p->plan->may_halve_rate = is_ours && !p->opts->frames_given && p->format->kind != WER_OUTPUT_STILL &&
                              wer_frame_rate(p->render) >= 2 * LEAST_RATE && p->render->fps.den < INT_MAX / 2;
}

// Where colour is kept at half the resolution, a side must be even.
static int round_down_to(int side, int step)
{
    return WER_MAX(side - side % step, step);
}

static bool settle_size(struct planner *p, struct wer_error *err)
{
    struct wer_clip *clip = &p->plan->clip;
    struct wer_encoding encoding = { 0 };
    clip->encoding.width = clip->encoding.height = 0;
    if (p->format->kind == WER_OUTPUT_VIDEO &&
        !wer_choose_encoding(clip->output, &clip->encoding, &encoding, err))
        return false;
    const struct wer_pixel_format *pixels = encoding.pixels;
    p->render->even_size = pixels && pixels->width_step > 1;
    if (!p->opts->size_given && p->format->longer_side > 0)
        p->render->longer_side = p->format->longer_side;
    const struct wer_scene shaped = { .width = p->subject->shape[0], .height = p->subject->shape[1] };
    int size[2];
    if (!wer_render_size(&shaped, p->render, size, err))
        return false;
    int width = round_down_to(size[0], pixels ? pixels->width_step : 1);
    int height = round_down_to(size[1], pixels ? pixels->height_step : 1);
    if (pixels && (width != size[0] || height != size[1]))
        wer_report(&p->scene->diags, WER_DIAG_FITTED, "%s cannot be %dx%d, so the clip is %dx%d",
                   pixels->name, size[0], size[1], width, height);
    set_size(clip, width, height);
    p->plan->may_shrink = !p->opts->size_given || p->opts->size_suggested;
    return true;
}

static bool settle_start(struct planner *p, struct wer_error *err)
{
    const struct wer_scene *scene = p->scene;
    bool has_own_timing = scene->shot || scene->track || scene->wallpaper.seconds > 0;
    bool is_ours = p->opts->auto_start || !p->opts->start_given;
    p->plan->seeks_calm = p->opts->loop && is_ours && !has_own_timing;
    bool skips_opening = p->opts->auto_start || p->plan->seeks_calm; // a loop would cross-fade with it
    double *opening = &p->subject->opening;
    if (skips_opening && isnan(*opening) && !wer_find_opening(p->scene, p->render, opening, err))
        return false;
    if (p->opts->auto_start)
        p->render->start = *opening;
    else if (p->plan->seeks_calm)
        p->render->start = fmax(*opening, LATE_START);
    else if (is_ours && p->format->kind == WER_OUTPUT_STILL)
        p->render->start = LATE_START;
    return true;
}

static bool settle_track(struct planner *p, struct wer_error *err)
{
    const struct wer_track *track = p->scene->track;
    if (!p->opts->audio_start_given)
        return true;
    if (!track)
        return wer_fail(err, WER_E_USAGE, "--audio-start needs --audio FILE");
    if (p->opts->audio_start >= track->seconds)
        return wer_fail(err, WER_E_USAGE, "--audio-start %g is past the end of %s, which lasts %.4g s",
                        p->opts->audio_start, track->input.path, track->seconds);
    p->render->audio_offset = p->opts->audio_start - p->render->start;
    return true;
}

// In scene time, from the clip's start.
static double seconds_left_of_track(const struct wer_scene *scene, const struct wer_render_opts *render)
{
    return scene->track ? scene->track->seconds - render->audio_offset - render->start : 0;
}

// A clip is as long as its shot. A video plays a track to its end. A video wallpaper goes round once, unless
// that would make a long GIF. 0 if it has no such length.
static double natural_seconds(const struct planner *p)
{
    const struct wer_scene *scene = p->scene;
    double left = scene->wallpaper.seconds;
    if (p->format->kind == WER_OUTPUT_VIDEO && scene->track)
        left = seconds_left_of_track(scene, p->render);
    double longest =
        p->opts->duration > 0 ? fmax(p->opts->duration, p->opts->longest_duration) : DEFAULT_SECONDS;
    if (p->format->kind == WER_OUTPUT_ANIMATION && left > longest * p->render->speed)
        left = 0;
    if (scene->shot && scene->shot->seconds > 0)
        left = scene->shot->seconds - p->render->start;
    return fmax(left, 0) / fmax(p->render->speed, 0.001);
}

static struct wer_length_range exactly(int64_t frames)
{
    return (struct wer_length_range){ .least = frames, .most = frames };
}

static struct wer_length_range range_of_duration(const struct planner *p)
{
    int64_t least = frames_in(p->render, p->opts->duration);
    int64_t most = frames_in(p->render, fmax(p->opts->duration, p->opts->longest_duration));
    if (!p->opts->loop)
        return exactly(most);
    return (struct wer_length_range){ .least = least, .most = most, .by_pictures = true };
}

static struct wer_length_range default_range(const struct planner *p)
{
    int64_t frames = frames_in(p->render, DEFAULT_SECONDS);
    int64_t leeway = p->opts->loop ? (int64_t)((double)frames * LOOP_LEEWAY) : 0;
    return (struct wer_length_range){ .least = frames - leeway, .most = frames + leeway };
}

static bool choose_range(struct planner *p, struct wer_error *err)
{
    struct wer_clip_plan *plan = p->plan;
    const struct wer_shot *shot = p->scene->shot;
    bool has_duration = p->opts->duration > 0;
    bool is_ours = false;
    if (p->opts->frames_given) {
        plan->range = exactly(p->render->frames);
    } else if (has_duration && !p->opts->duration_suggested) {
        plan->range = range_of_duration(p);
    } else if (p->format->kind == WER_OUTPUT_STILL) {
        plan->range = exactly(1);
    } else if (shot && shot->endless_step && !has_duration) {
        return wer_fail(err, WER_E_USAGE, "%s: step %d never ends, so the clip needs --duration or --frames",
                        plan->clip.scene.shot, shot->endless_step);
    } else if (natural_seconds(p) > 0 && !(shot && shot->endless_step)) {
        plan->range = exactly(frames_in(p->render, natural_seconds(p)));
    } else {
        plan->range = has_duration ? range_of_duration(p) : default_range(p);
        is_ours = true;
    }
    plan->fewest_frames = plan->range.least;
    double least_seconds = fmax(LEAST_SECONDS, p->opts->fade[0] + p->opts->fade[1]);
    if (is_ours)
        plan->fewest_frames = WER_MIN(plan->range.least, frames_in(p->render, least_seconds));
    return true;
}

static bool settle_length(struct planner *p, struct wer_error *err)
{
    if (!choose_range(p, err))
        return false;
    p->render->frames = p->plan->range.most;
    if (p->format->kind == WER_OUTPUT_STILL && p->render->frames > 1)
        return wer_fail(err, WER_E_USAGE,
                        "%s can hold only one frame; for %" PRId64
                        ", give a folder/ or a name such as f%%04d.png",
                        p->plan->clip.output, p->render->frames);
    if (p->plan->range.least < p->plan->range.most &&
        wer_scene_seconds(p->render, p->render->frames) > WER_MAX_SECONDS)
        return wer_fail(err, WER_E_LIMIT, "the clip ends past the limit of %d s of scene time",
                        WER_MAX_SECONDS);
    double fades = p->opts->fade[0] + p->opts->fade[1];
    if (fades > 0 && frames_in(p->render, fades) > p->plan->range.least)
        return wer_fail(err, WER_E_USAGE, "--fade takes %g s, but the clip lasts %.4g s", fades,
                        (double)p->plan->range.least / wer_frame_rate(p->render));
    return true;
}

static void settle_sound(struct planner *p)
{
    p->render->sound = p->format->kind == WER_OUTPUT_VIDEO && !p->opts->mute;
    int *bit_rate = &p->plan->clip.encoding.sound_bit_rate;
    double seconds = (double)p->render->frames / wer_frame_rate(p->render);
    double share = SOUND_SHARE * (double)p->opts->max_bytes * 8 / seconds;
    if (p->opts->max_bytes > 0 && share < *bit_rate)
        *bit_rate = (int)fmax(share, LEAST_SOUND_BIT_RATE);
}

static bool check_options(const struct planner *p, struct wer_error *err)
{
    const struct wer_clip_opts *opts = p->opts;
    const char *output = p->plan->clip.output;
    if (opts->frames_given && opts->duration > 0)
        return wer_fail(err, WER_E_USAGE, "give --frames or --duration, not both");
    if (opts->longest_duration > opts->duration && !opts->loop && !opts->duration_suggested)
        return wer_fail(err, WER_E_USAGE, "a range of durations is searched for a loop; add --loop");
    if (p->format->kind == WER_OUTPUT_STILL && opts->loop)
        return wer_fail(err, WER_E_USAGE, "%s is a still, and cannot loop", output);
    if (p->format->kind == WER_OUTPUT_STILL && (opts->fade[0] > 0 || opts->fade[1] > 0))
        return wer_fail(err, WER_E_USAGE, "%s is a still, and cannot fade", output);
    bool can_be_fitted = p->format->kind == WER_OUTPUT_VIDEO || p->format->kind == WER_OUTPUT_ANIMATION ||
                         p->format == wer_output_format_named("jpg");
    if (opts->max_bytes > 0 && !can_be_fitted)
        return wer_fail(err, WER_E_USAGE, "%s: --max-size is for a video, a GIF, a WebP or a JPEG", output);
    return true;
}

bool wer_plan_clip(struct wer_subject *subject, const struct wer_clip *clip, struct wer_clip_plan *plan,
                   struct wer_error *err)
{
    *plan = (struct wer_clip_plan){ .clip = *clip };
    struct planner p = { .subject = subject,
                         .scene = subject->scene,
                         .plan = plan,
                         .render = &plan->clip.render,
                         .opts = &plan->clip.opts,
                         .format = wer_output_format_of(clip->output) };
    struct wer_encoding unused;
    if (!p.format) // this says which there are
        return wer_choose_encoding(clip->output, &clip->encoding, &unused, err);
    if (clip->render.background.kind == WER_BACKGROUND_TRANSPARENT)
        plan->clip.encoding.alpha = true;
    if (clip->encoding.threads == 0)
        plan->clip.encoding.threads = wer_thread_count(clip->render.threads);
    plan->clip.render.speed *= wer_playback_rate(subject->scene);
    if (!check_options(&p, err))
        return false;
    settle_rate(&p);
    if (!settle_size(&p, err) || !settle_start(&p, err) || !settle_track(&p, err) || !settle_length(&p, err))
        return false;
    if (clip->opts.auto_focus && !wer_choose_focus(p.scene, p.render, err))
        return false;
    settle_sound(&p);
    return true;
}

bool wer_plan_loop(struct wer_scene *scene, struct wer_clip_plan *plan, struct wer_error *err)
{
    struct wer_render_opts *render = &plan->clip.render;
    if (!plan->clip.opts.loop)
        return true;
    bool has_range = plan->range.least < plan->range.most;
    if (has_range && !wer_choose_loop_length(scene, render, plan->range, err))
        return false;
    // A length that was found by its pictures belongs to its start.
    bool start_is_free = plan->seeks_calm && !(has_range && plan->range.by_pictures);
    if (start_is_free && !wer_choose_loop_start(scene, render, err))
        return false;
    render->loop = wer_loop_of(render);
    return true;
}

// Clips that are written together differ only in their outputs, and in what a still cannot have.
bool wer_plans_share_frames(const struct wer_clip_plan *a, const struct wer_clip_plan *b)
{
    const struct wer_render_opts *first = &a->clip.render, *second = &b->clip.render;
    if (a->clip.opts.max_bytes > 0 || b->clip.opts.max_bytes > 0)
        return false;
    bool same_size = first->width == second->width && first->height == second->height;
    bool same_length = a->range.least == b->range.least && a->range.most == b->range.most;
    bool same_rate = first->fps.num == second->fps.num && first->fps.den == second->fps.den;
    bool same_start = first->start == second->start && a->seeks_calm == b->seeks_calm;
    return same_size && same_length && same_rate && same_start && a->clip.opts.loop == b->clip.opts.loop;
}

static struct wer_ratio half_of(struct wer_ratio rate)
{
    if (rate.num % 2 == 0)
        return (struct wer_ratio){ .num = rate.num / 2, .den = rate.den };
    return (struct wer_ratio){ .num = rate.num, .den = rate.den * 2 };
}

void wer_plan_shorten(struct wer_clip_plan *plan, struct wer_compromise compromise)
{
    struct wer_length_range *range = &plan->range;
    range->most = WER_MAX(llround((double)range->most * compromise.length), plan->fewest_frames);
    int64_t least = range->most;
    if (plan->clip.opts.loop)
        least = WER_MAX(llround((double)range->most * (1 - LOOP_LEEWAY)), plan->fewest_frames);
    range->least = WER_MIN(range->least, least);
    if (compromise.half_rate) {
        range->least = (range->least + 1) / 2;
        range->most = (range->most + 1) / 2;
        plan->clip.render.fps = plan->clip.encoding.fps = half_of(plan->clip.render.fps);
    }
    plan->clip.render.frames = range->most;
}

static int scale_to_even(int side, double scale)
{
    return 2 * (int)fmax(round(side * scale / 2), 1);
}

void wer_clip_lower_quality(struct wer_clip *clip, struct wer_compromise compromise)
{
    if (compromise.raises_crf)
        clip->encoding.crf = compromise.crf;
    if (compromise.scale < 1)
        set_size(clip, scale_to_even(clip->render.width, compromise.scale),
                 scale_to_even(clip->render.height, compromise.scale));
}

static void report_cut_of(struct wer_scene *scene, const struct wer_render_opts *render, const char *source,
                          double seconds)
{
    if (seconds > wer_scene_seconds(render, render->frames + 1))
        wer_report(&scene->diags, WER_DIAG_CUT_SHORT,
                   "the clip has only %.4g s of the %s's %.4g s; --duration %.6g takes it all",
                   wer_scene_seconds(render, render->frames), source, seconds, seconds / render->speed);
}

void wer_report_cut(struct wer_scene *scene, const struct wer_clip *clip)
{
    const struct wer_clip_opts *opts = &clip->opts;
    bool was_chosen = opts->frames_given || (opts->duration > 0 && !opts->duration_suggested);
    if (was_chosen || wer_output_kind(clip->output) == WER_OUTPUT_STILL)
        return;
    report_cut_of(scene, &clip->render, "video", scene->wallpaper.seconds);
    report_cut_of(scene, &clip->render, "sound", seconds_left_of_track(scene, &clip->render));
}

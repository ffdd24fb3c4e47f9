#include "werender/regress.h"

#include "core/format/install.h"
#include "golden/check.h"
#include "golden/disk.h"
#include "golden/jobs.h"
#include "golden/names.h"
#include "golden/origin.h"
#include "golden/report.h"
#include "golden/store.h"
#include "werender/werender.h"

#include <string.h>
#include <xxhash.h>

#define DEFAULT_TIMEOUT 300
#define JOURNAL ".unfinished" // which is there only until the report is written

struct regress {
    struct wer_regress_opts opts; // first, since the jobs take this for their own
    struct wer_arena arena;
    struct wer_library library;
    struct wer_report report;
    struct wer_table owned; // the store's folders that have a wallpaper
    const char *journal;
    uint64_t options_hash;
};

static uint64_t hash_options(struct wer_arena *arena, const struct wer_regress_opts *opts)
{
    const struct wer_check_opts *check = &opts->check;
    cJSON *json = wer_new_object(arena);
    wer_put_options(arena, json, "options", check);
    wer_put_text(arena, json, "assets", check->scene.assets);
    wer_put_number(arena, json, "backend", check->render.backend);
    wer_put_number(arena, json, "device", check->render.device);
    const char *text = wer_json_print(arena, json, false);
    return wer_hash_text(XXH3_64bits(&check->thresholds, sizeof(check->thresholds)), text ? text : "");
}

static uint64_t hash_premises(void *user, const struct wer_item *item)
{
    const struct regress *r = user;
    struct wer_arena arena = { 0 };
    uint64_t hash = wer_hash_dates(r->options_hash, wer_path(&arena, r->opts.golden, item->file_name));
    wer_arena_free(&arena);
    return hash;
}

static bool was_not_the_machine(void *user, const cJSON *row)
{
    (void)user;
    return !wer_json_get(row, "machine_fault");
}

static bool add_orphan(struct regress *r, struct wer_arena *scratch, const char *file_name,
                       struct wer_error *err)
{
    if (file_name[0] == '.' || wer_table_get(&r->owned, file_name) ||
        !wer_is_folder(wer_path(scratch, r->opts.golden, file_name)))
        return true;
    struct wer_golden golden = wer_golden_open(scratch, r->opts.golden, file_name);
    const char *name = golden.manifest ? wer_json_string(golden.manifest, "name") : file_name;
    const char *proper = wer_file_name_for(scratch, name);
    if (scratch->failed)
        return wer_fail_memory(err);
    if ((!golden.manifest && golden.fault.status == WER_E_MISSING) ||
        !wer_passes_filters(&r->opts.batch, name) ||
        !wer_falls_to_shard(&r->opts.batch, wer_hash_text(0, file_name)))
        return true;
    bool is_ours = golden.manifest && strcmp(proper, file_name) == 0;
    cJSON *row = wer_new_object(scratch);
    wer_put_text(scratch, row, "name", is_ours ? name : file_name);
    if (is_ours)
        wer_check_missing(scratch, golden.manifest, "it has a golden, but is not in the library", row);
    else
        wer_put_outcome(
            scratch, row, WER_FAILED,
            wer_arena_printf(scratch, "a golden of no wallpaper, which cannot be used: %s",
                             golden.manifest ? "its folder has been renamed" : golden.fault.message));
    return scratch->failed ? wer_fail_memory(err) : wer_report_add(&r->report, row, err);
}

static bool add_orphans(struct regress *r, struct wer_error *err)
{
    wer_names folders = { 0 };
    for (int i = 0; i < r->library.items.count; i++)
        if (!wer_table_set(&r->owned, &r->arena, r->library.items.items[i].file_name, r))
            return wer_fail_memory(err);
    bool ok = wer_folder_entries(&r->arena, r->opts.golden, &folders, err) || err->status == WER_E_MISSING;
    for (int i = 0; ok && i < folders.count; i++) {
        struct wer_arena scratch = { 0 };
        ok = add_orphan(r, &scratch, folders.items[i], err);
        ok = wer_wind_up(&scratch, ok, err);
    }
    return ok &&
           (r->library.filtered > 0 || r->report.rows.count > 0 || r->opts.batch.shard[1] > 1 ||
            wer_fail(err, WER_E_USAGE, "%s: no wallpaper's name matches the filter", r->opts.batch.library));
}

// When the machine has failed every scene, as with no GL, that is one fault, and not theirs.
static bool add_results(struct regress *r, struct wer_error *err)
{
    struct wer_error fault = { WER_OK, "" };
    bool ok = true, any_ran = false;
    for (int i = 0; ok && i < r->library.items.count; i++) {
        if (!r->library.items.items[i].chosen)
            continue;
        struct wer_arena scratch = { 0 };
        const cJSON *row = wer_jobs_result(&scratch, r->journal, &r->library.items.items[i], err);
        ok = row && wer_report_add(&r->report, row, err);
        any_ran |= wer_json_get(row, "cpu_ms") != NULL;
        if (wer_json_get(row, "machine_fault"))
            wer_set_error(&fault, WER_E_SYSTEM, "%s", wer_json_string(row, "reason"));
        ok = wer_wind_up(&scratch, ok, err);
    }
    return ok && (any_ran || !fault.status || wer_fail(err, WER_E_SYSTEM, "%s", fault.message));
}

static cJSON *make_head(struct regress *r)
{
    struct wer_arena *arena = &r->arena;
    const struct wer_batch_opts *batch = &r->opts.batch;
    cJSON *head = wer_new_object(arena);
    wer_put_number(arena, head, "version", WER_REPORT_VERSION);
    wer_put_text(arena, head, "werender", WER_VERSION);
    wer_put_text(arena, head, "library", wer_absolute_path(arena, batch->library));
    wer_put_text(arena, head, "golden", wer_absolute_path(arena, r->opts.golden));
    if (batch->shard[1] > 0) {
        cJSON *shard = wer_put_object(arena, head, "shard");
        wer_put_number(arena, shard, "index", batch->shard[0]);
        wer_put_number(arena, shard, "count", batch->shard[1]);
        wer_put_text(arena, shard, "names", wer_hex(arena, r->library.names_hash));
    }
    return head;
}

static bool run(struct regress *r, struct wer_error *err)
{
    struct wer_arena *arena = &r->arena;
    const struct wer_regress_opts *opts = &r->opts;
    const struct wer_jobs jobs = { .opts = &opts->batch,
                                   .default_timeout = DEFAULT_TIMEOUT,
                                   .journal = r->journal = wer_path(arena, opts->report, JOURNAL),
                                   .premises = hash_premises,
                                   .still_holds = was_not_the_machine,
                                   .work = wer_check_scene,
                                   .mourn = wer_check_failed,
                                   .user = r };
    r->options_hash = hash_options(arena, opts);
    if (arena->failed)
        return wer_fail_memory(err);
    if (strcmp(wer_absolute_path(arena, opts->golden), wer_absolute_path(arena, opts->report)) == 0)
        return wer_fail(err, WER_E_USAGE, "the goldens and the report need a folder each");
    if (!wer_library_find(arena, &opts->batch, &r->library, err) ||
        (opts->check.scene.assets && !wer_install_find_assets(arena, opts->check.scene.assets, err)))
        return false;
    r->report = (struct wer_report){ .arena = arena, .folder = opts->report, .head = make_head(r) };
    if (!add_orphans(r, err) || !wer_folder_lock(arena, opts->report, err) ||
        !wer_jobs_run(&jobs, &r->library, err) || !add_results(r, err) ||
        !wer_report_write(&r->report, opts->batch.listener, err))
        return false;
    wer_folder_sweep(r->journal, NULL, NULL);
    return true;
}

bool wer_regress(const struct wer_regress_opts *opts, struct wer_error *err)
{
    struct regress r = { .opts = *opts };
    bool ok = run(&r, err);
    return wer_wind_up(&r.arena, ok, err);
}

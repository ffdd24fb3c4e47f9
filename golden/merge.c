// Makes one report of several.
#include "golden/disk.h"
#include "golden/report.h"
#include "werender/regress.h"

#include <string.h>

struct merger {
    struct wer_arena arena;
    struct wer_report report;
    struct wer_table names, shards;
    const cJSON *split; // the "shard" of the first report that has one
};

static const char *shard_key(struct wer_arena *arena, double index)
{
    const char *key = wer_arena_printf(arena, "%g", index);
    return key ? key : "";
}

static bool note_shard(struct merger *m, const cJSON *shard, const char *path, struct wer_error *err)
{
    if (!m->split)
        m->split = wer_put_copy(&m->arena, wer_new_object(&m->arena), "shard", shard);
    const char *key = shard_key(&m->arena, wer_json_number(shard, "index"));
    if (m->arena.failed)
        return wer_fail_memory(err);
    if (wer_json_number(shard, "count") != wer_json_number(m->split, "count") ||
        strcmp(wer_json_string(shard, "names"), wer_json_string(m->split, "names")) != 0)
        return wer_fail(err, WER_E_INPUT,
                        "%s: a shard of another library, filter or count of shards than the others", path);
    if (wer_table_get(&m->shards, key))
        return wer_fail(err, WER_E_INPUT, "%s: shard %s is given twice", path, key);
    return wer_table_set(&m->shards, &m->arena, key, m) || wer_fail_memory(err);
}

static bool copy_files(const struct merger *m, const char *folder, const cJSON *row, struct wer_error *err)
{
    struct wer_arena scratch = { 0 };
    bool ok = true;
    for (const cJSON *file = wer_json_first(row, "files"); ok && file; file = file->next) {
        const char *name = cJSON_IsString(file) ? file->valuestring : "";
        struct wer_bytes bytes;
        ok = wer_report_fetch(&scratch, folder, name, &bytes, err) &&
             wer_report_attach(&scratch, m->report.folder, wer_new_object(&scratch), bytes,
                               strrchr(name, '.'), NULL, NULL, err);
    }
    return wer_wind_up(&scratch, ok, err);
}

static bool take_report(struct merger *m, struct wer_arena *scratch, const char *path, struct wer_error *err)
{
    const char *folder;
    const cJSON *json = wer_report_load(scratch, path, &folder, err), *shard = wer_json_get(json, "shard");
    if (!json || (shard && !note_shard(m, shard, path, err)))
        return false;
    cJSON *head = m->report.head;
    if (!shard && head->child &&
        strcmp(wer_json_string(json, "golden"), wer_json_string(head, "golden")) != 0)
        return wer_fail(err, WER_E_INPUT, "%s was made against other goldens than %s", path,
                        wer_json_string(head, "golden"));
    static const char *const kept[] = { "werender", "library", "golden" };
    wer_put_number(&m->arena, head, "version", WER_REPORT_VERSION);
    for (int i = 0; i < WER_COUNT(kept); i++)
        wer_put_copy(&m->arena, head, kept[i], wer_json_get(json, kept[i]));

    WER_JSON_EACH (row, json, "scenes") {
        const char *name = wer_json_string(row, "name");
        if (wer_table_get(&m->names, name))
            continue;
        if (!(wer_table_set(&m->names, &m->arena, name, m) || wer_fail_memory(err)) ||
            !copy_files(m, folder, row, err) || !wer_report_add(&m->report, row, err))
            return false;
    }
    return true;
}

// Or a machine that died would leave the report green.
static bool check_all_shards(struct merger *m, struct wer_error *err)
{
    double count = wer_json_number(m->split, "count");
    for (int index = 1; index <= count; index++)
        if (!wer_table_get(&m->shards, shard_key(&m->arena, index)))
            return wer_fail(err, WER_E_MISSING, "the report of shard %d/%g is not among them", index, count);
    return true;
}

bool wer_merge(struct wer_strings reports, const char *folder, struct wer_batch_listener listener,
               struct wer_error *err)
{
    struct merger m = { .report = { .arena = &m.arena, .folder = folder } };
    bool ok = ((m.report.head = wer_new_object(&m.arena)) || wer_fail_memory(err)) &&
              wer_folder_lock(&m.arena, folder, err);
    for (size_t i = reports.count; ok && i-- > 0;) { // backwards, so that the last word on a scene stands
        struct wer_arena scratch = { 0 };
        ok = take_report(&m, &scratch, reports.items[i], err);
        ok = wer_wind_up(&scratch, ok, err);
    }
    ok = ok && check_all_shards(&m, err) && wer_report_write(&m.report, listener, err);
    return wer_wind_up(&m.arena, ok, err);
}

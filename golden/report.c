#include "golden/report.h"

#include "core/base/text.h"
#include "encode/staged.h"
#include "golden/disk.h"
#include "golden/names.h"
#include "golden/store.h"
#include "werender/regress.h"

#include <fnmatch.h>
#include <libgen.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FILES "files/"

const char *const wer_outcome_names[] = { "failed", "blank", "frozen",  "changed",   "incomplete", "missing",
                                          "new",    "close", "skipped", "identical", NULL };

enum wer_outcome wer_outcome_of(const cJSON *row)
{
    int index = wer_index_of(wer_json_text(row, "status"), wer_outcome_names);
    return index < 0 ? WER_FAILED : index;
}

void wer_put_outcome(struct wer_arena *arena, cJSON *row, enum wer_outcome outcome, const char *reason)
{
    wer_put_text(arena, row, "status", wer_outcome_names[outcome]);
    wer_put_text(arena, row, "reason", reason);
}

static bool is_attachment_name(const char *name)
{
    return strspn(name, "0123456789abcdef") == 16 &&
           fnmatch(".@(png|jpg|json)", name + 16, FNM_EXTMATCH) == 0;
}

bool wer_report_attach(struct wer_arena *arena, const char *folder, cJSON *row, struct wer_bytes bytes,
                       const char *ending, cJSON *object, const char *key, struct wer_error *err)
{
    const char *file = wer_arena_printf(arena, FILES "%s%s", wer_bytes_hash(arena, bytes), ending);
    cJSON *files = (cJSON *)wer_json_get(row, "files");
    wer_put_text(arena, files ? files : wer_put_array(arena, row, "files"), NULL, file);
    if (object)
        wer_put_text(arena, object, key, file);
    if (arena->failed)
        return wer_fail_memory(err);
    struct wer_bytes there;
    return wer_report_fetch(arena, folder, file, &there, err) ||
           (wer_make_folders(wer_path(arena, folder, FILES), NULL, err) &&
            wer_write_file(wer_path(arena, folder, file), bytes.data, bytes.size, err));
}

bool wer_report_fetch(struct wer_arena *arena, const char *folder, const char *file, struct wer_bytes *bytes,
                      struct wer_error *err)
{
    if (!wer_starts_with(file, FILES) || !is_attachment_name(file + strlen(FILES)))
        return wer_fail(err, WER_E_INPUT, "%s: \"%s\" is not one of a report's files", folder, file);
    const char *path = wer_path(arena, folder, file);
    return wer_file_map(arena, path, bytes, err) &&
           (wer_starts_with(file + strlen(FILES), wer_bytes_hash(arena, *bytes)) ||
            wer_fail(err, WER_E_INPUT, "%s: damaged since the report was made", path)) &&
           (!arena->failed || wer_fail_memory(err));
}

cJSON *wer_report_load(struct wer_arena *arena, const char *path, const char **folder, struct wer_error *err)
{
    char *copy = wer_arena_printf(arena, "%s", path);
    if (!(copy || wer_fail_memory(err)))
        return NULL;
    bool names_file = !wer_is_folder(path) && (wer_ends_with(path, ".json") || wer_ends_with(path, ".html"));
    *folder = names_file ? dirname(copy) : path;
    if (!names_file || !wer_ends_with(path, ".json"))
        path = wer_path(arena, *folder, "report.json");
    cJSON *json = wer_json_load(arena, path, WER_REPORT_VERSION, err);
    bool whole = wer_json_text(json, "golden") && cJSON_IsArray(wer_json_get(json, "scenes"));
    WER_JSON_EACH (row, json, "scenes")
        whole &= wer_json_text(row, "name") && wer_json_text(row, "status");
    if (json && !whole)
        wer_set_error(err, WER_E_INPUT,
                      "%s: not a report: it needs \"golden\", and \"scenes\" with a name and status each",
                      path);
    return whole ? json : NULL;
}

bool wer_report_add(struct wer_report *report, const cJSON *row, struct wer_error *err)
{
    struct wer_arena *arena = report->arena;
    struct wer_row kept = { .name = wer_arena_printf(arena, "%s", wer_json_string(row, "name")),
                            .text = wer_json_print(arena, row, false),
                            .outcome = wer_outcome_of(row),
                            .severity = fmax(wer_json_number(row, "severity"), 0) };
    report->counts[kept.outcome]++;
    report->needing_look += kept.outcome < WER_CLOSE;
    WER_JSON_EACH (file, row, "files") {
        if (cJSON_IsString(file) && wer_starts_with(file->valuestring, FILES))
            wer_table_set(&report->files, arena, file->valuestring + strlen(FILES), report);
    }
    return (!arena->failed && WER_APPEND(arena, &report->rows, kept)) || wer_fail_memory(err);
}

static int worst_first(const void *first, const void *second)
{
    const struct wer_row *a = first, *b = second;
    if (a->outcome != b->outcome)
        return (int)a->outcome - (int)b->outcome;
    return a->severity != b->severity ? (a->severity < b->severity ? 1 : -1) : strcmp(a->name, b->name);
}

static bool print_forms(struct wer_report *report, struct wer_staged *files,
                        struct wer_batch_listener listener, struct wer_error *err)
{
    for (int form = 0; form < WER_REPORT_FORMS; form++)
        wer_report_forms[form].begin(files[form].file, report);
    for (int i = 0; i < report->rows.count; i++) {
        const struct wer_row *kept = &report->rows.items[i];
        cJSON *row = cJSON_Parse(kept->text);
        if (!row)
            return wer_fail_memory(err);
        for (int form = 0; form < WER_REPORT_FORMS; form++)
            wer_report_forms[form].row(files[form].file, report, i, row);
        if (listener.found)
            listener.found(listener.user, &(struct wer_finding){ kept->name, wer_outcome_names[kept->outcome],
                                                                 wer_json_string(row, "reason"),
                                                                 kept->outcome < WER_CLOSE });
        cJSON_Delete(row);
    }
    for (int form = 0; form < WER_REPORT_FORMS; form++)
        wer_report_forms[form].end(files[form].file, report);
    return !report->arena->failed || wer_fail_memory(err);
}

static bool is_unused(const void *user, const char *name)
{
    const struct wer_report *report = user;
    return wer_is_leftover(name) || (is_attachment_name(name) && !wer_table_get(&report->files, name));
}

bool wer_report_write(struct wer_report *report, struct wer_batch_listener listener, struct wer_error *err)
{
    struct wer_arena *arena = report->arena;
    if (report->rows.count > 0)
        qsort(report->rows.items, report->rows.count, sizeof(*report->rows.items), worst_first);
    cJSON *counts = wer_put_object(arena, report->head, "counts");
    for (int outcome = 0; outcome < WER_OUTCOMES; outcome++)
        wer_put_number(arena, counts, wer_outcome_names[outcome], report->counts[outcome]);

    struct wer_staged *files = WER_NEW(arena, struct wer_staged, WER_REPORT_FORMS);
    if (arena->failed)
        return wer_fail_memory(err);
    bool ok = true;
    for (int form = 0; ok && form < WER_REPORT_FORMS; form++)
        ok = wer_staged_open(&files[form], wer_path(arena, report->folder, wer_report_forms[form].file), err);
    ok = ok && print_forms(report, files, listener, err);
    for (int form = 0; ok && form < WER_REPORT_FORMS; form++)
        ok = wer_staged_close(&files[form], err);
    for (int form = 0; form < WER_REPORT_FORMS; form++) {
        ok = ok && wer_staged_commit(&files[form], err);
        wer_staged_discard(&files[form]);
    }
    if (ok)
        wer_folder_sweep(wer_path(arena, report->folder, FILES), is_unused, report);
    return ok;
}

char *wer_approve_command(const char *report, const char *name)
{
    struct wer_text text;
    if (!wer_text_open(&text))
        return NULL;
    fputs(report[0] == '-' || (name && name[0] == '-') ? "werender approve -- " : "werender approve ",
          text.out);
    wer_print_shell_word(text.out, report);
    if (name) {
        fputc(' ', text.out);
        wer_print_shell_word(text.out, name);
    }
    struct wer_arena arena = { 0 };
    const char *command = wer_text_close(&text, &arena);
    char *copy = command ? strdup(command) : NULL;
    wer_arena_free(&arena);
    return copy;
}

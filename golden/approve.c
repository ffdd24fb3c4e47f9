// The only writer of the golden store. It checks all that it is about to do before it does any of it.
#include "golden/disk.h"
#include "golden/names.h"
#include "golden/report.h"
#include "golden/sitting.h"

#include <string.h>

struct approver {
    struct wer_arena arena;
    const char *folder, *store;
    const cJSON *report;
    struct wer_table named;
    bool by_name;
    struct wer_batch_listener listener;
};

// What approving one row comes to.
struct change {
    struct wer_arena arena;
    struct wer_golden golden;
    cJSON *manifest; // NULL for a removal
    struct wer_bytes pictures[WER_MAX_TIMES];
    bool keeps_pictures;
};

static bool is_taken(const struct approver *a, const cJSON *row)
{
    const cJSON *approval = wer_json_get(row, "approval");
    return approval && (a->by_name ? wer_table_get(&a->named, wer_json_string(row, "name")) != NULL
                                   : cJSON_IsFalse(wer_json_get(approval, "needs_name")));
}

static bool load_candidate(const struct approver *a, struct change *change, const cJSON *approval,
                           struct wer_error *err)
{
    struct wer_arena *arena = &change->arena;
    const char *file = wer_json_string(approval, "manifest");
    struct wer_bytes *picture = change->pictures;
    if (!wer_report_fetch(arena, a->folder, file, picture, err) ||
        !(change->manifest = wer_manifest_load(arena, wer_path(arena, a->folder, file), err)))
        return false;
    WER_JSON_EACH (frame, change->manifest, "frames") {
        if (!(file = wer_arena_printf(arena, "files/%s.png", wer_json_string(frame, "bytes"))))
            return wer_fail_memory(err);
        if (!wer_report_fetch(arena, a->folder, file, picture++, err))
            return false;
    }
    // What people have written there stays, and stays in its place.
    for (const cJSON *member = change->golden.manifest ? change->golden.manifest->child : NULL; member;
         member = member->next)
        if (wer_index_of(member->string, (const char *[]){ "options", "thresholds", "note", NULL }) >= 0)
            wer_put_copy(arena, change->manifest, member->string, member);
    if (a->by_name)
        wer_put_bool(arena, change->manifest, "gaps_accepted",
                     wer_json_first(change->manifest, "gaps") != NULL);
    return true;
}

static bool prepare(const struct approver *a, struct change *change, const cJSON *row, struct wer_error *err)
{
    struct wer_arena *arena = &change->arena;
    const cJSON *approval = wer_json_get(row, "approval");
    const char *name = wer_json_string(row, "name"), *action = wer_json_string(approval, "action");
    const char *file_name = wer_file_name_for(arena, name);
    if (!file_name)
        return wer_fail_memory(err);
    struct wer_golden *golden = &change->golden;
    *golden = wer_golden_open(arena, a->store, file_name);
    bool may_be_unreadable =
        a->by_name && strcmp(action, "store") == 0 && golden->fault.status == WER_E_INPUT;
    if (!golden->manifest && golden->fault.status != WER_E_MISSING && !may_be_unreadable) {
        *err = golden->fault;
        return false;
    }
    if (strcmp(action, "store") == 0) {
        if (!load_candidate(a, change, approval, err))
            return false;
    } else if (strcmp(action, "excuse") == 0) {
        change->keeps_pictures = true;
        change->manifest = golden->manifest ? golden->manifest : wer_manifest_create(arena, name);
        wer_put_text(arena, change->manifest, "known_failure", wer_json_string(row, "reason"));
    } else if (strcmp(action, "remove") != 0) {
        return wer_fail(err, WER_E_INPUT, "%s: the action \"%s\" needs a newer werender", name, action);
    }
    const char *present = wer_manifest_identity(arena, golden->manifest);
    bool as_seen = strcmp(present, wer_json_string(approval, "based_on")) == 0,
         done_before = strcmp(present, wer_manifest_identity(arena, change->manifest)) == 0;
    if (arena->failed)
        return wer_fail_memory(err);
    return as_seen || done_before ||
           wer_fail(err, WER_E_USAGE,
                    "%s: its golden in %s is not the one that this report saw; run regress again, or give "
                    "--golden",
                    name, a->store);
}

static bool carry_out(struct change *change, struct wer_error *err)
{
    if (!change->manifest)
        return wer_golden_remove(&change->arena, &change->golden, err);
    return wer_golden_replace(&change->arena, &change->golden, change->manifest,
                              change->keeps_pictures ? NULL : change->pictures, err);
}

static void announce(const struct approver *a, const cJSON *row, bool taken)
{
    const char *name = wer_json_string(row, "name");
    bool open_gaps = !a->by_name && cJSON_IsFalse(wer_json_get(row, "gaps_accepted"));
    bool needs_look = taken ? open_gaps : wer_outcome_of(row) < WER_CLOSE;
    bool removed = strcmp(wer_json_string(wer_json_get(row, "approval"), "action"), "remove") == 0;
    if (!a->listener.found || (a->by_name ? !wer_table_get(&a->named, name) : !taken && !needs_look))
        return;
    struct wer_finding finding = { name, !taken ? "left" : removed ? "removed" : "approved", "", needs_look };
    if (!taken)
        finding.reason =
            wer_json_get(row, "approval") ? "it is approved only by name" : "there is nothing to approve";
    else if (open_gaps)
        finding.reason = "its pictures only: a gap is approved by name";
    a->listener.found(a->listener.user, &finding);
}

static bool go_through(const struct approver *a, bool for_real, struct wer_error *err)
{
    WER_JSON_EACH (row, a->report, "scenes") {
        struct change change = { 0 };
        bool taken = is_taken(a, row),
             ok = !taken || (prepare(a, &change, row, err) && (!for_real || carry_out(&change, err)));
        ok = wer_wind_up(&change.arena, ok, err);
        if (!ok)
            return false;
        if (for_real)
            announce(a, row, taken);
    }
    return true;
}

static bool note_names(struct approver *a, struct wer_strings names, struct wer_error *err)
{
    for (size_t i = 0; i < names.count; i++) {
        const char *name = wer_valid_utf8(&a->arena, names.items[i]);
        if (!name || !wer_table_set(&a->named, &a->arena, name, a))
            return wer_fail_memory(err);
        const cJSON *row = wer_json_first(a->report, "scenes");
        while (row && strcmp(wer_json_string(row, "name"), name) != 0)
            row = row->next;
        if (!row)
            return wer_fail(err, WER_E_USAGE, "the report in %s has no scene named \"%s\"", a->folder, name);
    }
    return true;
}

bool wer_approve(const char *report, struct wer_strings names, const char *golden,
                 struct wer_batch_listener listener, struct wer_error *err)
{
    struct approver a = { .by_name = names.count > 0, .listener = listener };
    a.report = wer_report_load(&a.arena, report, &a.folder, err);
    a.store = golden ? golden : wer_json_string(a.report, "golden");
    bool ok = a.report && note_names(&a, names, err) && wer_folder_lock(&a.arena, a.store, err) &&
              go_through(&a, false, err) && go_through(&a, true, err);
    return wer_wind_up(&a.arena, ok, err);
}

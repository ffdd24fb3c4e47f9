// The commands that deal in reports: regress, merge and approve.
#include "cli/options.h"
#include "cli/tally.h"

#include <stdlib.h>
#include <string.h>

// What a command has found so far. Listeners are given the tally's address, which is this one's too.
struct findings {
    struct tally tally;
    int exit_code;

    // Of the scenes that need a look, the one that is easiest to approve.
    enum wer_approval approval;
    char *name;
};

static void take_finding(void *user, const struct wer_finding *finding)
{
    struct findings *findings = user;
    listener_of(&findings->tally).found(&findings->tally, finding);
    if (!finding->needs_look || finding->approval <= findings->approval)
        return;
    free(findings->name);
    findings->name = strdup(finding->name);
    findings->approval = findings->name ? finding->approval : WER_NOT_APPROVABLE;
}

static struct wer_batch_listener listen_for(struct findings *findings)
{
    struct wer_batch_listener listener = listener_of(&findings->tally);
    listener.found = take_finding;
    return listener;
}

// Prints a command that would approve something, if any would. `opts` says which report.
static void suggest_approval(const struct findings *findings, struct wer_approve_opts opts)
{
    static const char *const leads[] = {
        [WER_APPROVED_BY_NAME] = "To accept one as it is: ",
        [WER_APPROVED_BY_PRUNING] = "To remove the goldens of those that are gone: ",
        [WER_APPROVED_PLAINLY] = "If these are as they should be: ",
    };
    if (findings->approval == WER_NOT_APPROVABLE)
        return;
    const char *name = findings->name;
    opts.names = (struct wer_strings){ .items = &name, .count = findings->approval == WER_APPROVED_BY_NAME };
    opts.prune = findings->approval == WER_APPROVED_BY_PRUNING;
    char *command = wer_approve_command_for(&opts);
    if (command)
        print_path(&findings->tally, leads[findings->approval], command, "");
    free(command);
}

static int approve(struct findings *findings, struct wer_approve_opts opts)
{
    struct request *request = findings->tally.request;
    opts.prune = request->prune;
    opts.listener = listen_for(findings);
    struct wer_error err;
    if (!wer_approve_with(&opts, &err))
        return report_failure(request, &err);
    if (findings->tally.total > 0)
        print_totals(&findings->tally);
    else if (!request->quiet)
        puts("There is nothing to approve.");
    suggest_approval(findings, opts);
    return EXIT_DONE;
}

// The report's folder is still locked, so --update approves this run and no other.
static void conclude(void *user, const char *run)
{
    struct findings *findings = user;
    struct request *request = findings->tally.request;
    struct wer_approve_opts opts = { .report = request->output, .run = run };
    print_totals(&findings->tally);
    print_path(&findings->tally, "Report: ", request->output, "/index.html");
    if (request->update) {
        free(findings->name);
        *findings = (struct findings){ .tally = { .request = request, .out = stdout } };
        opts.golden = request->golden;
        findings->exit_code = approve(findings, opts);
    } else {
        suggest_approval(findings, opts);
    }
    if (findings->exit_code == EXIT_DONE && findings->tally.needing_look)
        findings->exit_code = EXIT_DIFFERENT;
}

static struct wer_check_opts check_of(const struct request *request)
{
    return (struct wer_check_opts){ .scene = request->scene,
                                    .render = request->render,
                                    .times = request->times,
                                    .thresholds = request->thresholds };
}

// The copy lasts until the job's process ends.
static bool unshare_list(struct wer_strings *list)
{
    const char **copy = calloc(list->count + 1, sizeof(*copy));
    if (!copy)
        return false;
    for (size_t i = 0; i < list->count; i++)
        copy[i] = list->items[i];
    list->items = copy;
    return true;
}

static bool names_a_part(const char *option)
{
    static const char *const options[] = { "hide", "only", "show", "set", NULL };
    for (int i = 0; options[i]; i++)
        if (strcmp(option, options[i]) == 0)
            return true;
    return false;
}

static bool amend(struct wer_check_opts *check, const char *name, const char *value, struct wer_error *err)
{
    struct wer_scene_opts *scene = &check->scene;
    struct wer_strings *const lists[] = { &scene->hide, &scene->only, &scene->show, &scene->properties };
    for (size_t i = 0; i < sizeof(lists) / sizeof(lists[0]); i++)
        if (!unshare_list(lists[i]))
            return fail(err, WER_E_SYSTEM, "out of memory");
    struct request request = {
        .scene = *scene, .render = check->render, .times = check->times, .thresholds = check->thresholds
    };
    bool ok = set_scene_option(&request, name, value, err);
    *check = check_of(&request);
    if (names_a_part(name)) // for this one scene, so a name that it lacks is a mistake
        check->scene.lenient = false;
    return ok;
}

// What is wrong with the options together, or NULL. The library checks the rest.
static const char *find_misuse(const struct request *request)
{
    if (!request->input && !request->pictures)
        return "regress needs a LIBRARY, or --pictures DIR; --help has more";
    if (request->input && request->pictures)
        return "--pictures takes the place of a LIBRARY; give one of them";
    if (request->reference && (request->golden || request->update))
        return "--reference uses no goldens, so it takes neither --golden nor --update";
    if (request->reference && !request->output)
        return "regress --reference needs --report DIR";
    if (!request->reference && (!request->golden || !request->output))
        return "regress needs --golden DIR and --report DIR";
    if (request->prune && !request->update)
        return "--prune needs --update; or prune afterwards, with approve REPORT --prune";
    return NULL;
}

int run_regress(struct request *request)
{
    const char *misuse = find_misuse(request);
    if (misuse)
        return refuse(request, "%s", misuse);
    struct findings findings = { .tally = { .request = request, .out = stdout } };
    struct wer_regress_opts opts = { .batch = request->batch,
                                     .check = check_of(request),
                                     .golden = request->golden,
                                     .report = request->output,
                                     .amend = amend,
                                     .force = request->force,
                                     .on_report = { .written = conclude, .user = &findings },
                                     .player = request->player,
                                     .runs = request->runs,
                                     .pictures = request->pictures != NULL,
                                     .reference = request->reference };
    opts.check.scene.lenient = true; // the options serve a whole library
    opts.batch.library = request->pictures ? request->pictures : request->input;
    opts.batch.listener = listen_for(&findings);
    opts.batch.cancel = &interruption;
    catch_signals();
    struct wer_error err;
    bool ok = wer_regress(&opts, &err);
    free(findings.name);
    return ok ? findings.exit_code : report_failure(request, &err);
}

int run_merge(struct request *request)
{
    if (!request->output)
        return refuse(request, "merge needs -o DIR");
    struct findings findings = { .tally = { .request = request, .out = stdout } };
    struct wer_merge_opts opts = { .reports = request->operands,
                                   .folder = request->output,
                                   .force = request->force,
                                   .listener = listen_for(&findings),
                                   .on_report = { .written = conclude, .user = &findings } };
    catch_signals();
    struct wer_error err;
    bool ok = wer_merge_with(&opts, &err);
    free(findings.name);
    return ok ? findings.exit_code : report_failure(request, &err);
}

int run_approve(struct request *request)
{
    struct findings findings = { .tally = { .request = request, .out = stdout, .lists_all = true } };
    struct wer_approve_opts opts = {
        .report = request->input,
        .names = { .items = request->operands.items + 1, .count = request->operands.count - 1 },
        .golden = request->golden,
        .run = request->run,
    };
    catch_signals(); // so that it gets to its end
    int exit_code = approve(&findings, opts);
    free(findings.name);
    return exit_code;
}

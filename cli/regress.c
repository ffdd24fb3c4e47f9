// The commands that deal in reports: regress, merge and approve.
#include "cli/options.h"
#include "cli/tally.h"

#include <stdlib.h>

static int conclude(const struct tally *tally, const char *report, bool offers_approval)
{
    print_totals(tally);
    print_path(tally, "Report: ", report, "/index.html");
    char *command = tally->needing_look && offers_approval ? wer_approve_command(report, NULL) : NULL;
    if (command)
        print_path(tally, "If these are as they should be: ", command, "");
    free(command);
    return tally->needing_look ? EXIT_DIFFERENT : EXIT_DONE;
}

static int approve(struct tally *tally, const char *report, struct wer_strings names)
{
    struct wer_error err;
    if (!wer_approve(report, names, tally->request->golden, listener_of(tally), &err))
        return report_failure(tally->request, &err);
    if (tally->total > 0)
        print_totals(tally);
    else if (!tally->request->quiet)
        puts("There is nothing to approve.");
    char *command = tally->needing_look ? wer_approve_command(report, "NAME") : NULL;
    if (command)
        print_path(tally, "To accept one as it is: ", command, "");
    free(command);
    return EXIT_DONE;
}

static struct wer_check_opts check_of(const struct request *request)
{
    return (struct wer_check_opts){ request->scene, request->render, request->times, request->thresholds };
}

static bool amend(struct wer_check_opts *check, const char *name, const char *value, struct wer_error *err)
{
    struct request request = {
        .scene = check->scene, .render = check->render, .times = check->times, .thresholds = check->thresholds
    };
    bool ok = set_scene_option(&request, name, value, err);
    *check = check_of(&request);
    return ok;
}

int run_regress(struct request *request)
{
    if (!request->golden || !request->output)
        return refuse(request, "regress needs --golden DIR and --report DIR");
    struct tally tally = { .request = request, .out = stdout };
    struct wer_regress_opts opts = { request->batch, check_of(request), request->golden, request->output,
                                     amend };
    opts.batch.library = request->input;
    opts.batch.listener = listener_of(&tally);
    opts.batch.cancel = &interruption;
    struct wer_error err;
    catch_signals();
    if (!wer_regress(&opts, &err))
        return report_failure(request, &err);
    int result = conclude(&tally, request->output, !request->update);
    if (!request->update)
        return result;
    tally = (struct tally){ .request = request, .out = stdout };
    result = approve(&tally, request->output, (struct wer_strings){ 0 });
    return result == EXIT_DONE && tally.needing_look ? EXIT_DIFFERENT : result;
}

int run_merge(struct request *request)
{
    if (!request->output)
        return refuse(request, "merge needs -o DIR");
    struct tally tally = { .request = request, .out = stdout };
    struct wer_error err;
    catch_signals();
    return wer_merge(request->operands, request->output, listener_of(&tally), &err)
               ? conclude(&tally, request->output, true)
               : report_failure(request, &err);
}

int run_approve(struct request *request)
{
    struct tally tally = { request, stdout, .lists_all = true };
    catch_signals(); // so that it gets to its end
    return approve(&tally, request->input,
                   (struct wer_strings){ request->operands.items + 1, request->operands.count - 1 });
}

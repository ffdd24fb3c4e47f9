#include "cli/cli.h"

int run_extract(struct request *request)
{
    struct wer_error err;
    if (!request->output)
        return refuse(request, "extract needs -o DIR");
    return wer_extract(request->input, request->output, request->raw, listener_for(request), &err)
               ? EXIT_DONE
               : report_failure(request, &err);
}

int run_pack(struct request *request)
{
    struct wer_error err;
    if (!request->output)
        return refuse(request, "pack needs -o FILE");
    return wer_pack(request->input, request->output, &err) ? EXIT_DONE : report_failure(request, &err);
}

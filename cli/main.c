#include "cli/commands.h"
#include "cli/options.h"

#include <errno.h>
#include <string.h>

static void print_help(const struct entry *command)
{
    puts("Usage:");
    for (const struct entry *listed = commands; listed->name; listed++)
        if (listed == command || command == commands)
            printf("  %-33s%s %s\n", listed->usage,
                   strlen(listed->usage) > 33 ? "\n                                   " : "",
                   listed->summary);
    printf("\n%s\nOptions (and defaults):\n", operand_notes);
    print_options(command->command);
    printf("\nExamples:\n%s", command->examples);
    printf("\nExit codes: %s", exit_code_notes);
}

static int run(const struct entry *command, struct request *request)
{
    if (request->help)
        print_help(command);
    else if (request->version)
        puts("werender " WER_VERSION);
    else if (!request->input || request->operands.count < command->operands)
        return refuse(request, "usage: %s; --help has more", command->usage);
    else if (command->operands && request->operands.count > command->operands)
        return refuse(request, "%s expected, but there is also \"%s\"",
                      command->operands == 1 ? "one input is" : "two inputs are",
                      request->operands.items[command->operands]);
    else
        return command->run(request);
    return EXIT_DONE;
}

int main(int argc, char **argv)
{
    // These then show as failed writes, which clean up after themselves.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    const struct entry *command = commands;
    int skipped = 0;
    for (const struct entry *named = commands; argc > 1 && named->name; named++) {
        if (strcmp(argv[1], named->name) == 0) {
            command = named;
            skipped = 1;
        }
    }
    const struct wer_check_opts check = wer_check_defaults();
    struct request request = { .command = command->command,
                               .render =
                                   command->command == COMMAND_REGRESS ? check.render : wer_render_defaults(),
                               .encoding = wer_output_defaults(),
                               .thresholds = check.thresholds,
                               .times = check.times,
                               .frame = -1 };
    int result = parse_options(&request, argc - skipped, argv + skipped);
    result = result == EXIT_DONE ? run(command, &request) : result;
    free_options(&request);
    if (result <= EXIT_DIFFERENT && (fflush(stdout) != 0 || ferror(stdout))) {
        refuse(&request, "cannot write standard output: %s", strerror(errno));
        result = EXIT_MACHINE;
    }
    if (interruption) { // so that the caller sees how we ended
        signal(interruption, SIG_DFL);
        raise(interruption);
    }
    return result == EXIT_DONE && request.parts_left_out > 0 ? EXIT_INCOMPLETE : result;
}

#include "cli/options.h"

#include <errno.h>
#include <string.h>

static const struct entry {
    const char *name, *usage, *summary, *examples;
    enum command command;
    int (*run)(struct request *request);
    size_t operands; // 0: any number from 1
} commands[] = {
    { "render", "werender SCENE [options]", "render a Wallpaper Engine scene to video or pictures",
      "  werender scene.pkg --frames 300 -o out.mp4\n"
      "  werender wallpaper/ -o still.png --size native\n"
      "  werender scene.pkg --size 1080x1920 --focus 0.3,0.5 -o phone.mp4\n"
      "  werender scene.pkg --set schemecolor=#ff8800 --hide Logo -o frames/\n"
      "  werender scene.pkg -o - | ffplay -\n",
      COMMAND_RENDER, run_render, 1 },
    { "inspect", "werender inspect SCENE [--json]", "list its layers, effects, properties, textures and gaps",
      "  werender inspect scene.pkg\n", COMMAND_INSPECT, run_inspect, 1 },
    { "extract", "werender extract SCENE -o DIR", "unpack it, with textures also as PNG, GIF or MP4",
      "  werender extract scene.pkg -o unpacked\n", COMMAND_EXTRACT, run_extract, 1 },
    { "pack", "werender pack DIR -o scene.pkg", "pack a folder", "  werender pack unpacked -o scene.pkg\n",
      COMMAND_PACK, run_pack, 1 },
    { "export", "werender export LIBRARY -o DIR", "render every wallpaper of a library, with a gallery",
      "  werender export library/ -o clips --fallback preview\n"
      "  werender export library/ -o gifs --format gif --duration 4\n",
      COMMAND_EXPORT, run_export, 1 },
    { "compare", "werender compare A B", "measure two pictures, frame folders or videos",
      "  werender compare golden.png new.png --diff heat.png\n"
      "  werender compare before.mp4 after.mp4 --json\n",
      COMMAND_COMPARE, run_compare, 2 },
    { "trace", "werender trace SCENE -o DIR", "write every pass of a frame, with its sharpness",
      "  werender trace scene.pkg --frame 150 -o passes\n", COMMAND_TRACE, run_trace, 1 },
    { "regress", "werender regress LIBRARY --golden DIR --report DIR", "check a library against its goldens",
      "  werender regress library/ --golden goldens --report report --update\n"
      "  werender regress library/ --golden goldens --report report --filter 'fire*'\n",
      COMMAND_REGRESS, run_regress, 1 },
    { "approve", "werender approve REPORT [NAME...]", "make a report's pictures the goldens",
      "  werender approve report\n"
      "  werender approve report 1234567890    # this scene, and its gaps\n",
      COMMAND_APPROVE, run_approve, 0 },
    { "merge", "werender merge REPORT... -o DIR", "make one report of the shards' reports",
      "  werender merge shard-*/ -o report\n", COMMAND_MERGE, run_merge, 0 },
};

enum { COMMAND_COUNT = sizeof(commands) / sizeof(*commands) };

static void print_help(const struct entry *command)
{
    puts("Usage:");
    for (const struct entry *listed = commands; listed < commands + COMMAND_COUNT; listed++)
        if (listed == command || command == commands)
            printf("  %-33s%s %s\n", listed->usage,
                   strlen(listed->usage) > 33 ? "\n                                   " : "",
                   listed->summary);
    puts("\nSCENE is a .pkg, a wallpaper's folder, its project.json or a scene.json.\nLIBRARY is any folder "
         "with wallpapers beneath it.\n\nOptions (and "
         "defaults):");
    print_options(command->command);
    printf("\nExamples:\n%s", command->examples);
    puts("\nExit codes: 0 done; 1 a difference was found; 2 bad usage or bad input; 3 the machine failed\n"
         "(no GL, disk full); 4 written, but a part was left out, and is named on standard error.");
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
    for (const struct entry *named = commands; argc > 1 && named < commands + COMMAND_COUNT; named++) {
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

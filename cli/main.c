#include "cli/options.h"

#include <errno.h>
#include <string.h>

volatile sig_atomic_t interruption;

static const struct entry {
    const char *name, *usage, *summary, *examples;
    enum command command;
    int (*run)(struct request *request);
} commands[] = {
    { "render", "werender SCENE [options]", "render a Wallpaper Engine scene to video or pictures",
      "  werender scene.pkg --frames 300 -o out.mp4\n"
      "  werender wallpaper/ -o still.png --size native\n"
      "  werender scene.pkg --size 1080x1920 --focus 0.3,0.5 -o phone.mp4\n"
      "  werender scene.pkg --set schemecolor=#ff8800 --hide Logo -o frames/\n"
      "  werender scene.pkg -o - | ffplay -\n",
      COMMAND_RENDER, run_render },
    { "inspect", "werender inspect SCENE [--json]", "list its layers, effects, properties, textures and gaps",
      "  werender inspect scene.pkg\n", COMMAND_INSPECT, run_inspect },
    { "extract", "werender extract SCENE -o DIR", "unpack it, with textures also as PNG, GIF or MP4",
      "  werender extract scene.pkg -o unpacked\n", COMMAND_EXTRACT, run_extract },
    { "pack", "werender pack DIR -o scene.pkg", "pack a folder", "  werender pack unpacked -o scene.pkg\n",
      COMMAND_PACK, run_pack },
};

enum { COMMAND_COUNT = sizeof(commands) / sizeof(*commands) };

static void print_help(const struct entry *command)
{
    puts("Usage:");
    for (const struct entry *listed = commands; listed < commands + COMMAND_COUNT; listed++)
        if (listed == command || command == commands)
            printf("  %-32s %s\n", listed->usage, listed->summary);
    puts("\nSCENE is a .pkg, a wallpaper's folder, its project.json or a scene.json.\n\nOptions (and "
         "defaults):");
    print_options(command->command);
    printf("\nExamples:\n%s", command->examples);
    puts("\nExit codes: 0 done; 2 bad usage or bad input; 3 the machine failed (no GL, disk full);\n"
         "4 written, but a part was left out, and is named on standard error.");
}

static int run(const struct entry *command, struct request *request)
{
    if (request->help)
        print_help(command);
    else if (request->version)
        puts("werender " WER_VERSION);
    else if (!request->input)
        return refuse(request, "usage: %s; --help has more", command->usage);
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
    struct request request = { .command = command->command,
                               .render = wer_render_defaults(),
                               .encoding = wer_output_defaults() };
    int result = parse_options(&request, argc - skipped, argv + skipped);
    result = result == EXIT_DONE ? run(command, &request) : result;
    free_options(&request);
    if (result == EXIT_DONE && (fflush(stdout) != 0 || ferror(stdout))) {
        refuse(&request, "cannot write standard output: %s", strerror(errno));
        result = EXIT_MACHINE;
    }
    if (interruption) { // so that the caller sees how we ended
        signal(interruption, SIG_DFL);
        raise(interruption);
    }
    return result == EXIT_DONE && request.parts_left_out > 0 ? EXIT_INCOMPLETE : result;
}

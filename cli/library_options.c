#include "cli/options.h"

enum {
    JUDGES = COMMAND_COMPARE | COMMAND_REGRESS | ONE_GOLDEN,
    BATCHES = COMMAND_REGRESS | COMMAND_EXPORT,
};

const struct choice library_options[] = {
    { "output", "DIR", COMMAND_EXPORT, TEXT, AT(output), "the folder for the clips and their gallery" },
    { "output", "DIR", COMMAND_TRACE, TEXT, AT(output), "the folder for the pictures and their page" },
    { "output", "DIR", COMMAND_MERGE, TEXT, AT(output), "the folder for the merged report" },
    { "format", EXPORT_FORMATS, COMMAND_EXPORT, CHOICE, AT(format), "of each clip (mp4)" },
    { "frame", "N", COMMAND_TRACE, INDEX, AT(frame), "which frame of the clip, from 0 (the one at 5 s)" },
    { "golden", "DIR", COMMAND_REGRESS, TEXT, AT(golden), "the store of approved pictures" },
    { "golden", "DIR", COMMAND_APPROVE, TEXT, AT(golden), "the store, if it has moved (the report's)" },
    { "report", "DIR", COMMAND_REGRESS, TEXT, AT(output), "the folder for the report" },
    { "update", NULL, COMMAND_REGRESS, SET, AT(update), "then approve the report, as for a first run" },
    { "filter", "GLOB", BATCHES, LIST, AT(batch.filters), "only wallpapers with such a name; repeatable" },
    { "jobs", "N", BATCHES, COUNT, AT(batch.jobs), "wallpapers at once (one for each core)" },
    { "shard", "I/N", BATCHES, SHARD, AT(batch.shard), "only share I of N, counting from 1" },
    { "timeout", "SECONDS", COMMAND_REGRESS, POSITIVE, AT(batch.timeout), "for one wallpaper (300)" },
    { "timeout", "SECONDS", COMMAND_EXPORT, POSITIVE, AT(batch.timeout), "for one wallpaper (7200)" },
    { "max-memory", "BYTES", BATCHES, BYTES, AT(batch.max_memory), "resident, for one wallpaper (4G)" },
    { "times", "S,S,...", COMMAND_REGRESS | ONE_GOLDEN, TIMES, AT(times),
      "the scene times to render (1,5,9)" },
    { "size", "WxH|N|native", COMMAND_REGRESS | ONE_GOLDEN, SIZE, AT(render), "N is the longer side (960)" },
    { "diff", "FILE", COMMAND_COMPARE, TEXT, AT(heat_map), "write a heat map of the worst pair, as PNG" },
    { "max-mad", "LEVELS", JUDGES, NUMBER, AT(thresholds.mad), "the most that passes: mean difference (1)" },
    { "max-tile", "LEVELS", JUDGES, NUMBER, AT(thresholds.tile_mad), "in the worst 32x32 tile (1.5)" },
    { "max-p99", "LEVELS", JUDGES, NUMBER, AT(thresholds.p99), "for 99% of the pixels (3)" },
    { "max-pixel", "LEVELS", JUDGES, NUMBER, AT(thresholds.max), "for any one pixel (16)" },
    { "max-bias", "LEVELS", JUDGES, NUMBER, AT(thresholds.bias),
      "brighter or darker, where anything differs (1.5)" },
    { "max-sharpness", "PERCENT", JUDGES, NUMBER, AT(thresholds.sharpness), "change in sharpness (2)" },
    { "max-luma", "LEVELS", JUDGES, NUMBER, AT(thresholds.luma_p99),
      "change in the 99th percentile of luma (2)" },
    { 0 },
};

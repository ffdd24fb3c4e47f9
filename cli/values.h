// The kinds of value that options take. A new kind is a name here, and a parser and a row in values.c.
#pragma once

#include "werender/output.h"
#include "werender/scene.h"

enum { MOST_FORMATS = 16 };

struct format_list {
    const struct wer_output_format *at[MOST_FORMATS]; // each once
    int count;
};

// Beside each is the type of the field that it fills.
enum value_kind {
    SET,        // bool: a flag that makes it true
    CLEAR,      // bool: a flag that makes it false
    TEXT,       // const char *
    LIST,       // struct wer_strings, which gains an item each time
    NUMBER,     // double, from 0
    POSITIVE,   // double
    COUNT,      // int64_t, from 1
    INDEX,      // int64_t, from 0
    SEED,       // uint64_t
    CHOICE,     // an enum: the place of the text among the choices
    RATE,       // struct wer_ratio
    SIZE,       // struct wer_render_opts
    SCREEN,     // int[2]
    POINT,      // float[2]
    FOCUS,      // the `focus` of a struct wer_render_opts; "layer:NAME" fills its `focus_layer`
    CLIP_FOCUS, // the same, or "auto", which makes its first number NAN
    ZOOM,       // double, from 1
    BACKGROUND, // struct wer_background
    CLOCK,      // int64_t
    BYTES,      // int64_t
    SHARD,      // int[2]
    TIMES,      // struct wer_times
    START,      // double, from 0; NAN for "auto"
    RANGE,      // double[2], above 0: the least and the most
    SPANS,      // double[2], from 0; one number stands for both
    LIMIT,      // int64_t: bytes; 0 for "none"
    FORMATS,    // struct format_list
};

struct value {
    const char *text;    // NULL for a flag; the field may go on pointing to it
    const char *choices; // for a CHOICE, such as "cover|contain|stretch"
    void *field;
};

// Returns false, and leaves the field unspecified, if the text is anything but a value of this kind.
bool parse_value(enum value_kind kind, struct value value);

// What a message says was expected; or NULL if the option's argument says it.
const char *describe_value(enum value_kind kind);

// Whether a clip in this format is one file, for people to look at.
bool is_exportable(const struct wer_output_format *format);

// The list's items are freed with free(). Returns false if memory runs out.
bool append_string(struct wer_strings *list, const char *text);

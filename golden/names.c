#include "golden/names.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

#define LOWER_CASE "abcdefghijklmnopqrstuvwxyz"
#define UPPER_CASE "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DIGITS "0123456789"

enum { MOST_NAME_BYTES = 64 };

// The length of the character here, or 0 if it is not valid.
static int character_length(const char *text)
{
    const unsigned char *c = (const unsigned char *)text;
    int length = *c < 0x80 ? 1 : *c < 0xc2 ? 0 : *c < 0xe0 ? 2 : *c < 0xf0 ? 3 : *c < 0xf5 ? 4 : 0;
    for (int i = 1; i < length; i++)
        if ((c[i] & 0xc0) != 0x80)
            return 0;
    bool overlong = (*c == 0xe0 && c[1] < 0xa0) || (*c == 0xf0 && c[1] < 0x90);
    bool unassignable = (*c == 0xed && c[1] >= 0xa0) || (*c == 0xf4 && c[1] >= 0x90) ||
                        (*c == 0xef && c[1] == 0xbf && c[2] >= 0xbe);
    return overlong || unassignable ? 0 : length;
}

// The length of the control character here, or 0.
static int control_length(const char *text)
{
    const unsigned char *c = (const unsigned char *)text;
    return *c < 0x20 || *c == 0x7f ? 1 : *c == 0xc2 && c[1] < 0xa0 ? 2 : 0;
}

const char *wer_valid_utf8(struct wer_arena *arena, const char *text)
{
    const char *c = text;
    while (*c && character_length(c))
        c += character_length(c);
    if (!*c)
        return text;
    char *valid = wer_arena_alloc(arena, strlen(text) + 1, 3), *end = valid;
    for (c = text; valid && *c;) {
        int length = character_length(c);
        end += length ? sprintf(end, "%.*s", length, c) : sprintf(end, "%%%02X", (unsigned char)*c);
        c += WER_MAX(length, 1);
    }
    return valid;
}

// Windows keeps these for devices, with any ending.
static bool is_reserved(const char *stem)
{
    return fnmatch("@(con|prn|aux|nul|com[0-9]|lpt[0-9])", stem, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

const char *wer_file_name_for(struct wer_arena *arena, const char *name)
{
    char stem[MOST_NAME_BYTES + 1] = "";
    int size = 0;
    for (const char *c = name; *c; c += WER_MAX(character_length(c), 1)) {
        int length = character_length(c);
        bool kept = (length > 1 && !control_length(c)) || strchr(LOWER_CASE UPPER_CASE DIGITS, *c) ||
                    (*c == '-' && size > 0);
        if (size + (kept ? length : 1) > MOST_NAME_BYTES)
            break;
        size += kept ? sprintf(stem + size, "%.*s", length, c) : sprintf(stem + size, "_");
    }
    if (strcmp(stem, name) == 0 && !stem[strspn(stem, LOWER_CASE DIGITS "-_")] && *stem && !is_reserved(stem))
        return wer_arena_printf(arena, "%s", stem);
    return wer_arena_printf(arena, "%s%s.%012" PRIx64, stem, !*stem || is_reserved(stem) ? "_" : "",
                            XXH3_64bits(name, strlen(name)) >> 16);
}

// Controls become spaces, each of `special` a numbered entity, and each of `escaped` gets a backslash.
static void print_with_entities(FILE *out, const char *text, const char *special, const char *escaped)
{
    for (const char *c = text; *c; c += WER_MAX(control_length(c), 1)) {
        if (strchr(special, *c))
            fprintf(out, "&#%d;", *c);
        else if (strchr(escaped, *c))
            fprintf(out, "\\%c", *c);
        else
            fputc(control_length(c) ? ' ' : *c, out);
    }
}

void wer_print_markup(FILE *out, const char *text)
{
    print_with_entities(out, text, "&<>\"'", "");
}

void wer_print_markdown(FILE *out, const char *text)
{
    print_with_entities(out, text, "&<>|", "\\`*_[]~$");
}

void wer_print_shell_word(FILE *out, const char *text)
{
    if (*text && !text[strspn(text, LOWER_CASE UPPER_CASE DIGITS "-_./")]) {
        fputs(text, out);
        return;
    }
    fputc('\'', out);
    int control = 0; // bytes of one that are still to come
    for (const char *c = text; *c; c++) {
        control = WER_MAX(control - 1, control_length(c));
        if (control)
            fprintf(out, "'$'\\x%02x''", (unsigned char)*c);
        else if (*c == '\'')
            fputs("'\\''", out);
        else
            fputc(*c, out);
    }
    fputc('\'', out);
}

void wer_print_script_json(FILE *out, const char *json)
{
    while (*json) {
        size_t length = strcspn(json, "<");
        fwrite(json, 1, length, out);
        json += length;
        for (; *json == '<'; json++)
            fputs("\\u003c", out);
    }
}

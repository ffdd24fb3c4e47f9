#include "raster/shader/conditional.h"

#include "core/base/text.h"
#include "raster/shader/expression.h"

#include <string.h>

// As Wallpaper Engine has them on Windows, which is where shaders are written.
static const struct wer_combo platform[] = {
    { "HLSL", 1 }, { "HLSL_SM40", 1 }, { "SHADERVERSION", 69 }, { "REVERSEDEPTH", 1 }
};

struct decider {
    struct wer_arena *arena;
    struct wer_table *macros;
    wer_source_lines kept;
    int depth;
    struct {
        bool active, settled; // settled: no later branch may be taken
    } blocks[WER_MAX_NESTING + 1];
    struct wer_error *err;
};

static bool keep(struct decider *d, struct wer_source_line line, const char *text)
{
    line.text = text;
    return (text && WER_APPEND(d->arena, &d->kept, line)) || wer_fail_memory(d->err);
}

static bool set_macro(struct decider *d, struct wer_source_line line, const char *rest, bool define)
{
    size_t length = wer_identifier_length(rest);
    if (length == 0)
        return true;
    const char *name = wer_arena_strndup(d->arena, rest, length);
    if (!name || !wer_table_set(d->macros, d->arena, name, define ? (void *)(rest + length) : NULL))
        return wer_fail_memory(d->err);
    return keep(d, line, wer_arena_printf(d->arena, "#undef %s", name)) &&
           (!define || keep(d, line, line.text));
}

static bool holds(const struct decider *d, const char *directive, const char *rest)
{
    if (!wer_ends_with(directive, "def"))
        return strcmp(directive, "else") == 0 || wer_evaluate(rest, d->macros) != 0;
    const char *name = wer_arena_strndup(d->arena, rest, wer_identifier_length(rest));
    return (name && wer_table_get(d->macros, name)) == (strcmp(directive, "ifdef") == 0);
}

static bool branch(struct decider *d, const char *directive, const char *rest)
{
    if (wer_starts_with(directive, "if")) {
        if (d->depth == WER_MAX_NESTING)
            return wer_fail(d->err, WER_E_LIMIT, "past the limit of %d nested #if blocks", WER_MAX_NESTING);
        d->depth++;
        d->blocks[d->depth].settled = !d->blocks[d->depth - 1].active;
    }
    if (d->depth == 0)
        return true;
    if (strcmp(directive, "endif") == 0) {
        d->depth--;
        return true;
    }
    d->blocks[d->depth].active = !d->blocks[d->depth].settled && holds(d, directive, rest);
    d->blocks[d->depth].settled |= d->blocks[d->depth].active;
    return true;
}

static bool read_line(struct decider *d, struct wer_source_line line)
{
    const char *start = line.text + strspn(line.text, " ");
    bool active = d->blocks[d->depth].active;
    if (*start != '#')
        return !active || !*start || keep(d, line, line.text);
    start += 1 + strspn(start + 1, " ");
    size_t length = wer_identifier_length(start);
    const char *directive = wer_arena_strndup(d->arena, start, length),
               *rest = start + length + strspn(start + length, " ");
    if (!directive)
        return wer_fail_memory(d->err);

    if (wer_index_of(directive, (const char *[]){ "if", "ifdef", "ifndef", "elif", "else", "endif", NULL }) >=
        0)
        return branch(d, directive, rest);
    if (active && (strcmp(directive, "define") == 0 || strcmp(directive, "undef") == 0))
        return set_macro(d, line, rest, *directive == 'd');
    if (active && strcmp(directive, "error") == 0)
        return wer_fail(d->err, WER_E_INPUT, "%s", rest);
    return true; // #version, #pragma and the like mean nothing here
}

static bool read_lines(struct decider *d, const wer_source_lines *lines)
{
    for (int i = 0; i < lines->count; i++) {
        struct wer_source_line line = lines->items[i];
        while (line.text && wer_ends_with(line.text, "\\") && i + 1 < lines->count)
            line.text = wer_arena_printf(d->arena, "%.*s%s", (int)strlen(line.text) - 1, line.text,
                                         lines->items[++i].text);
        if (!(line.text ? read_line(d, line) : wer_fail_memory(d->err)))
            return wer_fail_in(d->err, "%s:%d", line.file, line.number);
    }
    return keep(d, lines->items[lines->count - 1], "");
}

static bool mentions(const wer_source_lines *lines, const char *name)
{
    for (int i = 0; *name && i < lines->count; i++)
        if (strstr(lines->items[i].text, name))
            return wer_identifier_length(name) == strlen(name);
    return false;
}

static bool write_text(struct decider *d, const wer_combos *defined, struct wer_stage_text *result)
{
    struct wer_text text;
    if (!wer_text_open(&text))
        return false;
    bool ok = true;
    for (int i = 0; i < defined->count; i++) {
        if (mentions(&d->kept, defined->items[i].name)) {
            fprintf(text.out, "#define %s %d\n", defined->items[i].name, defined->items[i].value);
            ok = ok && WER_APPEND(d->arena, &result->origins, d->kept.items[d->kept.count - 1]);
        }
    }
    for (int i = 0; i < d->kept.count; i++) {
        fprintf(text.out, "%s\n", d->kept.items[i].text);
        ok = ok && WER_APPEND(d->arena, &result->origins, d->kept.items[i]);
    }
    return (result->text = wer_text_close(&text, d->arena)) && ok;
}

bool wer_decide_conditionals(struct wer_arena *arena, const wer_source_lines *lines, const wer_combos *combos,
                             struct wer_stage_text *result, struct wer_error *err)
{
    struct decider d = { .arena = arena,
                         .macros = WER_NEW(arena, struct wer_table, 1),
                         .blocks = { { .active = true } },
                         .err = err };
    wer_combos defined = { 0 };
    *result = (struct wer_stage_text){ 0 };
    for (int i = 0; i < combos->count + WER_COUNT(platform); i++) {
        struct wer_combo combo = i < combos->count ? combos->items[i] : platform[i - combos->count];
        char *value = wer_arena_printf(arena, "%d", combo.value);
        if (!d.macros || !value || !wer_combos_set(arena, &defined, combo.name, combo.value) ||
            !wer_table_set(d.macros, arena, combo.name, value))
            return wer_fail_memory(err);
    }
    return read_lines(&d, lines) && (write_text(&d, &defined, result) || wer_fail_memory(err));
}

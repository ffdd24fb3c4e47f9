#include "raster/shader/rewrite.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "raster/shader/expression.h"

#include <string.h>

enum { MAX_ARRAY_LENGTH = 1024 };

// Fine as names in Wallpaper Engine, but keywords to glslang.
static const char *const reserved[] = {
    "main",     "sample",  "input",     "output",  "texture",  "smooth", "flat",     "common",    "buffer",
    "filter",   "line",    "lineadj",   "point",   "triangle", "linear", "centroid", "vector",    "matrix",
    "string",   "precise", "shared",    "sampler", "layout",   "class",  "this",     "namespace", "auto",
    "catch",    "char",    "delete",    "enum",    "explicit", "friend", "long",     "mutable",   "new",
    "operator", "private", "protected", "public",  "short",    "signed", "template", "throw",     "try",
    "union",    "using",   "virtual",   NULL,
};
// Those that shaders are known to overload.
static const char *const intrinsics[] = { "saturate", "lerp", "frac",  "round", "trunc", "log10",      "tanh",
                                          "sinh",     "cosh", "atan2", "fmod",  "rsqrt", "smoothstep", "step",
                                          "min",      "max",  "abs",   "pow",   "clamp", "sign",       NULL };
static const char *const precisions[] = { "lowp", "mediump", "highp", NULL };
static const char *const qualifiers[] = { "lowp", "mediump", "highp",         "static",   "const",
                                          "flat", "smooth",  "noperspective", "centroid", "nointerpolation",
                                          NULL };
static const char *const storages[] = { "uniform", "attribute", "varying", NULL };

struct rewriter {
    struct wer_arena *arena;
    struct wer_unit *unit;
    FILE *out;
    int line;
    struct wer_table *late;       // globals, and functions, whose value may depend on the inputs
    struct wer_table *constants;  // globals that are one literal, and so can size an array
    struct wer_table *parameters; // by function: the bracket that opens them, unless it is overloaded
    int depth;                    // of nested calls being rewritten
    struct wer_error *err;
};

struct declarator {
    const struct wer_token *name, *dimensions, *initialiser, *end; // no initialiser: it equals `end`
};

struct wer_variable *wer_unit_find(const struct wer_unit *unit, const char *name)
{
    for (int i = 0; i < unit->variables.count; i++)
        if (strcmp(unit->variables.items[i].name, name) == 0)
            return &unit->variables.items[i];
    return NULL;
}

static const char *safe_name(const struct rewriter *r, const char *name)
{
    const char *renamed =
        wer_index_of(name, reserved) < 0 ? NULL : wer_arena_printf(r->arena, "wer_own_%s", name);
    return renamed ? renamed : name;
}

static void go_to_line(struct rewriter *r, int line)
{
    for (; r->line < line; r->line++)
        fputc('\n', r->out);
}

static bool is_packed_element(const struct rewriter *r, const struct wer_token *t)
{
    if (!wer_identifier_length(t->text) || !wer_token_is(t + 1, "[") ||
        !wer_token_is(wer_token_skip(t + 1), "["))
        return false;
    const struct wer_variable *array = wer_unit_find(r->unit, t->text);
    return array && array->storage == WER_UNIFORM && array->length > 0 && array->width == 1;
}

static const struct wer_token *find_outside_brackets(const struct wer_token *t, const char *stops)
{
    while (*t->text && !strchr(stops, *t->text))
        t = wer_token_skip(t);
    return t;
}

// The type of a parameter that is one number, passed in; else NULL.
static const char *scalar_type(const struct wer_token *t)
{
    while (wer_token_is(t, "in") || wer_index_of(t->text, qualifiers) >= 0)
        t++;
    bool scalar = wer_index_of(t->text, (const char *[]){ "float", "half", "int", "uint", NULL }) >= 0;
    return scalar && *t[1].text && !wer_token_is(t + 2, "[") ? t->text : NULL;
}

static void emit(struct rewriter *r, const struct wer_token *t, const struct wer_token *end);

// HLSL cuts a vector down to fit a scalar parameter. glslang does that only for a cast. Returns the bracket
// that closes the call.
static const struct wer_token *emit_call(struct rewriter *r, const struct wer_token *name,
                                         const struct wer_token *parameter)
{
    const struct wer_token *mark = name + 1;
    fputs(safe_name(r, name->text), r->out);
    r->depth++;
    for (; wer_token_is(mark, "(") || wer_token_is(mark, ",");
         parameter = *parameter->text ? find_outside_brackets(parameter + 1, ",)") : parameter) {
        const struct wer_token *next = find_outside_brackets(mark + 1, ",)");
        const char *cast = *parameter->text && !wer_token_is(parameter, ")") && next > mark + 1
                               ? scalar_type(parameter + 1)
                               : NULL;
        fprintf(r->out, cast ? "%s(%s)(" : "%s", mark->text, cast);
        emit(r, mark + 1, next);
        fputs(cast ? ")" : "", r->out);
        mark = next;
    }
    r->depth--;
    fputs(mark->text, r->out);
    return mark;
}

static void emit(struct rewriter *r, const struct wer_token *t, const struct wer_token *end)
{
    for (; t < end; t++) {
        go_to_line(r, t->line);
        fputs(t->spaced ? " " : "", r->out);
        if (wer_index_of(t->text, precisions) >= 0)
            continue;
        bool is_call =
            wer_identifier_length(t->text) && wer_token_is(t + 1, "(") && r->depth < WER_MAX_NESTING;
        const struct wer_token *parameters = is_call ? wer_table_get(r->parameters, t->text) : NULL;
        if (parameters && parameters->text && t + 1 != parameters) {
            t = emit_call(r, t, parameters);
        } else if (is_call && wer_token_is(t, "atan") && !parameters &&
                   wer_token_is(find_outside_brackets(t + 2, ",)"), ",")) {
            fputs("atan2", r->out);
        } else if (is_packed_element(r, t)) { // Wallpaper Engine stores float arrays four to a register
            const struct wer_token *second = wer_token_skip(t + 1), *after = wer_token_skip(second);
            fprintf(r->out, "%s[4 * (int)(", t->text);
            emit(r, t + 2, second - 1);
            fputs(") + (int)(", r->out);
            emit(r, second + 1, after - 1);
            fputs(")]", r->out);
            t = after - 1;
        } else if (wer_token_is(t, "%") && wer_token_is(t + 1, "=")) { // see wer_one in the prelude
            fputs("%= wer_one *", r->out);
            t++;
        } else if (wer_token_is(t, "%")) {
            fputs("* wer_one %", r->out);
        } else if (wer_starts_with(t->text, "g_Texture") && wer_ends_with(t->text, "SamplerState")) {
            fputs("wer_sampler", r->out);
        } else {
            fputs(safe_name(r, t->text), r->out);
        }
    }
}

static struct declarator read_declarator(const struct wer_token *name)
{
    struct declarator d = { .name = name, .end = find_outside_brackets(name, ",;") };
    d.dimensions = WER_MIN(name + 1, d.end);
    d.initialiser = find_outside_brackets(name, "=,;");
    return d;
}

static bool read_shape(const char *type, struct wer_variable *variable)
{
    static const char *const bases[] = { "vec",   "ivec", "uvec", "bvec", "mat",
                                         "float", "half", "int",  "uint", "bool" };
    variable->rows = 1;
    for (int i = 0; i < WER_COUNT(bases); i++) {
        if (!wer_starts_with(type, bases[i]))
            continue;
        const char *size = type + strlen(bases[i]);
        int first = *size ? *size - '0' : 1, second = *size && size[1] == 'x' ? size[2] - '0' : 0;
        variable->width = second ? second : first;
        variable->rows = second || strcmp(bases[i], "mat") == 0 ? first : 1;
        return first >= 1 && first <= 4 && second >= 0 && second <= 4;
    }
    return variable->storage == WER_UNIFORM && wer_starts_with(type, "sampler");
}

static bool read_length(struct rewriter *r, const struct declarator *d, int *length)
{
    if (!wer_token_is(d->dimensions, "["))
        return true;
    const char *expression = "";
    for (const struct wer_token *t = d->dimensions + 1; expression && t < d->initialiser; t++)
        expression = wer_arena_printf(r->arena, "%s%s", expression, t->text);
    *length = expression ? wer_evaluate(expression, r->constants) : 0;
    return (*length >= 1 && *length <= MAX_ARRAY_LENGTH) ||
           wer_fail(r->err, WER_E_INPUT, "%s: an array's length must be a constant from 1 to %d",
                    d->name->text, MAX_ARRAY_LENGTH);
}

static bool hoist(struct rewriter *r, enum wer_storage storage, const char *type, const struct declarator *d)
{
    struct wer_variable variable = { .storage = storage, .type = type, .name = safe_name(r, d->name->text) };
    go_to_line(r, d->name->line);
    if (!wer_identifier_length(variable.name) || !read_shape(type, &variable))
        return wer_fail(r->err, WER_E_INPUT, "'%s %s' cannot be a %s", type, d->name->text,
                        storages[storage]);
    const struct wer_token *after = d->dimensions;
    if (after < d->initialiser && wer_identifier_length(after->text))
        return wer_fail(r->err, WER_E_INPUT, "expected ';' after %s", d->name->text);
    if (!read_length(r, d, &variable.length))
        return false;
    if (wer_unit_find(r->unit, variable.name)) // a header may declare it too
        return true;
    return (WER_APPEND(r->arena, &r->unit->variables, variable) &&
            (storage == WER_UNIFORM || wer_table_set(r->late, r->arena, d->name->text, r))) ||
           wer_fail_memory(r->err);
}

// A file-level variable is static in HLSL, and is initialised before main() has copied the inputs in.
static bool define_global(struct rewriter *r, bool is_const, const struct wer_token *type,
                          const struct declarator *d)
{
    bool late = false;
    for (const struct wer_token *t = d->initialiser; t < d->end; t++)
        late |= wer_table_get(r->late, t->text) != NULL;
    go_to_line(r, d->name->line);
    fprintf(r->out, " static %s%s ", is_const && !late ? "const " : "", safe_name(r, type->text));
    emit(r, d->name, late ? d->initialiser : d->end);
    fputc(';', r->out);
    if (!late)
        return d->end - d->initialiser != 2 ||
               wer_table_set(r->constants, r->arena, d->name->text, (void *)d->initialiser[1].text) ||
               wer_fail_memory(r->err);

    fprintf(r->out, " void wer_initialise%d() { %s wer_value", r->unit->late_initialisers++,
            safe_name(r, type->text));
    emit(r, d->dimensions, d->end);
    fprintf(r->out, "; %s = wer_value; }", safe_name(r, d->name->text));
    return wer_table_set(r->late, r->arena, d->name->text, r) || wer_fail_memory(r->err);
}

static bool note_function(struct rewriter *r, const struct wer_token *name)
{
    // A second declaration may be an overload, and then no one signature says what a call needs. So may a
    // first one of a name that HLSL has too.
    static const struct wer_token overloaded = { 0 };
    bool known = wer_table_get(r->parameters, name->text) || wer_index_of(name->text, intrinsics) >= 0;
    return WER_APPEND(r->arena, &r->unit->functions, name->text) &&
           wer_table_set(r->late, r->arena, name->text, r) &&
           wer_table_set(r->parameters, r->arena, name->text, (void *)(known ? &overloaded : name + 1));
}

// A combo can leave a function that is never called with no return, which only glslang minds.
static bool lacks_return(const struct wer_token *type, const struct wer_token *body)
{
    const struct wer_token *t = body, *end = wer_token_skip(body);
    while (t < end && !wer_token_is(t, "return"))
        t++;
    return t == end && wer_token_is(body, "{") && wer_token_is(end - 1, "}") && !wer_token_is(type, "void");
}

// Rewrites one file-level statement, and returns the token after it, or NULL.
static const struct wer_token *rewrite_statement(struct rewriter *r, const struct wer_token *start)
{
    const struct wer_token *type = start;
    int storage = -1;
    bool is_const = false;
    for (; wer_index_of(type->text, qualifiers) >= 0 || wer_index_of(type->text, storages) >= 0; type++) {
        storage = WER_MAX(storage, wer_index_of(type->text, storages));
        is_const |= wer_token_is(type, "const");
    }
    bool is_named = wer_identifier_length(type->text) && wer_identifier_length(type[1].text);
    bool is_function = is_named && wer_token_is(type + 2, "(");
    const struct wer_token *end = find_outside_brackets(type, is_function ? "{;" : ";");
    if (wer_token_is(type, "precision") || end == start)
        return wer_token_skip(end);

    if (!is_named || is_function || wer_token_is(type, "struct") || wer_token_is(type, "typedef")) {
        bool noted = !is_function || note_function(r, type + 1);
        bool mended = is_function && lacks_return(type, end);
        emit(r, start, wer_token_skip(end) - mended);
        if (mended)
            fprintf(r->out, " return (%s)0; }", safe_name(r, type->text));
        return noted || wer_fail_memory(r->err) ? wer_token_skip(end) : NULL;
    }
    for (const struct wer_token *name = type + 1; name < end;) {
        struct declarator d = read_declarator(name);
        if (!(storage >= 0 ? hoist(r, storage, type->text, &d) : define_global(r, is_const, type, &d)))
            return NULL;
        name = wer_token_skip(d.end);
    }
    return wer_token_skip(end);
}

bool wer_rewrite(struct wer_arena *arena, const char *text, struct wer_unit *unit, int *error_line,
                 struct wer_error *err)
{
    wer_tokens tokens = { 0 };
    struct wer_text body;
    struct wer_table *tables = WER_NEW(arena, struct wer_table, 3);
    *unit = (struct wer_unit){ 0 };
    *error_line = 1;
    if (!tables || !wer_tokenize(arena, text, &tokens) || !wer_text_open(&body))
        return wer_fail_memory(err);
    struct rewriter r = { .arena = arena,
                          .unit = unit,
                          .out = body.out,
                          .line = 1,
                          .late = &tables[0],
                          .constants = &tables[1],
                          .parameters = &tables[2],
                          .err = err };
    const struct wer_token *next = tokens.items;
    while (next && *next->text)
        next = rewrite_statement(&r, next);
    *error_line = r.line;
    unit->body = wer_text_close(&body, arena);
    return next && (unit->body || wer_fail_memory(err));
}

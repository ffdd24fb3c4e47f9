#include "raster/shader/expression.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPERANDS = 1000 }; // stops macros that expand without end

struct parser {
    const char *at;
    const struct wer_table *macros;
    int *budget;
};

// Longer spellings come first.
static const struct binary {
    const char *text;
    int precedence;
    char code;
} binaries[] = {
    { "||", 1, 'o' }, { "&&", 2, 'a' }, { "==", 6, '=' }, { "!=", 6, '!' }, { "<=", 7, 'l' },
    { ">=", 7, 'g' }, { "<<", 8, 'L' }, { ">>", 8, 'R' }, { "|", 3, '|' },  { "^", 4, '^' },
    { "&", 5, '&' },  { "<", 7, '<' },  { ">", 7, '>' },  { "+", 9, '+' },  { "-", 9, '-' },
    { "*", 10, '*' }, { "/", 10, '/' }, { "%", 10, '%' },
};

static int32_t parse_binary(struct parser *p, int least_precedence);

size_t wer_identifier_length(const char *text)
{
    if (*text >= '0' && *text <= '9')
        return 0;
    return strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
}

static bool accept(struct parser *p, const char *text)
{
    p->at += strspn(p->at, " ");
    bool found = wer_starts_with(p->at, text);
    p->at += found ? strlen(text) : 0;
    return found;
}

static void read_name(struct parser *p, char *name, size_t size)
{
    p->at += strspn(p->at, " ");
    size_t length = wer_identifier_length(p->at);
    snprintf(name, size, "%.*s", (int)length, p->at);
    p->at += length;
}

static int32_t parse_name(struct parser *p)
{
    char name[256];
    read_name(p, name, sizeof(name));
    if (strcmp(name, "defined") == 0) {
        bool bracketed = accept(p, "(");
        read_name(p, name, sizeof(name));
        if (bracketed)
            accept(p, ")");
        return wer_table_get(p->macros, name) != NULL;
    }
    struct parser inner = { wer_table_get(p->macros, name), p->macros, p->budget };
    return inner.at ? parse_binary(&inner, 1) : 0;
}

static int32_t parse_operand(struct parser *p)
{
    if (--*p->budget < 0)
        return 0;
    if (accept(p, "!"))
        return !parse_operand(p);
    if (accept(p, "~"))
        return ~parse_operand(p);
    if (accept(p, "-"))
        return (int32_t)(-(int64_t)parse_operand(p));
    if (accept(p, "+"))
        return parse_operand(p);
    if (accept(p, "(")) {
        int32_t value = parse_binary(p, 1);
        accept(p, ")");
        return value;
    }
    if (wer_identifier_length(p->at))
        return parse_name(p);
    char *end;
    int32_t value = (int32_t)strtoll(p->at, &end, 0);
    p->at = end + strspn(end, ".0123456789fFuUlL");
    return value;
}

static int64_t apply(char code, int64_t a, int64_t b)
{
    // clang-format off
    switch (code) {
    case 'o': return a || b;
    case 'a': return a && b;
    case '=': return a == b;
    case '!': return a != b;
    case 'l': return a <= b;
    case 'g': return a >= b;
    case 'L': return (uint32_t)a << (b & 31);
    case 'R': return a >> (b & 31);
    case '|': return a | b;
    case '^': return a ^ b;
    case '&': return a & b;
    case '<': return a < b;
    case '>': return a > b;
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '/': return b ? a / b : 0;
    default: return b ? a % b : 0;
    }
    // clang-format on
}

static int32_t parse_binary(struct parser *p, int least_precedence)
{
    int32_t value = parse_operand(p);
    for (;;) {
        const char *before = p->at;
        const struct binary *binary = NULL;
        for (int i = 0; !binary && i < WER_COUNT(binaries); i++)
            binary = accept(p, binaries[i].text) ? &binaries[i] : NULL;
        if (!binary || binary->precedence < least_precedence) {
            p->at = before;
            return value;
        }
        value = (int32_t)apply(binary->code, value, parse_binary(p, binary->precedence + 1));
    }
}

int32_t wer_evaluate(const char *expression, const struct wer_table *macros)
{
    int budget = MAX_OPERANDS;
    return parse_binary(&(struct parser){ expression, macros, &budget }, 1);
}

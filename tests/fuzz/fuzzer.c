// libFuzzer's way into the parser that WERENDER_PARSER names.
#include "tests/support/parsers.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *name = getenv("WERENDER_PARSER");
    for (const struct parser *parser = parsers; name && parser->name; parser++)
        if (strcmp(parser->name, name) == 0)
            return parser->run((struct wer_bytes){ data, size }) * 0;
    abort();
}

#include "response_file.h"

#include "files.h"

#include <ctype.h>
#include <string.h>

enum { MAX_DEPTH = 16 };

/* Moves `*in` past one word, and `*out` past its text. */
static void unquote(const char **in, const char *end, char **out, const char *file)
{
    char quote = 0;

    for (const char *c = *in; c < end && (quote || !isspace((unsigned char)*c)); *in = ++c) {
        if (*c == '\\' && c + 1 < end)
            *(*out)++ = *++c;
        else if (quote ? *c == quote : *c == '"' || *c == '\'')
            quote = (char)(quote ? 0 : *c);
        else
            *(*out)++ = *c;
    }
    if (quote)
        die("the response file '%s' has a %c that is never closed", file, quote);
    *(*out)++ = '\0';
}

void add_argument(Strings *arguments, const char *word, unsigned depth)
{
    if (*word != '@') {
        add_string(arguments, word);
        return;
    }
    if (depth == MAX_DEPTH)
        die("response files nest more than %d deep at '%s'", MAX_DEPTH, word + 1);

    SpvllcInput file = read_file(word + 1);
    const char *in = file.data;
    const char *end = in + file.size;
    char *out = reallocate(nullptr, file.size + 1);

    if (memchr(in, '\0', file.size))
        die("the response file '%s' is binary or UTF-16; save it as UTF-8", file.name);
    if (file.size >= 3 && memcmp(in, "\xEF\xBB\xBF", 3) == 0)
        in += 3;
    while (in < end) {
        const char *next = out;
        if (isspace((unsigned char)*in)) {
            in++;
            continue;
        }
        unquote(&in, end, &out, file.name);
        add_argument(arguments, next, depth + 1);
    }
}

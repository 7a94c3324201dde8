#include "dependencies.h"

#include <stdio.h>
#include <string.h>

static void put_path(FILE *text, const char *path)
{
    if (strpbrk(path, "\r\n"))
        die("--depfile cannot name '%s': a Makefile has no way to quote a line break", path);
    for (const char *c = path; *c; c++) {
        if (*c == '$' || *c == ' ' || *c == '#')
            fputc(*c == '$' ? '$' : '\\', text);
        fputc(*c, text);
    }
}

SpvllcPiece format_dependencies(const Command *command, const SpvllcInput *rules)
{
    const size_t skip = strlen(RULE_TARGET ":");
    Buffer buffer;
    FILE *text = open_buffer(&buffer);

    put_path(text, command->output);
    fputc(':', text);
    for (size_t i = 0; i < command->inputs.count; i++) {
        if (rules[i].size > skip) {
            fwrite((const char *)rules[i].data + skip, 1, rules[i].size - skip - 1, text);
        } else if (strcmp(command->inputs.at[i], "-") != 0) {
            fputc(' ', text);
            put_path(text, command->inputs.at[i]);
        }
    }
    fputc('\n', text);
    return close_buffer(&buffer);
}

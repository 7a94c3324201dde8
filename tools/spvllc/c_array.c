#include "c_array.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

enum { WORDS_PER_LINE = 8 };

static char *as_identifier(char *name)
{
    for (char *c = name; *c; c++)
        if (!isalnum((unsigned char)*c))
            *c = '_';
    return !*name || isdigit((unsigned char)*name) ? format_text("_%s", name) : name;
}

static const char *array_name(const Command *c)
{
    const char *input = strcmp(c->inputs.at[0], "-") ? base_name(c->inputs.at[0]) : "module";

    if (!c->array_name)
        return as_identifier(format_text("%.*s_spv", (int)strcspn(input, "."), input));
    if (strcmp(c->array_name, as_identifier(format_text("%s", c->array_name))) != 0)
        die("--c-name takes a C identifier, not '%s'", c->array_name);
    return c->array_name;
}

SpvllcPiece format_c_array(const Command *command, const SpvllcOutput *module)
{
    const uint32_t *words = module->data;
    Buffer buffer;
    FILE *text = open_buffer(&buffer);

    fprintf(text, "/* SPIR-V, written by spvllc. */\n#include <stdint.h>\n\n");
    fprintf(text, "static const uint32_t %s[] = {", array_name(command));
    for (size_t i = 0; i < module->size / sizeof *words; i++)
        fprintf(text, "%s0x%08x,", i % WORDS_PER_LINE ? " " : "\n    ", words[i]);
    fputs("\n};\n", text);
    return close_buffer(&buffer);
}

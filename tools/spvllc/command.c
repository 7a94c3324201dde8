#include "command.h"

#include "clang.h"
#include "options.h"
#include "response_file.h"

#include <string.h>
#include <unistd.h>

/* Under the Khronos translator's name, with or without a version, the defaults are that tool's. */
static void choose_personality(Command *c, const char *program)
{
    c->is_translator = strstr(base_name(program), "llvm-spirv") != nullptr;
    if (c->is_translator) {
        c->type = FILE_OBJECT;
        c->options.max_version = "1.6";
        c->options.debug_info = "ocl-100";
        c->options.handles_as_pointers = true;
    }
}

static FileType type_by_name(const Command *c)
{
    const char *name = c->output ? c->output : "";

    if (c->reverse)
        return has_suffix(name, ".ll") ? FILE_ASSEMBLY : FILE_OBJECT;
    return has_suffix(name, ".spv") ? FILE_OBJECT : has_suffix(name, ".h") ? FILE_C : FILE_ASSEMBLY;
}

static const char *default_output(const Command *c)
{
    static const char *const suffixes[2][FILE_NULL + 1] = {
        {[FILE_ASSEMBLY] = "s", [FILE_OBJECT] = "spv", [FILE_C] = "h"},
        {[FILE_ASSEMBLY] = "ll", [FILE_OBJECT] = "bc"}};
    const char *input = c->inputs.at[0];
    const char *dot = strrchr(base_name(input), '.');

    if (c->list_spec_constants || c->type == FILE_NULL || strcmp(input, "-") == 0)
        return "-";
    if (c->inputs.count > 1)
        die("several inputs need -o to name their output");

    /* llc keeps a suffix that it does not know, and llvm-spirv keeps none. */
    bool drops_suffix = dot && (c->is_translator || is_source(input) || strcmp(dot, ".ll") == 0 ||
                                strcmp(dot, ".bc") == 0 || strcmp(dot, ".spv") == 0);
    return format_text("%.*s.%s", (int)(drops_suffix ? (size_t)(dot - input) : strlen(input)),
                       input, suffixes[c->reverse][c->is_translator ? FILE_OBJECT : c->type]);
}

/* Source options on IR would be ignored, and the user would think that they had been obeyed. */
static void check_source_options(Command *c)
{
    bool has_source = false;
    bool has_ir = false;

    for (size_t i = 0; i < c->inputs.count; i++)
        *(is_source(c->inputs.at[i]) ? &has_source : &has_ir) = true;
    if (!has_source && (c->clang_options.count || c->shader_profile || c->shader_entry))
        die("'%s' is for source code, and no input ends in .cl, .clcpp or .hlsl",
            c->shader_profile ? "-T"
            : c->shader_entry ? "-E"
                              : c->clang_options.at[0]);
    /* clang is always asked for lines, so that a diagnostic can name one. */
    if (!has_ir && !c->debug_source && !c->options.debug_info)
        c->options.debug_info = "none";
}

static void complete(Command *c)
{
    if (!c->inputs.count && isatty(STDIN_FILENO))
        die("there is no input; see --help");
    if (!c->inputs.count)
        add_string(&c->inputs, "-");
    check_source_options(c);
    if (c->type == FILE_BY_NAME)
        c->type = type_by_name(c);
    if (c->type == FILE_C && (c->reverse || c->list_spec_constants))
        die("-filetype=c is for SPIR-V output");
    if (!c->output)
        c->output = default_output(c);
    c->options.reflect = c->reflection != nullptr;
    c->options.format = c->type == FILE_ASSEMBLY ? SPVLLC_TEXT : SPVLLC_BINARY;
}

Command parse_command(int argc, char **argv)
{
    Command c = {};
    Strings words = {};
    bool takes_options = true;

    choose_personality(&c, argc ? argv[0] : "");
    for (int i = 1; i < argc; i++)
        add_argument(&words, argv[i], 0);
    for (const char **word = words.at; word && *word;) {
        if (takes_options && strcmp(*word, "--") == 0)
            takes_options = false, word++;
        else if (takes_options && (*word)[0] == '-' && (*word)[1])
            word = take_option(&c, word);
        else
            add_string(&c.inputs, *word++);
    }
    complete(&c);
    return c;
}

#include "command.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: spvllc [options] IN [-o OUT]\n"
    "\n"
    "Compiles LLVM IR, as text or bitcode, to SPIR-V. IN and OUT may be '-'.\n"
    "Options take one dash or two.\n"
    "\n"
    "  -o OUT                  by default IN.s or IN.spv\n"
    "  -mtriple=TRIPLE         spirv32, spirv64, spirv64v1.2, spirv-unknown-vulkan1.3-compute;\n"
    "                          by default the module's\n"
    "  -filetype=asm|obj|null  by default asm, or obj if OUT ends in .spv\n"
    "  --target-env=ENV        opencl1.2 to opencl3.0, vulkan1.1 to vulkan1.4\n"
    "  --spirv-max-version=V   1.0 to 1.6; by default 1.4 for OpenCL\n"
    "  --spirv-ext=+A,-B,all   the extensions that may be used; by default none\n"
    "  --without=A,B           capabilities that the device lacks, such as Int64,Float16\n"
    "  --narrow-double         without Float64, compute doubles in single precision\n"
    "  --whole-program         export nothing, and drop what no kernel reaches\n"
    "  --reflect=FILE.json     Vulkan: write all that a host must know to run the module\n"
    "  --clspv-reflection      Vulkan: put that in the module too, as clvk expects\n"
    "  --device-addresses      Vulkan: pass buffers by address, so that they may hold pointers\n"
    "  --validate              run spirv-val on the result\n"
    "  -j N                    threads; by default chosen from the input's size\n"
    "  --help, --version\n"
    "\n"
    "If IN is SPIR-V, it is checked and disassembled, or with -filetype=obj copied.\n"
    "\n"
    "  -r                      translate it to LLVM IR; by default IN.bc\n"
    "  -S                      as text, which is also the default if OUT ends in .ll\n"
    "  --spirv-target-env=E    how -r calls builtins: CL1.2 (the default), CL2.0 or SPV-IR\n"
    "  --spec-const='ID:T:V'   for -r, values of specialization constants, as in '0:i32:64 "
    "1:f32:.5'\n"
    "  --spec-const-info       list the specialization constants\n"
    "\n"
    "Exit status: 0 for a valid module, 1 for bad input, 70 for an internal error.\n";

void die(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    fputs("spvllc: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(SPVLLC_ERROR);
}

char *format_text(const char *format, ...)
{
    va_list arguments;
    char *text;

    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0)
        die("out of memory");
    va_end(arguments);
    return text;
}

typedef struct Arguments {
    char **next;
    const char *option; /* without its dashes */
    const char *value;
} Arguments;

static bool is_flag(const Arguments *a, const char *name)
{
    return strcmp(a->option, name) == 0;
}

/* The value follows after '=', as the next argument, or directly after a one-letter name. */
static bool has_value(Arguments *a, const char *name)
{
    size_t length = strlen(name);

    if (strncmp(a->option, name, length) != 0)
        return false;
    a->value = a->option + length;
    if (*a->value == '=')
        a->value++;
    else if (*a->value)
        return *name == 'j' && length == 1;
    else if (!(a->value = *a->next++))
        die("-%s needs a value", name);
    return true;
}

static void add_to_list(const char **list, const char *items)
{
    *list = *list ? format_text("%s,%s", *list, items) : items;
}

static FileType file_type_named(const char *name)
{
    static const char *const names[] = {
        [FILE_ASSEMBLY] = "asm", [FILE_OBJECT] = "obj", [FILE_NULL] = "null"};

    for (FileType type = FILE_ASSEMBLY; type <= FILE_NULL; type++)
        if (strcmp(name, names[type]) == 0)
            return type;
    die("unknown file type '%s'; use asm, obj or null", name);
}

static unsigned thread_count(const char *text)
{
    char *end;
    long count = strtol(text, &end, 10);

    if (*end || count < 1 || count > 1 << 20)
        die("-j takes a positive number, not '%s'", text);
    return (unsigned)count;
}

/* llc's options that change nothing here. */
static bool is_accepted(const Arguments *a)
{
    return is_flag(a, "verify-machineinstrs") || is_flag(a, "O0") || is_flag(a, "O1") ||
           is_flag(a, "O2") || is_flag(a, "O3");
}

static noreturn void print_and_exit(const char *text)
{
    exit(fputs(text, stdout) < 0 || fflush(stdout) ? SPVLLC_ERROR : SPVLLC_OK);
}

static void parse_option(Command *c, Arguments *a)
{
    if (has_value(a, "o"))
        c->output = a->value;
    else if (has_value(a, "filetype"))
        c->type = file_type_named(a->value);
    else if (has_value(a, "mtriple"))
        c->options.triple = a->value;
    else if (has_value(a, "target-env"))
        c->options.target_env = a->value;
    else if (has_value(a, "spirv-max-version"))
        c->options.max_version = a->value;
    else if (has_value(a, "spirv-ext"))
        add_to_list(&c->options.extensions, a->value);
    else if (has_value(a, "without"))
        add_to_list(&c->options.without, a->value);
    else if (has_value(a, "j"))
        c->options.threads = thread_count(a->value);
    else if (has_value(a, "spirv-target-env"))
        c->options.builtin_form = a->value;
    else if (has_value(a, "spec-const"))
        c->options.spec_constants = a->value;
    else if (is_flag(a, "spec-const-info"))
        c->list_spec_constants = true;
    else if (is_flag(a, "r"))
        c->reverse = true;
    else if (is_flag(a, "S"))
        c->type = FILE_ASSEMBLY;
    else if (is_flag(a, "narrow-double"))
        c->options.narrow_double = true;
    else if (is_flag(a, "whole-program"))
        c->options.whole_program = true;
    else if (has_value(a, "reflect"))
        c->reflection = a->value;
    else if (is_flag(a, "clspv-reflection"))
        c->options.clspv_reflection = true;
    else if (is_flag(a, "device-addresses"))
        c->options.device_addresses = true;
    else if (is_flag(a, "validate"))
        c->validate = true;
    else if (is_flag(a, "help") || is_flag(a, "h"))
        print_and_exit(usage);
    else if (is_flag(a, "version"))
        print_and_exit(format_text("spvllc %s\nLLVM version " LLVM_VERSION "\n", spvllc_version()));
    else if (!is_accepted(a))
        die("unknown option '%s'; see --help", a->next[-1]);
}

static bool ends_with(const char *text, const char *suffix)
{
    return strlen(text) >= strlen(suffix) &&
           strcmp(text + strlen(text) - strlen(suffix), suffix) == 0;
}

static void choose_output(Command *c)
{
    if (c->list_spec_constants && !c->output)
        c->output = "-";
    if (c->type == FILE_BY_NAME && c->reverse)
        c->type = c->output && ends_with(c->output, ".ll") ? FILE_ASSEMBLY : FILE_OBJECT;
    if (c->type == FILE_BY_NAME)
        c->type = c->output && ends_with(c->output, ".spv") ? FILE_OBJECT : FILE_ASSEMBLY;
    c->options.format = c->type == FILE_ASSEMBLY ? SPVLLC_TEXT : SPVLLC_BINARY;
    if (c->output || strcmp(c->input, "-") == 0) {
        c->output = c->output ? c->output : "-";
        return;
    }

    static const char *const extensions[2][2] = {{"spv", "s"}, {"bc", "ll"}};
    bool is_known =
        ends_with(c->input, ".ll") || ends_with(c->input, ".bc") || ends_with(c->input, ".spv");
    size_t stem = is_known ? (size_t)(strrchr(c->input, '.') - c->input) : strlen(c->input);
    c->output = format_text("%.*s.%s", (int)stem, c->input,
                            extensions[c->reverse][c->type == FILE_ASSEMBLY]);
}

Command parse_command(int argc, char **argv)
{
    Command c = {0};
    Arguments a = {argv + (argc > 0)};

    for (const char *word; (word = *a.next++);) {
        if (word[0] == '-' && word[1]) {
            a.option = word + 1 + (word[1] == '-');
            parse_option(&c, &a);
        } else if (c.input) {
            die("there is more than one input: '%s' and '%s'", c.input, word);
        } else {
            c.input = word;
        }
    }
    c.input = c.input ? c.input : "-";
    c.options.reflect = c.reflection != NULL;
    choose_output(&c);
    return c;
}

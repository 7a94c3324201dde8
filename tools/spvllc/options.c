#include "options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Option {
    enum { IS_HEADING, IS_FLAG, IS_TEXT, IS_LIST, IS_CALL, IS_CLANG, IS_ALREADY, IS_ABSENT } kind;
    const char *name, *value, *help;
    size_t field;
    void (*call)(Command *c, const char *value);
} Option;

static void set_file_type(Command *c, const char *name)
{
    static const char *const names[] = {
        [FILE_ASSEMBLY] = "asm", [FILE_OBJECT] = "obj", [FILE_C] = "c", [FILE_NULL] = "null"};

    for (c->type = FILE_ASSEMBLY; c->type <= FILE_NULL; c->type++)
        if (strcmp(name, names[c->type]) == 0)
            return;
    die("unknown file type '%s'; use asm, obj, c or null", name);
}

static void set_thread_count(Command *c, const char *text)
{
    char *end;
    long count = strtol(text, &end, 10);

    if (*end || count < 1 || count > 1 << 20)
        die("-j takes a positive number, not '%s'", text);
    c->options.threads = (unsigned)count;
}

static void set_optimisation(Command *c, const char *level)
{
    if (strlen(level) != 1 || !strchr("0123sz", *level))
        die("-O takes 0, 1, 2, 3, s or z, not '%s'", level);
    c->optimisation = level;
}

static void ask_for_text(Command *c, const char *)
{
    c->type = FILE_ASSEMBLY;
}

static void ask_for_shader_debug_info(Command *c, const char *)
{
    c->options.debug_info = "nonsemantic-shader-100";
}

[[noreturn]] static void finish_printing()
{
    exit(fflush(stdout) || ferror(stdout) ? SPVLLC_ERROR : SPVLLC_OK);
}

/* PoCL's build looks for LLVM's version in these words. */
static void print_version(Command *, const char *)
{
    printf("spvllc %s\nLLVM version " LLVM_VERSION "\n", spvllc_version());
    finish_printing();
}

static void print_help(Command *c, const char *unused);

static const Option options[] = {
#define HEADING(text) {IS_HEADING, "", nullptr, text},
#define FLAG(name, field, help) {IS_FLAG, name, nullptr, help, offsetof(Command, field)},
#define TEXT(name, value, field, help) {IS_TEXT, name, value, help, offsetof(Command, field)},
#define LIST(name, value, field, help) {IS_LIST, name, value, help, offsetof(Command, field)},
#define CALL(name, value, function, help) {IS_CALL, name, value, help, 0, function},
#define CLANG(name, value, help) {IS_CLANG, name, value, help},
#define ALREADY(name, value) {IS_ALREADY, name, value},
#define ABSENT(name, way_out) {IS_ABSENT, name, nullptr, way_out},
#include "options.def"
};
static const Option *const options_end = options + sizeof options / sizeof *options;

static void describe(const Option *o)
{
    enum { COLUMN = 28 };
    int length = (int)strcspn(o->name, "*");
    bool is_short = length == 1 || o->kind == IS_CLANG;
    const char *joint = !o->value || o->name[length] ? "" : is_short ? " " : "=";
    int used = printf("  %s%.*s%s%s", is_short ? "-" : "--", length, o->name, joint,
                      o->value ? o->value : "");

    for (const char *line = o->help; *line; line += length + (line[length] != 0), used = 0) {
        length = (int)strcspn(line, "\n");
        printf("%*s %.*s\n", used < COLUMN ? COLUMN - used : 0, "", length, line);
    }
}

static void print_help(Command *, const char *)
{
    puts("Usage: spvllc [options] IN... [-o OUT]\n\n"
         "Compiles LLVM IR, as text or bitcode, to SPIR-V. Several inputs are linked first.\n"
         "IN and OUT may be '-'. Options take one dash or two. @FILE holds more arguments.");
    for (const Option *o = options; o < options_end; o++) {
        if (o->kind == IS_HEADING)
            printf("\n%s\n", o->help);
        else if (o->help && o->kind != IS_ABSENT)
            describe(o);
    }
    puts("\nExit status: 0 for a valid module, 1 for bad input, 70 for an internal error.");
    finish_printing();
}

/* `rest` is what follows the name in the same word. */
static const Option *find_option(const char *word, const char **rest)
{
    for (const Option *o = options; o < options_end; o++) {
        if (*o->name != *word || !*word)
            continue;
        size_t length = strcspn(o->name, "*");
        *rest = word + length;
        if (strncmp(word, o->name, length) == 0 && (o->name[length] || !**rest || **rest == '='))
            return o;
    }
    return nullptr;
}

/* As in LLVM's tools, a flag may say whether it is on. */
static bool is_on(const Option *o, const char *value)
{
    if (!value || strcasecmp(value, "true") == 0 || strcmp(value, "1") == 0)
        return true;
    if (strcasecmp(value, "false") != 0 && strcmp(value, "0") != 0)
        die("-%s takes true or false, not '%s'", o->name, value);
    return false;
}

static void pass_to_clang(Command *c, const Option *o, const char *value)
{
    int length = (int)strcspn(o->name, "*");

    if (o->name[length] && !*value)
        die("-%.*s needs a value", length, o->name);
    add_string(&c->clang_options,
               format_text("-%.*s%s", length, o->name, o->name[length] ? value : ""));
    if (o->value && !o->name[length])
        add_string(&c->clang_options, value);
}

static void apply(Command *c, const Option *o, const char *value)
{
    void *field = (char *)c + o->field;
    const char **text = (const char **)field;
    bool on = o->value || is_on(o, value);

    if (o->kind == IS_FLAG)
        *(bool *)field = on;
    else if (o->kind == IS_TEXT || o->kind == IS_LIST)
        *text = o->kind == IS_LIST && *text ? format_text("%s,%s", *text, value) : value;
    else if (o->kind == IS_CALL && on)
        o->call(c, value);
    else if (o->kind == IS_CLANG && on)
        pass_to_clang(c, o, value);
    else if (o->kind == IS_ALREADY && o->value && strcmp(value, o->value) != 0)
        die("--%s=%s is not implemented; only '%s' is", o->name, value, o->value);
    else if (o->kind == IS_ABSENT && on)
        die("--%s is not implemented; %s", o->name, o->help);
}

const char **take_option(Command *command, const char **words)
{
    const char *word = *words++;
    const char *rest;
    const Option *o = find_option(word + 1 + (word[1] == '-'), &rest);

    if (!o)
        die("unknown option '%s'; see --help", word);
    const char *value = *rest ? rest + (*rest == '=') : nullptr;
    if (o->value && !value && *o->value == '[')
        value = format_text("%.*s", (int)strlen(o->value) - 2, o->value + 1);
    if (o->value && !value && !(value = *words++))
        die("%s needs a value", word);
    apply(command, o, value);
    return words;
}

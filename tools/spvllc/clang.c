#include "clang.h"

#include "dependencies.h"
#include "files.h"
#include "process.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

bool is_source(const char *path)
{
    return has_suffix(path, ".cl") || has_suffix(path, ".clcpp") || has_suffix(path, ".hlsl");
}

static void add_all(Strings *arguments, const char *const *words)
{
    while (words && *words)
        add_string(arguments, *words++);
}

#define ADD(arguments, ...) add_all(arguments, (const char *[]){__VA_ARGS__, nullptr})

static SpvllcInput take_contents(int file, const char *name)
{
    lseek(file, 0, SEEK_SET);
    return read_descriptor(file, name);
}

static SpvllcInput run_clang(const char *const *arguments, const char *path)
{
    int output = memory_file("", 0);
    int status = run_program(arguments, memory_file("", 0), output);

    if (WIFSIGNALED(status))
        die("%s was stopped by signal %d on '%s'", *arguments, WTERMSIG(status), path);
    /* It has said why. */
    if (status)
        _exit(SPVLLC_ERROR);
    return take_contents(output, path);
}

/* Kernels for Vulkan too are taken from clang's OpenCL target: its Vulkan one is for HLSL. */
static void add_opencl_options(Strings *arguments, const Command *c, const char *path)
{
    const char *triple = c->options.triple ? c->options.triple : "";
    bool narrow = strncmp(triple, "spirv32", strlen("spirv32")) == 0 ||
                  strcspn(triple, "-") == strlen("spir");

    if (c->shader_profile || c->shader_entry)
        die("-T and -E are for HLSL, and '%s' is OpenCL", path);
    ADD(arguments, narrow ? "--target=spirv32" : "--target=spirv64", "-c", "-emit-llvm", "-o", "-",
        "-x", has_suffix(path, ".cl") ? "cl" : "clcpp");
    add_all(arguments, c->clang_options.at);
}

static void add_hlsl_options(Strings *arguments, const Command *c, const char *path)
{
    const char *query[] = {arguments->at[0], "-print-file-name=include/hlsl.h", nullptr};

    if (!c->shader_profile)
        die("'%s' needs -T to name its stage, as in -T cs_6_5", path);
    /* This mode would load the host's configuration file, and refuse the options in it. */
    ADD(arguments, "--driver-mode=dxc", "--no-default-config", "-spirv", "-T", c->shader_profile,
        "-Xclang", "-emit-llvm-bc");
    if (c->shader_entry)
        ADD(arguments, "-E", c->shader_entry);
    /* Debian's clang comes without HLSL's library, and would stop at including it. */
    SpvllcInput header = run_clang(query, path);
    if (!header.size || *(const char *)header.data != '/')
        ADD(arguments, "-hlsl-no-stdinc");
    /* In this mode the driver knows few of the usual options, but the compiler behind it does. */
    for (size_t i = 0; i < c->clang_options.count; i++) {
        i += strcmp(c->clang_options.at[i], "-Xclang") == 0;
        if (strcmp(c->clang_options.at[i], "-enable-16bit-types") != 0)
            ADD(arguments, "-Xclang");
        ADD(arguments, c->clang_options.at[i]);
    }
}

SpvllcInput compile_source(const Command *c, const char *path, SpvllcInput *rule)
{
    bool is_full = c->debug_source || (c->options.debug_info && strchr(c->options.debug_info, '-'));
    int rule_file = rule ? memory_file("", 0) : -1;
    Strings arguments = {};

    ADD(&arguments, c->clang ? c->clang : "clang-22");
    (has_suffix(path, ".hlsl") ? add_hlsl_options : add_opencl_options)(&arguments, c, path);
    /* The module must not depend on the folder that it was built in. */
    ADD(&arguments, is_full ? "-g" : "-gline-tables-only", "-fdebug-compilation-dir=.");
    if (c->optimisation)
        ADD(&arguments, format_text("-O%s", c->optimisation));
    if (rule)
        ADD(&arguments, "-Xclang", "-dependency-file", "-Xclang",
            format_text("/dev/fd/%d", rule_file), "-Xclang", "-MT", "-Xclang", RULE_TARGET);
    ADD(&arguments, "--", *path == '-' || *path == '@' ? format_text("./%s", path) : path);

    SpvllcInput bitcode = run_clang(arguments.at, path);
    if (rule)
        *rule = take_contents(rule_file, path);
    return bitcode;
}

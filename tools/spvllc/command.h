/* The command line, parsed. */
#pragma once

#include "common.h"

#include <spvllc/spvllc.h>

typedef enum FileType { FILE_BY_NAME, FILE_ASSEMBLY, FILE_OBJECT, FILE_C, FILE_NULL } FileType;

typedef struct Command {
    SpvllcOptions options;
    Strings inputs;     /* "-" is a standard stream */
    const char *output; /* likewise */
    FileType type;
    const char *array_name;
    const char *dependency_file, *reflection;
    bool validate, time;
    bool reverse, list_spec_constants;
    bool is_translator; /* called as llvm-spirv */

    /* For inputs that are source code. */
    const char *clang, *optimisation;
    Strings clang_options;
    const char *shader_profile, *shader_entry;
    bool debug_source;
} Command;

/* Exits after --help, --version or a mistake. */
Command parse_command(int argc, char **argv);

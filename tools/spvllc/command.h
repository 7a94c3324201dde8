/* The command line, parsed. */
#pragma once

#include <spvllc/spvllc.h>
#include <stdnoreturn.h>

typedef enum FileType { FILE_BY_NAME, FILE_ASSEMBLY, FILE_OBJECT, FILE_NULL } FileType;

typedef struct Command {
    SpvllcOptions options;
    const char *input, *output; /* "-" is a standard stream */
    const char *reflection;
    FileType type;
    bool validate;
    bool reverse, list_spec_constants;
} Command;

/* Exits after --help, --version or a mistake. */
Command parse_command(int argc, char **argv);

/* Prints a diagnostic and exits with status 1. */
noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The tool's own diagnostics, and the strings that it never frees. */
#pragma once

#include <spvllc/spvllc.h>
#include <stdio.h>

/* Prints one line and exits with status 1. */
[[noreturn, gnu::format(printf, 1, 2)]] void die(const char *format, ...);
[[gnu::format(printf, 1, 2)]] char *format_text(const char *format, ...);
/* In either case. */
bool has_suffix(const char *text, const char *suffix);
const char *base_name(const char *path);

/* Starts zeroed. Once it has an item it ends in null, as a command's arguments do. */
typedef struct Strings {
    const char **at;
    size_t count;
} Strings;

void add_string(Strings *strings, const char *item);
void *reallocate(void *memory, size_t size);

/* Text that is printed to memory. */
typedef struct Buffer {
    FILE *stream;
    char *data;
    size_t size;
} Buffer;

FILE *open_buffer(Buffer *buffer);
SpvllcPiece close_buffer(Buffer *buffer);

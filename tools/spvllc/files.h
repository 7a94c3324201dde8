/* Whole files in and out. Each exits with a diagnostic if it cannot do its work. */
#pragma once

#include <spvllc/spvllc.h>
#include <stdio.h>

SpvllcInput read_file(const char *path);
/* Reads to the end, and closes the file. */
SpvllcInput read_descriptor(int file, const char *name);

/* A regular file is replaced whole or not at all. */
void write_pieces(const char *path, const SpvllcPiece *pieces, size_t count);
void write_file(const char *path, const void *data, size_t size);
/* Refuses an output that is the input, under whatever name. It may be NULL. */
void protect_input(const char *input, const char *output);

/* Text that is printed first, and then written whole. */
typedef struct Buffer {
    FILE *stream;
    char *data;
    size_t size;
} Buffer;

FILE *open_buffer(Buffer *buffer);
void write_buffer(const char *path, Buffer *buffer);

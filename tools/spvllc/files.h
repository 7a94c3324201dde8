/* Whole files in and out. Each exits with a diagnostic if it cannot do its work. */
#pragma once

#include <spvllc/spvllc.h>

SpvllcInput read_file(const char *path);
/* Reads to the end, and closes the file. */
SpvllcInput read_descriptor(int file, const char *name);

typedef struct File {
    const char *path;
    SpvllcPiece whole;
    const SpvllcPiece *pieces; /* instead of that */
    size_t piece_count;
} File;

/* No regular file is replaced until all have been written whole. */
void write_files(const File *files, size_t count);
/* Refuses an output that is the input, under whatever name. It may be null. */
void protect_input(const char *input, const char *output);

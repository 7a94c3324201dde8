/* Whole files in and out. Each exits with a diagnostic if it cannot do its work. */
#pragma once

#include <spvllc/spvllc.h>

SpvllcInput read_file(const char *path);
/* A regular file is replaced whole or not at all. */
void write_file(const char *path, const void *data, size_t size);

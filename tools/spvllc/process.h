/* Other programs, found on PATH and run with no shell. Their data passes through files in memory.
 */
#pragma once

#include <stddef.h>

/* A descriptor at the start of these bytes. Children inherit it. */
int memory_file(const void *data, size_t size);

/* Returns the wait status, which is 0 for success. Exits if the program cannot be started. */
int run_program(const char *const *arguments, int input, int output);

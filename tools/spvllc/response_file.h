/* Arguments kept in a file, and quoted as for GCC and LLVM's tools. */
#pragma once

#include "common.h"

/* Adds the word, or for @FILE the words in that file. */
void add_argument(Strings *arguments, const char *word, unsigned depth);

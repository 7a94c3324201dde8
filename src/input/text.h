/* What must be known of textual IR before LLVM's parser sees it, and after it has given up. */
#pragma once

#include "support/failure.h"

/* The parser recurses on brackets, with no limit of its own. */
enum { MAX_BRACKET_DEPTH = 1000 };

/* Refuses what would overflow the stack, and respells what LLVM has renamed. The text ends in NUL.
 */
void prepare_text(char *text, size_t size, const char *name, Failure *failure);

/* Refuses, by name, a file that is recognisably something other than IR. */
void refuse_other_formats(const char *text, size_t size, Failure *failure);

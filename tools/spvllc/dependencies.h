/* The Makefile rule of --depfile. */
#pragma once

#include "command.h"

/* What clang is told to call the output in its own rules. */
#define RULE_TARGET "out"

/* `rules` has clang's rule for each input that is source code. */
SpvllcPiece format_dependencies(const Command *command, const SpvllcInput *rules);

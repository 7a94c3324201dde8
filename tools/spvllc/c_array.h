/* -filetype=c: a module as an array for a C or C++ program to include. */
#pragma once

#include "command.h"

SpvllcPiece format_c_array(const Command *command, const SpvllcOutput *module);

/* Prints a well-formed module as standard SPIR-V assembly with numeric ids. */
#pragma once

#include "spirv/words.h"

Text print_module(Arena *arena, Module module);

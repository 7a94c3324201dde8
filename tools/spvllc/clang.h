/* Source code, made into bitcode by clang, which itself never calls an outside back end for it. */
#pragma once

#include "command.h"

bool is_source(const char *path);

/* Exits if clang fails. Given `rule`, it gets the Makefile rule that names the headers read. */
SpvllcInput compile_source(const Command *command, const char *path, SpvllcInput *rule);

/* Turns a crash into one diagnostic: bad input if LLVM was reading it, else an internal error. */
#pragma once

void catch_crashes(const char *input_name);

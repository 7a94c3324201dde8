/* Turns a crash into one diagnostic: bad input if LLVM was reading it, else an internal error. */
#pragma once

void catch_crashes(const char *input_name);
[[noreturn]] void run_out_of_memory();
/* Lets a new thread report that its stack overflowed. It suits SpvllcOptions.on_thread_start. */
void add_signal_stack(void *unused);

/* --time: the wall time of each phase. */
#pragma once

/* Ends the phase before, if any. It suits SpvllcOptions.on_phase. */
void begin_phase(void *unused, const char *name);
void print_phases();

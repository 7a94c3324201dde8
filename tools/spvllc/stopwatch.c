#include "stopwatch.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

static struct Phase {
    const char *name;
    double milliseconds;
} phases[16], *current;
static double started;

static void end_phase()
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    double now = (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
    if (current)
        current->milliseconds += now - started;
    started = now;
}

void begin_phase(void *, const char *name)
{
    end_phase();
    for (current = phases; current->name && strcmp(current->name, name) != 0;)
        current++;
    current->name = name;
}

void print_phases()
{
    double total = 0;

    end_phase();
    for (const struct Phase *phase = phases; phase->name; phase++)
        total += phase->milliseconds;
    for (const struct Phase *phase = phases; phase->name; phase++)
        fprintf(stderr, "%10.3f ms %3.0f%%  %s\n", phase->milliseconds,
                100 * phase->milliseconds / total, phase->name);
    fprintf(stderr, "%10.3f ms       in all\n", total);
}

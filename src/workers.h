/* Selects a module's symbols on one thread or several. Each thread reads the input into an LLVM
 * context of its own, and takes symbols from one queue as code comes to refer to them. */
#pragma once

#include "input/input.h"
#include "isel/isel.h"
#include "shader/shader.h"

#include <pthread.h>

typedef struct Worker {
    struct Team *team;
    pthread_t thread;
    bool has_thread;
    Failure failure;
    Arena arena;
    Input input;
    Target target;
    Isel isel;
    Interface *interface; /* for Vulkan */
} Worker;

typedef struct Team {
    const SpvllcInput *source;
    const SpvllcOptions *options;
    Mode mode;
    Extent extent;
    Worker *workers; /* the first runs on the caller's thread */
    uint32_t worker_count;
    Program program;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    uint32_t *queue; /* null until the first worker has found the roots */
    bool *queued;
    uint32_t taken, count, busy;
    bool failed;
} Team;

/* Fills in `team->program`. If a team of one fails, its worker's failure says why. */
bool run_team(Team *team);
void disband_team(Team *team);

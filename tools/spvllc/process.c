#include "process.h"

#include "common.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

int memory_file(const void *data, size_t size)
{
    int file = memfd_create("spvllc", 0);

    if (file < 0 || pwrite(file, data, size, 0) != (ssize_t)size)
        die("cannot make a file in memory: %s", strerror(errno));
    return file;
}

int run_program(const char *const *arguments, int input, int output)
{
    posix_spawn_file_actions_t actions;
    pid_t child;
    int status;

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    int error = posix_spawnp(&child, *arguments, &actions, nullptr, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error || waitpid(child, &status, 0) != child)
        die("cannot run %s: %s", *arguments, strerror(error ? error : errno));
    return status;
}

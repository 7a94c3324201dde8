#include "allocator.h"
#include "command.h"
#include "crash.h"
#include "files.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void print_diagnostic(void *unused, const char *message)
{
    (void)unused;
    fprintf(stderr, "%s\n", message);
}

static SpvllcOutput compile(const SpvllcInput *input, const Command *command)
{
    SpvllcOptions options = command->options;
    SpvllcOutput output;

    options.on_diagnostic = print_diagnostic;
    options.skip_cleanup = true;
    SpvllcStatus status = command->list_spec_constants
                              ? spvllc_list_spec_constants(input, &options, &output)
                          : command->reverse       ? spvllc_lift(input, &options, &output)
                          : spvllc_is_spirv(input) ? spvllc_rewrite(input, &options, &output)
                                                   : spvllc_compile(input, &options, &output);
    if (status != SPVLLC_OK)
        _exit((int)status);
    return output;
}

static void validate(const SpvllcOutput *binary)
{
    char *arguments[] = {"spirv-val", "--target-env", (char *)binary->environment, "-", NULL};
    int file = memfd_create("module", 0);
    posix_spawn_file_actions_t actions;
    pid_t child;
    int status;

    if (file < 0 || pwrite(file, binary->data, binary->size, 0) != (ssize_t)binary->size)
        die("cannot pass the module to spirv-val: %s", strerror(errno));
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, file, STDIN_FILENO);
    int error = posix_spawnp(&child, *arguments, &actions, NULL, arguments, environ);
    if (error)
        die("--validate cannot run spirv-val: %s", strerror(error));
    if (waitpid(child, &status, 0) != child || status != 0) {
        fputs("spvllc: internal error: spirv-val rejects the module; if it is a current release, "
              "please report this\n",
              stderr);
        _exit(SPVLLC_INTERNAL_ERROR);
    }
}

int main(int argc, char **argv)
{
    Command command = parse_command(argc, argv);
    SpvllcInput input = read_file(command.input);

    if (command.validate && spvllc_is_spirv(&input))
        die("--validate is for modules that spvllc compiles; run spirv-val on '%s'", input.name);
    prepare_heap(input.size);
    catch_crashes(input.name);
    SpvllcOutput output = compile(&input, &command);
    if (command.validate) {
        command.options.format = SPVLLC_BINARY;
        SpvllcOutput binary = command.type == FILE_ASSEMBLY ? compile(&input, &command) : output;
        validate(&binary);
    }
    if (command.reflection)
        write_file(command.reflection, output.reflection, strlen(output.reflection));
    if (command.type != FILE_NULL)
        write_file(command.output, output.data, output.size);
    /* LLVM's static destructors have nothing to save. */
    _exit(SPVLLC_OK);
}

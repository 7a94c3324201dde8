#include "c_array.h"
#include "clang.h"
#include "crash.h"
#include "dependencies.h"
#include "files.h"
#include "memory.h"
#include "process.h"
#include "stopwatch.h"

#include <string.h>
#include <unistd.h>

static void print_diagnostic(void *, const char *message)
{
    fprintf(stderr, "%s\n", message);
}

static void check(SpvllcStatus status)
{
    if (status != SPVLLC_OK)
        _exit((int)status);
}

static void enter(const Command *command, const char *phase)
{
    if (command->time)
        begin_phase(nullptr, phase);
}

/* Every input, as one module. `rules` is for --depfile. */
static SpvllcInput gather(const Command *command, SpvllcInput *rules)
{
    size_t count = command->inputs.count;
    SpvllcInput *inputs = reallocate(nullptr, count * sizeof *inputs);
    size_t size = 0;
    SpvllcOutput linked;

    for (size_t i = 0; i < count; i++) {
        const char *path = command->inputs.at[i];
        enter(command, is_source(path) ? "clang" : "files");
        protect_input(path, command->output);
        protect_input(path, command->reflection);
        protect_input(path, command->dependency_file);
        inputs[i] = is_source(path) ? compile_source(command, path, rules ? &rules[i] : nullptr)
                                    : read_file(path);
        if (!inputs[i].size && command->is_translator)
            die("'%s' is empty", inputs[i].name);
        size += inputs[i].size;
    }
    const char *name = count == 1 ? inputs->name : format_text("%s and others", inputs->name);
    use_huge_pages(size);
    limit_memory(size, command->options.threads);
    catch_crashes(name);
    if (count == 1)
        return *inputs;
    enter(command, "link");
    check(spvllc_link(inputs, count, &command->options, &linked));
    return (SpvllcInput){name, linked.data, linked.size};
}

static SpvllcOutput translate(const SpvllcInput *input, const Command *command)
{
    const SpvllcOptions *options = &command->options;
    SpvllcOutput output;

    enter(command, "read");
    if (command->list_spec_constants)
        check(spvllc_list_spec_constants(input, options, &output));
    else if (command->reverse)
        check(spvllc_lift(input, options, &output));
    else if (spvllc_is_spirv(input) && !command->is_translator)
        check(spvllc_rewrite(input, options, &output));
    else
        check(spvllc_compile(input, options, &output));
    return output;
}

static void validate(const SpvllcInput *input, Command command, SpvllcOutput module)
{
    if (spvllc_is_spirv(input))
        die("--validate is for modules that spvllc compiles; run spirv-val on '%s'", input->name);
    if (command.options.format != SPVLLC_BINARY) {
        command.options.format = SPVLLC_BINARY;
        module = translate(input, &command);
    }
    enter(&command, "spirv-val");
    const char *arguments[] = {"spirv-val", "--target-env", module.environment, "-", nullptr};
    if (run_program(arguments, memory_file(module.data, module.size), STDERR_FILENO)) {
        fputs("spvllc: internal error: spirv-val rejects the module; if it is a current release, "
              "please report this\n",
              stderr);
        _exit(SPVLLC_INTERNAL_ERROR);
    }
}

static void write_outputs(const Command *command, const SpvllcOutput *output,
                          const SpvllcInput *rules)
{
    File files[3];
    size_t count = 0;

    if (rules)
        files[count++] = (File){command->dependency_file, format_dependencies(command, rules)};
    if (output->reflection)
        files[count++] =
            (File){command->reflection, {output->reflection, strlen(output->reflection)}};
    if (command->type == FILE_C)
        files[count++] = (File){command->output, format_c_array(command, output)};
    else if (command->type != FILE_NULL)
        files[count++] = (File){
            command->output, {output->data, output->size}, output->pieces, output->piece_count};
    write_files(files, count);
}

int main(int argc, char **argv)
{
    map_code_in_huge_pages();

    Command command = parse_command(argc, argv);
    size_t rules_size = command.inputs.count * sizeof(SpvllcInput);
    SpvllcInput *rules =
        command.dependency_file ? memset(reallocate(nullptr, rules_size), 0, rules_size) : nullptr;

    command.options.on_diagnostic = print_diagnostic;
    command.options.on_phase = command.time ? begin_phase : nullptr;
    command.options.on_thread_start = add_signal_stack;
    command.options.skip_cleanup = true;
    command.options.allow_pieces = command.type != FILE_C && !command.validate;

    SpvllcInput input = gather(&command, rules);
    SpvllcOutput output = translate(&input, &command);
    if (command.validate)
        validate(&input, command, output);

    enter(&command, "files");
    write_outputs(&command, &output, rules);
    if (command.time)
        print_phases();
    /* LLVM's static destructors have nothing to save. */
    _exit(SPVLLC_OK);
}

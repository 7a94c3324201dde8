#include "request.h"

#include "emit/text.h"
#include "input/input.h"

#include <pthread.h>
#include <stdio.h>

static void report(const Request *request)
{
    const Failure *failure = &request->failure;
    const char *name = request->input->name ? request->input->name : "<input>";
    char line[4096];

    snprintf(line, sizeof line, "%s: %s: %s%s%s%s", *failure->location ? failure->location : name,
             failure->internal ? "internal error" : "error", *failure->scope ? "in " : "",
             failure->scope, *failure->scope ? ": " : "", failure->message);
    /* Names from the input must neither break the line nor steer a terminal. */
    for (char *c = line; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\x7F')
            *c = '?';
    if (request->options->on_diagnostic)
        request->options->on_diagnostic(request->options->user_data, line);
}

/* The caller's stack is enough for an input of this size. */
enum { SHALLOW_SIZE = 24 << 10 };

typedef struct Task {
    Request *request;
    Step *job, *clean_up;
    void *state;
    SpvllcStatus status;
} Task;

static void *perform(void *argument)
{
    Task *task = argument;
    Request *request = task->request;

    if (setjmp(request->failure.exit))
        task->status = request->failure.internal ? SPVLLC_INTERNAL_ERROR : SPVLLC_ERROR;
    else
        task->job(request, task->state);
    if (task->clean_up && !request->options->skip_cleanup)
        task->clean_up(request, task->state);
    return nullptr;
}

/* Returns false if there is no room for it. */
static bool perform_on_large_stack(Task *task)
{
    pthread_attr_t attributes;
    pthread_t thread;

    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes,
                              stack_size_for(task->request->input, task->request->options));
    bool started = pthread_create(&thread, &attributes, perform, task) == 0;
    pthread_attr_destroy(&attributes);
    return started && pthread_join(thread, nullptr) == 0;
}

SpvllcStatus serve(Step *job, Step *clean_up, void *state, const SpvllcInput *input,
                   const SpvllcOptions *options, SpvllcOutput *output)
{
    static const SpvllcOptions defaults;
    options = options ? options : &defaults;

    Request request = {input, options, output, {.failure = &request.failure}};
    Task task = {&request, job, clean_up, state};

    *output = (SpvllcOutput){};
    if (input->size <= SHALLOW_SIZE || options->skip_cleanup || !perform_on_large_stack(&task))
        perform(&task);

    SpvllcStatus status = task.status;
    if (status != SPVLLC_OK)
        report(&request);
    output->memory = request.arena.chunks;
    if (status != SPVLLC_OK && !options->skip_cleanup)
        spvllc_free_output(output);
    return status;
}

void deliver_copy(Request *request, const void *data, size_t size)
{
    request->output->data = arena_copy(&request->arena, data, size);
    request->output->size = size;
}

void deliver_module(Request *request, Module module)
{
    request->output->data = module.words;
    request->output->size = module.count * sizeof(Word);
    if (request->options->format == SPVLLC_TEXT) {
        enter_phase(request->options, "print");
        Text text = print_module(&request->arena, module);
        request->output->data = text.at;
        request->output->size = text.count;
    }
}

void deliver_pieces(Request *request, Pieces pieces)
{
    const SpvllcOptions *options = request->options;

    if (!options->allow_pieces || !options->skip_cleanup || options->format != SPVLLC_BINARY) {
        deliver_module(request, join_pieces(&request->arena, pieces));
        return;
    }
    request->output->pieces = pieces.at;
    request->output->piece_count = pieces.count;
}

void spvllc_free_output(SpvllcOutput *output)
{
    arena_free(&(Arena){.chunks = output->memory});
    *output = (SpvllcOutput){};
}

const char *spvllc_version()
{
    return SPVLLC_VERSION;
}

#include "request.h"

#include "emit/text.h"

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

static SpvllcStatus attempt(Step *job, Request *request, void *state)
{
    if (setjmp(request->failure.exit)) {
        report(request);
        return request->failure.internal ? SPVLLC_INTERNAL_ERROR : SPVLLC_ERROR;
    }
    job(request, state);
    return SPVLLC_OK;
}

SpvllcStatus serve(Step *job, Step *clean_up, void *state, const SpvllcInput *input,
                   const SpvllcOptions *options, SpvllcOutput *output)
{
    Request request = {input, options, output, {.failure = &request.failure}};

    *output = (SpvllcOutput){0};
    SpvllcStatus status = attempt(job, &request, state);
    if (clean_up && !options->skip_cleanup)
        clean_up(&request, state);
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
    *output = (SpvllcOutput){0};
}

const char *spvllc_version(void)
{
    return SPVLLC_VERSION;
}

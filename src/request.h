/* What every call of the public API has in common: its memory, and its one diagnostic. */
#pragma once

#include "emit/layout.h"

#include <spvllc/spvllc.h>

typedef struct Request {
    const SpvllcInput *input;
    const SpvllcOptions *options;
    SpvllcOutput *output;
    Arena arena; /* holds the output, and is freed with it */
    Failure failure;
} Request;

typedef void Step(Request *request, void *state);

/* Runs `job`, and then, whether or not it failed, `clean_up` if there is one. */
SpvllcStatus serve(Step *job, Step *clean_up, void *state, const SpvllcInput *input,
                   const SpvllcOptions *options, SpvllcOutput *output);

/* Makes the module the output, in the format that was asked for. */
void deliver_module(Request *request, Module module);
void deliver_pieces(Request *request, Pieces pieces);
void deliver_copy(Request *request, const void *data, size_t size);

static inline void enter_phase(const SpvllcOptions *options, const char *name)
{
    if (options->on_phase)
        options->on_phase(options->user_data, name);
}

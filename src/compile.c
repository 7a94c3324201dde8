/* The pipeline, from IR to a module. */
#include "emit/layout.h"
#include "request.h"
#include "workers.h"

#include <unistd.h>

/* Smaller bitcode is as quick to read all at once, and too little for a second thread. */
enum {
    STREAMING_SIZE = 96 << 10,
    SIZE_PER_THREAD = 48 << 10,
    MAX_THREADS = 64,
    USUAL_MAX_THREADS = 8
};

static uint32_t choose_thread_count(const SpvllcInput *source, const SpvllcOptions *options)
{
    if (options->threads)
        return MIN(options->threads, MAX_THREADS);

    size_t wanted = MIN(source->size / SIZE_PER_THREAD, USUAL_MAX_THREADS);
    return wanted < 2 ? 1 : (uint32_t)MIN(wanted, (size_t)MAX(sysconf(_SC_NPROCESSORS_ONLN), 1));
}

static bool may_stream(const SpvllcInput *source, const SpvllcOptions *options)
{
    return is_bitcode(source) && (source->size >= STREAMING_SIZE || options->whole_program);
}

/* Streaming can do without poison. Whatever else stops it, the next try has the whole module on one
 * thread, so neither the result nor a diagnostic depends on how threads were scheduled. */
static Mode next_mode(const Team *team)
{
    Mode wanted = 0;

    for (uint32_t i = 0; i < team->worker_count; i++)
        wanted |= team->workers[i].isel.wanted_mode;
    return team->mode & WHOLE_MODULE || wanted == NO_POISON ? team->mode | wanted : WHOLE_MODULE;
}

static void select_program(Request *request, Team *team)
{
    const SpvllcInput *source = request->input;
    const SpvllcOptions *options = request->options;
    Mode mode = may_stream(source, options) ? 0 : WHOLE_MODULE;
    Extent extent = mode ? EVERY_BODY : NO_BODIES;

    for (;;) {
        uint32_t threads = mode & WHOLE_MODULE ? 1 : choose_thread_count(source, options);
        *team =
            (Team){source, options, mode, extent, NEW(&request->arena, Worker, threads), threads};
        if (run_team(team))
            return;

        Worker *worker = team->workers;
        if (mode & WHOLE_MODULE && !worker->isel.wanted_mode) {
            locate_failure(&worker->isel);
            fail_as(&request->failure, &worker->failure);
        }
        mode = next_mode(team);
        if (mode & WHOLE_MODULE && extent == NO_BODIES)
            extent = worker->target.whole_program ? REACHED_BODIES : EVERY_BODY;
        disband_team(team);
    }
}

static void compile(Request *request, void *state)
{
    Team *team = state;

    select_program(request, team);

    const Target *target = &team->workers->target;
    Interface *interface = team->workers->interface;
    team->workers->arena.failure = &request->failure;
    if (interface)
        lower_to_shaders(interface, &team->program);

    enter_phase(request->options, "lay out");
    Pieces pieces = lay_out(&request->arena, target, &team->program);
    Module head = {pieces.at->data, pieces.at->size / sizeof(Word)};
    request->output->environment = validation_environment(target, version_of(head));
    if (request->options->reflect)
        request->output->reflection = reflect_as_json(&request->arena, interface, head);
    deliver_pieces(request, pieces);
}

static void clean_up(Request *, void *team)
{
    disband_team(team);
}

SpvllcStatus spvllc_compile(const SpvllcInput *input, const SpvllcOptions *options,
                            SpvllcOutput *output)
{
    return serve(compile, clean_up, &(Team){}, input, options, output);
}

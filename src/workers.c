#include "workers.h"

#include "isel/functions/old_types.h"
#include "isel/globals/decorations.h"
#include "isel/globals/symbols.h"
#include "request.h"

/* The next try has it. */
static void need_whole_module(Worker *worker)
{
    if (!(worker->team->mode & WHOLE_MODULE))
        fail_internally(&worker->failure, "selection must start again");
}

/* Of one function, or if that is null of all. */
static bool find_handles(Worker *worker, Handles *h, LLVMValueRef function)
{
    bool found = false;

    *h = (Handles){&worker->arena, LLVMGetModuleContext(worker->input.module)};
    for (LLVMValueRef f = function ? function : LLVMGetFirstFunction(worker->input.module); f;
         f = function ? nullptr : LLVMGetNextFunction(f))
        found |= find_old_handles(h, f);
    if (found)
        need_whole_module(worker);
    return found;
}

static void recover_handles(Worker *worker)
{
    Handles handles;

    if (!find_handles(worker, &handles, nullptr))
        return;
    if (take_own_copy(&worker->input))
        find_handles(worker, &handles, nullptr);
    follow_handles(&handles);
    retype_handles(&handles);
    verify_input(&worker->input);
}

static void prepare(Worker *worker)
{
    Team *team = worker->team;

    open_input(&worker->input, &worker->arena, team->source, team->extent);
    target_init(&worker->target, team->options, LLVMGetTarget(worker->input.module),
                &worker->failure);
    /* The shader passes look at every function. */
    if (worker->target.flavour == VULKAN)
        need_whole_module(worker);
    recover_handles(worker);
    if (worker->target.flavour == VULKAN) {
        take_own_copy(&worker->input);
        worker->interface = plan_interface(&worker->arena, &worker->target, worker->input.module);
    }
    /* HLSL reaches buffers through address space 0, and saying so now saves a second start. */
    isel_init(&worker->isel, &worker->arena, &worker->target, worker->input.module,
              team->mode | (worker->target.hlsl ? PRIVATE_IS_GENERIC : 0));
    find_decorations(&worker->isel, worker->input.is_borrowed);
}

static void open_queue(Worker *worker)
{
    Team *team = worker->team;
    Program *program = &team->program;

    program->symbol_count = 2 * worker->isel.globals.count;
    program->symbols = NEW(&worker->arena, Symbol, program->symbol_count);
    program->pools = NEW(&worker->arena, Pool *, team->worker_count);
    program->preamble = select_preamble(&worker->isel);

    uint32_t *queue = NEW(&worker->arena, uint32_t, program->symbol_count);
    bool *queued = NEW(&worker->arena, bool, program->symbol_count);
    pthread_mutex_lock(&team->lock);
    team->queue = queue;
    team->queued = queued;
    pthread_mutex_unlock(&team->lock);
}

/* Hands in what the worker's last piece of work asked for, and waits for another piece. */
static bool take_symbol(Worker *worker, bool was_busy, uint32_t *symbol)
{
    Team *team = worker->team;

    pthread_mutex_lock(&team->lock);
    FOR_EACH (requested, &worker->isel.requested) {
        if (!team->queued[*requested])
            team->queue[team->count++] = *requested;
        team->queued[*requested] = true;
    }
    worker->isel.requested.count = 0;
    team->busy -= was_busy;
    pthread_cond_broadcast(&team->changed);
    while (team->taken == team->count && team->busy && !team->failed)
        pthread_cond_wait(&team->changed, &team->lock);

    bool found = team->taken < team->count && !team->failed;
    if (found) {
        /* Streaming goes backwards. A program's own code comes after its headers', and is the
         * likeliest to be large or to need another start. */
        *symbol = team->queue[team->mode & WHOLE_MODULE ? team->taken++ : --team->count];
        team->busy++;
    }
    pthread_mutex_unlock(&team->lock);
    return found;
}

/* Apart from the caller's setjmp, so that its variables may live in registers. */
[[gnu::noinline]] static void select_symbols(Worker *worker)
{
    bool is_first = worker == worker->team->workers;
    uint32_t symbol;

    prepare(worker);
    if (is_first) {
        enter_phase(worker->team->options, "select");
        open_queue(worker);
    }
    for (bool was_busy = is_first; take_symbol(worker, was_busy, &symbol); was_busy = true) {
        LLVMValueRef function = LLVMIsAFunction(global_of_symbol(&worker->isel, symbol));
        if (function)
            read_body(&worker->input, function);
        /* A kernel's metadata comes with its body. */
        if (function && worker->input.body_reader && is_kernel(function))
            find_handles(worker, &(Handles){}, function);
        worker->team->program.symbols[symbol] = select_symbol(&worker->isel, symbol);
    }
}

static void *work(void *argument)
{
    Worker *worker = argument;
    Team *team = worker->team;

    worker->arena.failure = &worker->failure;
    if (worker != team->workers && team->options->on_thread_start)
        team->options->on_thread_start(team->options->user_data);
    if (setjmp(worker->failure.exit)) {
        pthread_mutex_lock(&team->lock);
        team->failed = true;
        pthread_cond_broadcast(&team->changed);
        pthread_mutex_unlock(&team->lock);
    } else {
        select_symbols(worker);
    }
    return nullptr;
}

bool run_team(Team *team)
{
    pthread_attr_t attributes;

    pthread_mutex_init(&team->lock, nullptr);
    pthread_cond_init(&team->changed, nullptr);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size_for(team->source, team->options));
    /* The first worker is busy until it has handed in the roots. */
    team->busy = 1;
    for (uint32_t i = 0; i < team->worker_count; i++) {
        Worker *worker = &team->workers[i];
        worker->team = team;
        worker->has_thread = i && pthread_create(&worker->thread, &attributes, work, worker) == 0;
    }
    pthread_attr_destroy(&attributes);
    work(team->workers);
    for (uint32_t i = 0; i < team->worker_count; i++)
        if (team->workers[i].has_thread)
            pthread_join(team->workers[i].thread, nullptr);
    for (uint32_t i = 0; i < team->worker_count; i++) {
        Worker *worker = &team->workers[i];
        if (!team->failed && worker->isel.pool) {
            worker->isel.pool->index = team->program.pool_count++;
            team->program.pools[worker->isel.pool->index] = worker->isel.pool;
        }
    }
    pthread_cond_destroy(&team->changed);
    pthread_mutex_destroy(&team->lock);
    return !team->failed;
}

void disband_team(Team *team)
{
    for (uint32_t i = 0; i < team->worker_count; i++) {
        isel_dispose(&team->workers[i].isel);
        close_input(&team->workers[i].input);
        arena_free(&team->workers[i].arena);
    }
    team->worker_count = 0;
}

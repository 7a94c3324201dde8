#include "isel/globals/startup.h"

#include "isel/functions/calls.h"
#include "isel/globals/symbols.h"
#include "isel/legalise/atomic.h"
#include "isel/legalise/flow.h"
#include "isel/legalise/shorthand.h"
#include "isel/select.h"

#include <stdlib.h>

typedef struct Constructor {
    uint64_t order;
    LLVMValueRef function;
} Constructor;

typedef struct Startup {
    /* Variables count from 2, each after those that its initialiser refers to if it can be.
     * Another constant has the highest rank among the variables in it, or 1. */
    Map ranks;
    Vec(LLVMValueRef) cyclic;
    Vec(Constructor) constructors;
    Map is_constructor;
} Startup;

/* A variable's one operand is its initialiser. */
static int count_references(LLVMValueRef constant)
{
    return LLVMIsAFunction(constant) || LLVMIsABlockAddress(constant)
               ? 0
               : LLVMGetNumOperands(constant);
}

static void rank_variables(Isel *s)
{
    typedef struct {
        LLVMValueRef constant;
        int next;
    } Visit;
    Vec(Visit) stack = {};
    Map seen = {};
    uint32_t rank = 1;

    for (LLVMValueRef v = LLVMGetFirstGlobal(s->module); v; v = LLVMGetNextGlobal(v)) {
        for (LLVMValueRef next = v; next || stack.count;) {
            if (next && (count_references(next) || LLVMIsAGlobalVariable(next)) &&
                !map_get(&seen, pointer_key(next))) {
                map_put(&s->scratch, &seen, pointer_key(next), 1);
                PUSH(&s->scratch, &stack, {next, 0});
            }
            next = nullptr;
            if (!stack.count)
                continue;

            Visit *top = &stack.at[stack.count - 1];
            if (top->next < count_references(top->constant))
                next = LLVMGetOperand(top->constant, (unsigned)top->next++);
            else if (LLVMIsAGlobalVariable(stack.at[--stack.count].constant))
                map_put(s->arena, &s->startup->ranks, pointer_key(top->constant), ++rank);
        }
    }
}

static uint32_t rank_of(Isel *s, LLVMValueRef constant)
{
    uint32_t rank = map_get(&s->startup->ranks, pointer_key(constant));
    int count = rank ? 0 : count_references(constant);

    if (!count)
        return MAX(rank, 1);
    go_deeper(s);
    for (int i = 0; i < count; i++) {
        uint32_t inner = rank_of(s, LLVMGetOperand(constant, (unsigned)i));
        rank = MAX(rank, inner);
    }
    s->depth--;
    map_put(s->arena, &s->startup->ranks, pointer_key(constant), rank);
    return rank;
}

bool is_set_at_startup(Isel *s, LLVMValueRef constant, LLVMValueRef variable)
{
    /* On Vulkan an address is a number, and numbers have no order to keep. */
    return !s->vulkan && rank_of(s, constant) >= rank_of(s, variable);
}

static int by_order(const void *left, const void *right)
{
    return ((const Constructor *)left)->order < ((const Constructor *)right)->order ? -1 : 1;
}

static void list_constructors(Isel *s)
{
    Startup *startup = s->startup;
    LLVMValueRef variable = LLVMGetNamedGlobal(s->module, "llvm.global_ctors");
    LLVMValueRef list = variable ? LLVMGetInitializer(variable) : nullptr;

    for (int i = 0; list && i < LLVMGetNumOperands(list); i++) {
        LLVMValueRef entry = LLVMGetOperand(list, (unsigned)i);
        LLVMValueRef priority = LLVMGetAggregateElement(entry, 0);
        LLVMValueRef function = strip_casts(LLVMGetAggregateElement(entry, 1));
        if (!LLVMIsAFunction(function) || !LLVMIsAConstantInt(priority))
            continue;
        PUSH(s->arena, &startup->constructors,
             {pair_key((uint32_t)LLVMConstIntGetZExtValue(priority), (uint32_t)i), function});
        map_put(s->arena, &startup->is_constructor, pointer_key(function), 1);
    }
    if (startup->constructors.count)
        qsort(startup->constructors.at, startup->constructors.count, sizeof(Constructor), by_order);
}

void plan_startup(Isel *s)
{
    s->startup = NEW(s->arena, Startup, 1);
    rank_variables(s);
    for (LLVMValueRef v = LLVMGetFirstGlobal(s->module); v; v = LLVMGetNextGlobal(v))
        if (LLVMGetInitializer(v) && is_set_at_startup(s, LLVMGetInitializer(v), v))
            PUSH(s->arena, &s->startup->cyclic, v);
    list_constructors(s);
}

bool is_constructor(const Isel *s, LLVMValueRef function)
{
    return map_get(&s->startup->is_constructor, pointer_key(function)) &&
           LLVMGetLinkage(function) != LLVMExternalLinkage;
}

static void store_late_parts(Isel *s, LLVMValueRef variable, LLVMValueRef constant, uint64_t offset)
{
    if (!is_set_at_startup(s, constant, variable))
        return;

    const Type *type = type_of_value(s, constant);
    for (unsigned i = 0; i < type->count; i++)
        store_late_parts(s, variable, LLVMGetAggregateElement(constant, i),
                         offset + member_offset(type, i));
    if (is_aggregate(type))
        return;

    Value place = add_offset(s, constant_of(s, variable), (int64_t)offset, true);
    Access whole = {LLVMPreferredAlignmentOfGlobal(s->layout, variable)};
    store(s, place, constant_of(s, constant), access_at(whole, offset));
}

static void run_startup(Isel *s)
{
    FOR_EACH (variable, &s->startup->cyclic)
        store_late_parts(s, *variable, LLVMGetInitializer(*variable), 0);
    FOR_EACH (constructor, &s->startup->constructors)
        if (!LLVMCountParams(constructor->function))
            call_function(s, constructor->function, nullptr, 0);
}

static Value startup_state(Isel *s)
{
    return legal(pointer_type(s, SPACE_GLOBAL),
                 own_variable(s, "spvllc.started", SpvStorageClassCrossWorkgroup, s->i32->id,
                              u32_id(s->pool, 0)));
}

/* The first invocation to come does the work while the others wait. The work is inside the loop,
 * so that invocations in lockstep do not wait for one that cannot run. */
static Value start_once(Isel *s, const Op *op)
{
    enum { NOT_STARTED, RUNNING, DONE };
    Id scope = scope_id(s, SpvScopeDevice);
    Id relaxed = u32_id(s->pool, 0);
    Id acquire = semantics_id(s, SpvMemorySemanticsAcquireMask, ALL_MEMORIES);
    Id release = semantics_id(s, SpvMemorySemanticsReleaseMask, ALL_MEMORIES);
    Value state = startup_state(s);
    Body kernel = s->body;

    s->body = (Body){ORDINARY, op->type};
    Loop loop = begin_loop(s, nullptr, 0);
    Value seen = load_atomically(s, s->i32, state, (Ordering){scope, acquire});
    continue_while(s, &loop, ICMP(NE, seen, INT(seen, DONE)));
    seen = compare_exchange(s, state, INT(seen, NOT_STARTED), INT(seen, RUNNING),
                            (Ordering){scope, relaxed, relaxed});
    If first = begin_if(s, ICMP(EQ, seen, INT(seen, NOT_STARTED)));
    run_startup(s);
    store_atomically(s, state, INT(seen, DONE), (Ordering){scope, release});
    end_if(s, first, nothing(s), nothing(s));
    end_loop(s, &loop, nullptr, 0);
    s->body = kernel;
    return nothing(s);
}

static bool has_work(const Startup *startup)
{
    return startup->cyclic.count || startup->constructors.count;
}

void emit_startup(Isel *s)
{
    if (has_work(s->startup))
        outlined(s, "start", start_once, &(Op){s->void_type});
}

void declare_initializer(Isel *s)
{
    Builder *b = s->b;
    Helper helper;

    if (s->vulkan || !has_work(s->startup) || has_kernel(s))
        return;

    begin_helper(b, &helper, function_type_id(s->pool, s->void_type->id, nullptr, 0), "initialise",
                 nullptr, 0);
    append_with_string(s->arena, &b->code, SpvOpEntryPoint, WORDS(SpvExecutionModelKernel, SELF),
                       "spvllc.initialise", nullptr, 0);
    EMIT_VOID(b, SpvOpExecutionMode, SELF, SpvExecutionModeInitializer);
    emit_startup(s);
    emit_void(b, SpvOpReturn, nullptr, 0);
    end_helper(b, &helper);
    EMIT_VOID(b, SpvOpKeep, helper.id);
}

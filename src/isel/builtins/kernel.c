/* Builtins by which work-items find and wait for one another. */
#include "isel/builtins/instruction.h"
#include "isel/globals/symbols.h"
#include "isel/legalise/atomic.h"
#include "isel/legalise/flow.h"
#include "isel/legalise/shorthand.h"
#include "spirv/flat.h"

Value load_built_in(Isel *s, SpvBuiltIn built_in, const Type *type)
{
    Pool *pool = s->pool;
    uint32_t start = pool->draft.count;

    /* Even among untyped pointers, a kernel's is typed: it is never anything but loaded. A shader's
     * is checked against the stage, like its other inputs. */
    if (s->target->hlsl)
        append_variable(s, &pool->draft, SpvStorageClassInput, type->id, 0);
    else
        DRAFT(pool, SpvOpVariable,
              INTERN(pool, SpvOpTypePointer, SELF, SpvStorageClassInput, type->id), SELF,
              SpvStorageClassInput);
    DRAFT(pool, SpvOpDecorate, SELF, SpvDecorationBuiltIn, built_in);
    if (!s->vulkan)
        DRAFT(pool, SpvOpDecorate, SELF, SpvDecorationConstant);
    return legal(type, EMIT(s->b, SpvOpLoad, type->id, intern_draft(pool, start)));
}

static Value provided(Isel *s, Provided what, const Type *type)
{
    return legal(type, EMIT(s->b, SpvOpProvided, type->id, what));
}

/* Vulkan has variables for only some of what OpenCL tells a work-item. */
static Value work_item_value(Isel *s, SpvBuiltIn built_in, const Type *type)
{
    Value value;

    if (!s->vulkan)
        return load_built_in(s, built_in, type);
    switch (built_in) {
    case SpvBuiltInWorkDim: return provided(s, PROVIDED_WORK_DIMENSIONS, type);
    case SpvBuiltInGlobalOffset: return provided(s, PROVIDED_GLOBAL_OFFSET, type);
    case SpvBuiltInEnqueuedWorkgroupSize:
    case SpvBuiltInWorkgroupSize: return provided(s, PROVIDED_WORKGROUP_SIZE, type);
    case SpvBuiltInGlobalSize:
        value = load_built_in(s, SpvBuiltInNumWorkgroups, type);
        return MUL(value, provided(s, PROVIDED_WORKGROUP_SIZE, type));
    case SpvBuiltInGlobalInvocationId:
        value = load_built_in(s, built_in, type);
        return s->target->hlsl ? value : ADD(value, provided(s, PROVIDED_GLOBAL_OFFSET, type));
    default: return load_built_in(s, built_in, type);
    }
}

Value count_work_items(Isel *s)
{
    Value size = provided(s, PROVIDED_WORKGROUP_SIZE, vector_of(s, s->i32, 3));
    return select_reduce_by_operator(s, &(Op){s->i32, &size, 1, LLVMMul});
}

/* Past the third dimension, a size is 1 and anything else is 0. */
Value select_work_item(Isel *s, const Op *op)
{
    const Type *word = s->vulkan ? s->i32 : s->size_type;
    bool is_size = op->code == SpvBuiltInGlobalSize || op->code == SpvBuiltInWorkgroupSize ||
                   op->code == SpvBuiltInNumWorkgroups ||
                   op->code == SpvBuiltInEnqueuedWorkgroupSize;
    uint64_t known;

    if (!has_instruction(s, op))
        return op->row->expand(s, op);
    if (!op->count)
        return resize(s, work_item_value(s, op->code, *op->row->shape == 'z' ? word : s->i32),
                      op->type, ZEXT);

    Value dimension = op->args[0];
    Value all = work_item_value(s, op->code, vector_of(s, word, 3));
    Value beyond = integer(s, word, is_size);
    if (is_constant(s, dimension, &known))
        return resize(s, known < 3 ? lane(s, all, (uint32_t)known) : beyond, op->type, ZEXT);
    Value within = lane_at(s, all, dimension);
    return resize(s, CHOOSE(ICMP(ULT, dimension, INT(dimension, 3)), within, beyond), op->type,
                  ZEXT);
}

/* CLK_LOCAL_MEM_FENCE is 1, CLK_GLOBAL_MEM_FENCE 2 and CLK_IMAGE_MEM_FENCE 4.
 * Fencing all memory is right for flags that are not known. */
static Id fence_semantics(Isel *s, SpvMemorySemanticsMask order, Value flags)
{
    uint64_t known = 3;

    is_constant(s, flags, &known);
    return semantics_id(s, known & 7 ? order : SpvMemorySemanticsMaskNone,
                        (known & 1 ? SpvMemorySemanticsWorkgroupMemoryMask : 0) |
                            (known & 2 ? SpvMemorySemanticsCrossWorkgroupMemoryMask : 0) |
                            (known & 4 ? SpvMemorySemanticsImageMemoryMask : 0));
}

Value select_barrier(Isel *s, const Op *op)
{
    Id group = scope_id(s, SpvScopeWorkgroup);

    EMIT_VOID(s->b, SpvOpControlBarrier, group, group,
              fence_semantics(s, SpvMemorySemanticsSequentiallyConsistentMask, op->args[0]));
    return nothing(s);
}

Value select_memory_fence(Isel *s, const Op *op)
{
    Id semantics = fence_semantics(s, op->code, op->args[0]);

    if (semantics != u32_id(s->pool, 0))
        EMIT_VOID(s->b, SpvOpMemoryBarrier, scope_id(s, SpvScopeWorkgroup), semantics);
    return nothing(s);
}

LLVMAtomicRMWBinOp update_for(SpvOp instruction)
{
    switch (instruction) {
#define ATOMIC(llvm, name)                                                                         \
    case SpvOp##name: return LLVMAtomicRMWBinOp##llvm;
#include "isel/instructions.def"
    case SpvOpAtomicIIncrement: return LLVMAtomicRMWBinOpAdd;
    default: return LLVMAtomicRMWBinOpSub;
    }
}

/* OpenCL C 1.2's atomics, which order nothing. */
Value select_relaxed_atomic(Isel *s, const Op *op)
{
    Value pointer = op->args[0];
    Id relaxed = u32_id(s->pool, 0);
    bool is_local_memory = pointer.type->space == SPACE_LOCAL && !s->target->opencl_version;
    Ordering ordering = {scope_id(s, is_local_memory ? SpvScopeWorkgroup : SpvScopeDevice), relaxed,
                         relaxed};

    if (op->type->is_vector)
        return expand_none(s, op);
    if (op->code == SpvOpAtomicCompareExchange)
        return compare_exchange(s, pointer, op->args[1], op->args[2], ordering);
    return update_atomically(s, update_for(op->code), pointer,
                             op->count > 1 ? op->args[1] : integer(s, op->type, 1), ordering);
}

/* What the first pointer points to, which only the mangled name still says. */
static Id element_type_id(Isel *s, const Op *op)
{
    const Type *element =
        op->callee->mangled.count ? mangled_number(s, op->callee->mangled.parameters) : NULL;

    if (!element || element->size != element->alignment)
        element = element ? vector_of(s, int_type(s, element->bits), element->lanes) : NULL;
    if (!element || element->form != LEGAL)
        REFUSE(s, "the target has no '%s' for this type of element", op->row->name);
    return element->memory;
}

static Id as_size(Isel *s, Value value)
{
    return resize(s, value, s->size_type, ZEXT).id;
}

static Id event_type_id(Isel *s)
{
    return INTERN(s->pool, SpvOpTypeEvent, SELF);
}

Value select_async_copy(Isel *s, const Op *op)
{
    if (!has_instruction(s, op))
        return op->row->expand(s, op);

    const Value *x = op->args;
    Id element = element_type_id(s, op);
    Id to = pointer_in(s, x[0], x[0].type->storage, element);
    Id from = pointer_in(s, x[1], x[1].type->storage, element);
    Id count = as_size(s, x[2]);
    Id stride = as_size(s, op->count == 5 ? x[3] : integer(s, s->size_type, 1));

    if (type_of_id(s->b, x[op->count - 1].id) != event_type_id(s))
        REFUSE(s, "the last argument of '%s' is not an event", op->row->name);
    return legal(op->type,
                 EMIT(s->b, SpvOpGroupAsyncCopy, event_type_id(s), scope_id(s, SpvScopeWorkgroup),
                      to, from, count, stride, x[op->count - 1].id));
}

/* The work-items share the elements out and copy them at once. A stride is on the global side. */
Value expand_async_copy(Isel *s, const Op *op)
{
    const Value *x = op->args;
    const Type *element =
        op->callee->mangled.count ? mangled_number(s, op->callee->mangled.parameters) : NULL;

    if (!element)
        return expand_none(s, op);
    /* As bits; three lanes take the room of four, and OpenCL copies all of it. */
    element = int_like(s, element->bits,
                       element->lanes == 3 ? vector_of(s, element->scalar, 4) : element);

    Access access = {(uint32_t)element->size};
    Value count = resize(s, x[2], s->i32, ZEXT);
    Value stride = op->count == 5 ? resize(s, x[3], s->i32, ZEXT) : INT(count, 1);
    Value step = count_work_items(s);

    Loop loop = begin_loop(s, VALUES(load_built_in(s, SpvBuiltInLocalInvocationIndex, s->i32)));
    Value index = loop.state[0];
    continue_while(s, &loop, ICMP(ULT, index, count));
    Value strided = MUL(index, stride);
    bool gathers = x[0].type->space == SPACE_LOCAL;
    Value to = add_index(s, x[0], gathers ? index : strided, element->size, true);
    Value from = add_index(s, x[1], gathers ? strided : index, element->size, true);
    store(s, to, load(s, element, from, access), access);
    end_loop(s, &loop, VALUES(ADD(index, step)));
    return x[op->count - 1];
}

Value expand_wait_events(Isel *s, const Op *op)
{
    enum { LOCAL_AND_GLOBAL_FENCE = 3 };
    return call_builtin(s, BUILTIN_barrier, op->type,
                        VALUES(integer(s, s->i32, LOCAL_AND_GLOBAL_FENCE)));
}

Value select_wait_events(Isel *s, const Op *op)
{
    if (!has_instruction(s, op))
        return op->row->expand(s, op);

    Id count = resize(s, op->args[0], s->i32, ZEXT).id;
    EMIT_VOID(s->b, SpvOpGroupWaitEvents, scope_id(s, SpvScopeWorkgroup), count,
              pointer_in(s, op->args[1], op->args[1].type->storage, event_type_id(s)));
    return nothing(s);
}

Value select_prefetch(Isel *s, const Op *op)
{
    const Type *element = mangled_number(s, op->callee->mangled.parameters);

    if (has_instruction(s, op) && element && element->native &&
        op->args[0].type->space == SPACE_GLOBAL) {
        Id pointer = pointer_in(s, op->args[0], op->args[0].type->storage, element->memory);
        emit_instruction(s, op, WORDS(pointer, as_size(s, op->args[1])));
    }
    return nothing(s);
}

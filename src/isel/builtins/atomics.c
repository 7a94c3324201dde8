/* Atomics, fences and barriers. */
#include "isel/builtins/instruction.h"
#include "isel/legalise/atomic.h"
#include "isel/legalise/flow.h"
#include "isel/legalise/shorthand.h"

enum {
    ACQUIRE = SpvMemorySemanticsAcquireMask,
    RELEASE = SpvMemorySemanticsReleaseMask,
    ACQUIRE_RELEASE = SpvMemorySemanticsAcquireReleaseMask,
    SEQUENTIAL = SpvMemorySemanticsSequentiallyConsistentMask,
    ORDERS = ACQUIRE | RELEASE | ACQUIRE_RELEASE | SEQUENTIAL,
    MEMORIES = ALL_MEMORIES | SpvMemorySemanticsImageMemoryMask,
};

/* ---- In SPIR-V's terms. Vulkan takes only constants, and there the strongest will do. */

Id scope_operand(Isel *s, Value scope)
{
    uint64_t known = SpvScopeCrossDevice;

    if (is_constant(s, scope, &known) || s->vulkan)
        return scope_id(s, (SpvScope)known);
    return resize(s, scope, s->i32, ZEXT).id;
}

Id semantics_operand(Isel *s, Value semantics, SpvMemorySemanticsMask one_way)
{
    uint64_t bits = SEQUENTIAL | ALL_MEMORIES;

    if (!is_constant(s, semantics, &bits) && !s->vulkan)
        return resize(s, semantics, s->i32, ZEXT).id;

    Word order = bits & (ACQUIRE | RELEASE);
    if (bits & ACQUIRE_RELEASE || order == (ACQUIRE | RELEASE))
        order = ACQUIRE_RELEASE;
    if (bits & SEQUENTIAL)
        order = SEQUENTIAL;
    if (one_way && (order != SEQUENTIAL || s->vulkan))
        order = order & (one_way | ACQUIRE_RELEASE | SEQUENTIAL) ? one_way : 0;
    return semantics_id(s, order, bits & MEMORIES);
}

static LLVMAtomicRMWBinOp update_for(SpvOp instruction)
{
    switch (instruction) {
#define ATOMIC(llvm, name)                                                                         \
    case SpvOp##name: return LLVMAtomicRMWBinOp##llvm;
#include "isel/instructions.def"
    case SpvOpAtomicIIncrement: return LLVMAtomicRMWBinOpAdd;
    default: return LLVMAtomicRMWBinOpSub;
    }
}

/* Vulkan has no flags, so there one is an int. */
static Value apply_flag(Isel *s, const Op *op, Ordering ordering)
{
    bool sets = op->code == SpvOpAtomicFlagTestAndSet;
    Value pointer = op->args[0];

    if (s->vulkan) {
        Value old = update_atomically(s, LLVMAtomicRMWBinOpXchg, pointer, integer(s, s->i32, sets),
                                      ordering);
        return sets ? resize(s, is_nonzero(s, old), op->type, ZEXT) : nothing(s);
    }

    Word operands[] = {pointer_in(s, pointer, pointer.type->storage, s->i32->id), ordering.scope,
                       ordering.semantics};
    if (sets)
        return resize(s, legal(s->i1, emit_value(s->b, op->code, s->i1->id, operands, 3)), op->type,
                      ZEXT);
    emit_void(s->b, op->code, operands, 3);
    return nothing(s);
}

static Value apply_compare_exchange(Isel *s, const Op *op, Ordering ordering)
{
    uint64_t success;
    uint64_t failure;

    /* Failure may not order more than success does. */
    ordering.failure_semantics = semantics_operand(s, op->args[3], SpvMemorySemanticsAcquireMask);
    if (constant_bits(s->pool, ordering.failure_semantics, &failure) &&
        is_constant(s, op->args[2], &success))
        ordering.semantics = semantics_operand(s, integer(s, s->i32, (Word)(success | failure)), 0);
    return compare_exchange(s, op->args[0], op->args[5], op->args[4], ordering);
}

Value apply_atomic(Isel *s, const Op *op)
{
    bool only_writes = op->code == SpvOpAtomicStore || op->code == SpvOpAtomicFlagClear;
    Word one_way = only_writes ? RELEASE : op->code == SpvOpAtomicLoad ? ACQUIRE : 0;
    Ordering ordering = {scope_operand(s, op->args[1]), semantics_operand(s, op->args[2], one_way)};
    Value pointer = op->args[0];
    Value last = op->args[op->count - 1];

    if (pointer.type->space == SPACE_INPUT || pointer.type->space == SPACE_OUTPUT)
        return import_instead(s, op);
    switch (op->code) {
    case SpvOpAtomicFlagTestAndSet:
    case SpvOpAtomicFlagClear: return apply_flag(s, op, ordering);
    case SpvOpAtomicLoad: return load_atomically(s, op->type, pointer, ordering);
    case SpvOpAtomicStore: store_atomically(s, pointer, last, ordering); return nothing(s);
    case SpvOpAtomicCompareExchange:
    case SpvOpAtomicCompareExchangeWeak: return apply_compare_exchange(s, op, ordering);
    default:
        if (op->type->is_vector && op->type->kind == INTEGER)
            return import_instead(s, op);
        return update_atomically(s, update_for(op->code), pointer,
                                 op->count > 3 ? last : integer(s, op->type, 1), ordering);
    }
}

/* ---- From OpenCL C's terms */

/* memory_scope counts work-item, work-group, device, all devices and sub-group. */
static Value scope_from_c(Isel *s, Value scope)
{
    const Word nibbles = SpvScopeInvocation | SpvScopeWorkgroup << 4 | SpvScopeDevice << 8 |
                         SpvScopeCrossDevice << 12 | SpvScopeSubgroup << 16;
    uint64_t known;

    if (is_constant(s, scope, &known))
        return integer(s, s->i32, nibbles >> known % 8 * 4 & 7);
    scope = resize(s, scope, s->i32, ZEXT);
    return AND(LSHR(INT(scope, nibbles), shift_left(s, scope, 2)), INT(scope, 7));
}

/* memory_order is 0 for relaxed, and otherwise one more than the number of SPIR-V's bit. */
static Value semantics_from_c(Isel *s, Value order, Word memories)
{
    uint64_t known;

    if (is_constant(s, order, &known))
        return integer(s, s->i32, (1U << known % 8 >> 1 & ORDERS) | memories);
    order = resize(s, order, s->i32, ZEXT);
    return OR(shift_right(s, SHL(INT(order, 1), order), 1), INT(order, memories));
}

/* CLK_LOCAL_MEM_FENCE is 1, CLK_GLOBAL_MEM_FENCE 2 and CLK_IMAGE_MEM_FENCE 4. Fencing all memory is
 * right for flags that are not known. */
static Word fenced_memories(const Isel *s, Value flags)
{
    uint64_t known = 7;

    is_constant(s, flags, &known);
    return (known & 1 ? SpvMemorySemanticsWorkgroupMemoryMask : 0) |
           (known & 2 ? SpvMemorySemanticsCrossWorkgroupMemoryMask : 0) |
           (known & 4 ? SpvMemorySemanticsImageMemoryMask : 0);
}

static bool are_integers(const Value *values, uint32_t count)
{
    while (count && values[count - 1].type->kind == INTEGER && !values[count - 1].type->is_vector)
        count--;
    return !count;
}

/* On failure, what was found replaces what was expected. */
static Value c11_compare_exchange(Isel *s, const Op *op, Value scope, const Value *semantics)
{
    Value desired = op->args[2];
    Access access = {(uint32_t)desired.type->size};
    Value expected = load(s, desired.type, op->args[1], access);
    Value found = apply_atomic(
        s, &(Op){desired.type,
                 VALUES(op->args[0], scope, semantics[0], semantics[1], desired, expected),
                 op->code, op->row});
    Value failed = ICMP(NE, bits_of(s, found), bits_of(s, expected));

    If branching = begin_if(s, failed);
    store(s, op->args[1], found, access);
    end_if(s, branching, nothing(s), nothing(s));
    return resize(s, invert(s, failed), op->type, ZEXT);
}

/* Unless they are given, the order is sequentially consistent and the scope is the device. */
Value select_c11_atomic(Isel *s, const Op *op)
{
    uint32_t first = (uint32_t)strspn(op->row->shape + 2, "pT");
    uint32_t orders = (uint32_t)strspn(op->row->shape + 2 + first, "i");
    Value sequential = integer(s, s->i32, SEQUENTIAL | ALL_MEMORIES);
    Value semantics[2] = {sequential, sequential};
    Value value = op->args[first - 1];

    if (op->count > first + orders + 1 || !are_integers(op->args + first, op->count - first) ||
        value.type->is_vector)
        return import_instead(s, op);
    for (uint32_t i = 0; i < orders; i++)
        semantics[i] = semantics_from_c(s, op->args[first + i], ALL_MEMORIES);

    Value scope = op->count > first + orders ? scope_from_c(s, op->args[op->count - 1])
                                             : integer(s, s->i32, SpvScopeDevice);
    if (op->code == SpvOpAtomicCompareExchange)
        return c11_compare_exchange(s, op, scope, semantics);
    if (op->code == SpvOpAtomicISub && value.type->kind == FLOAT)
        return select_as(s, op, SpvOpAtomicFAddEXT,
                         VALUES(op->args[0], scope, semantics[0], negate(s, value)));
    return select_as(s, op, op->code, (Value[]){op->args[0], scope, semantics[0], value},
                     2 + first);
}

Value select_atomic_init(Isel *s, const Op *op)
{
    store(s, op->args[0], op->args[1], (Access){op->args[1].type->alignment});
    return nothing(s);
}

Value select_scoped_fence(Isel *s, const Op *op)
{
    Word memories = fenced_memories(s, op->args[0]);
    uint64_t order;

    if (!memories || (is_constant(s, op->args[1], &order) && !order))
        return nothing(s);
    return select_as(
        s, op, op->code,
        VALUES(scope_from_c(s, op->args[2]), semantics_from_c(s, op->args[1], memories)));
}

Value select_scoped_barrier(Isel *s, const Op *op)
{
    Value group = integer(s, s->i32, scope_in_name(op->row->name));
    Word memories = fenced_memories(s, op->args[0]);
    Word order = op->code == SpvOpControlBarrierArriveINTEL ? RELEASE
                 : op->code == SpvOpControlBarrierWaitINTEL ? ACQUIRE
                                                            : SEQUENTIAL;

    if (op->count > 2 || !are_integers(op->args, op->count))
        return import_instead(s, op);
    return select_as(s, op, op->code,
                     VALUES(group, op->count > 1 ? scope_from_c(s, op->args[1]) : group,
                            integer(s, s->i32, memories ? order | memories : 0)));
}

/* HLSL promises only the group's memory; __syncthreads and its kin cover global memory too. */
Value select_group_barrier(Isel *s, const Op *)
{
    emit_barrier(s, s->vulkan ? SpvMemorySemanticsWorkgroupMemoryMask : ALL_MEMORIES);
    return nothing(s);
}

/* ---- OpenCL C 1.2's, which name no scope */

Value select_barrier(Isel *s, const Op *op)
{
    emit_barrier(s, fenced_memories(s, op->args[0]));
    return nothing(s);
}

Value select_memory_fence(Isel *s, const Op *op)
{
    Word memories = fenced_memories(s, op->args[0]);

    if (memories)
        EMIT_VOID(s->b, SpvOpMemoryBarrier, scope_id(s, SpvScopeWorkgroup),
                  semantics_id(s, op->code, memories));
    return nothing(s);
}

/* These order nothing. */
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

/* Atomics and barriers. One that the chosen OpenCL C cannot say exactly becomes LLVM's own
 * instruction, and one that LLVM cannot say either is left to a SPIR-V-friendly call. */
#include "lift/calls.h"
#include "lift/rows.h"

typedef enum Action { LOAD, STORE, UPDATE, COMPARE_EXCHANGE } Action;

typedef struct Atomic {
    SpvOp op;
    Action action;
    LLVMAtomicRMWBinOp update;
    LLVMValueRef pointer, value, expected;
    LLVMTypeRef type;
    SpvScope scope;
    LLVMAtomicOrdering order, failure_order;
} Atomic;

static LLVMAtomicOrdering order_of(uint64_t semantics)
{
    bool acquires = semantics & SpvMemorySemanticsAcquireMask;
    bool releases = semantics & SpvMemorySemanticsReleaseMask;

    if (semantics & SpvMemorySemanticsSequentiallyConsistentMask)
        return LLVMAtomicOrderingSequentiallyConsistent;
    if (semantics & SpvMemorySemanticsAcquireReleaseMask || (acquires && releases))
        return LLVMAtomicOrderingAcquireRelease;
    return acquires   ? LLVMAtomicOrderingAcquire
           : releases ? LLVMAtomicOrderingRelease
                      : LLVMAtomicOrderingMonotonic;
}

/* What is left of an order for an access that only reads, or only writes. */
static LLVMAtomicOrdering one_way(LLVMAtomicOrdering order, LLVMAtomicOrdering kept)
{
    if (order == LLVMAtomicOrderingSequentiallyConsistent)
        return order;
    return order == kept || order == LLVMAtomicOrderingAcquireRelease ? kept
                                                                      : LLVMAtomicOrderingMonotonic;
}

typedef struct Scope {
    const char *llvm;
    Word opencl; /* its memory_scope */
} Scope;

static const Scope scopes[] = {
    [SpvScopeCrossDevice] = {"", 3},
    [SpvScopeDevice] = {"device", 2},
    [SpvScopeWorkgroup] = {"workgroup", 1},
    [SpvScopeSubgroup] = {"subgroup", 4},
    [SpvScopeInvocation] = {"singlethread", 0},
    [SpvScopeQueueFamily] = {"device", 2},
};

static bool is_known_scope(Lifter *l, Id id, SpvScope *scope)
{
    uint64_t value = 0;
    bool known = is_known(l, id, &value) && value < LENGTH(scopes);

    *scope = (SpvScope)value;
    return known;
}

static void pass_scope(Lifter *l, Call *call, SpvScope scope)
{
    pass_named(l, call, int32(l, scopes[scope].opencl), "memory_scope");
}

static void pass_order(Lifter *l, Call *call, LLVMAtomicOrdering order)
{
    static const Word memory_orders[] = {[LLVMAtomicOrderingMonotonic] = 0,
                                         [LLVMAtomicOrderingAcquire] = 2,
                                         [LLVMAtomicOrderingRelease] = 3,
                                         [LLVMAtomicOrderingAcquireRelease] = 4,
                                         [LLVMAtomicOrderingSequentiallyConsistent] = 5};
    pass_named(l, call, int32(l, memory_orders[order]), "memory_order");
}

/* ---- Atomics */

static bool decode_action(Atomic *a)
{
    a->action = UPDATE;
    switch (a->op) {
#define ATOMIC(llvm, spirv, ...)                                                                   \
    case SpvOp##spirv: a->update = LLVMAtomicRMWBinOp##llvm; return true;
#include "isel/instructions.def"
    case SpvOpAtomicIIncrement: a->update = LLVMAtomicRMWBinOpAdd; return true;
    case SpvOpAtomicIDecrement: a->update = LLVMAtomicRMWBinOpSub; return true;
    case SpvOpAtomicFlagTestAndSet: a->update = LLVMAtomicRMWBinOpXchg; return true;
    case SpvOpAtomicLoad: a->action = LOAD; return true;
    case SpvOpAtomicStore:
    case SpvOpAtomicFlagClear: a->action = STORE; return true;
    case SpvOpAtomicCompareExchange:
    case SpvOpAtomicCompareExchangeWeak: a->action = COMPARE_EXCHANGE; return true;
    default: return false;
    }
}

static bool is_flag(const Atomic *a)
{
    return a->op == SpvOpAtomicFlagTestAndSet || a->op == SpvOpAtomicFlagClear;
}

static bool steps_by_one(const Atomic *a)
{
    return a->op == SpvOpAtomicIIncrement || a->op == SpvOpAtomicIDecrement;
}

static void decode_values(Lifter *l, Atomic *a, const Word *values, const Type *result)
{
    bool is_update = a->action == UPDATE && a->update != LLVMAtomicRMWBinOpXchg;
    bool on_floats = a->update == LLVMAtomicRMWBinOpFAdd || a->update == LLVMAtomicRMWBinOpFMax ||
                     a->update == LLVMAtomicRMWBinOpFMin;

    a->type = is_flag(a)           ? l->i32
              : a->action == STORE ? value_type(l, values[0])->llvm
                                   : result->llvm;
    require_kind(l, a->type,
                 is_update && on_floats                       ? FLOATS
                 : is_update || a->action == COMPARE_EXCHANGE ? INTEGERS
                                                              : INTEGERS | FLOATS | POINTERS,
                 "the value");
    if (scalar_of(a->type) != a->type && !(is_update && on_floats))
        REJECT(l, "the value must be a scalar");
    if (__builtin_popcountll(LLVMSizeOfTypeInBits(l->layout, a->type)) != 1 ||
        lane_bits(l, a->type) < 8)
        REJECT(l, "the value's size must be a power of two bytes");
    if (is_flag(a) || steps_by_one(a))
        a->value = integers(l, a->type, a->action != STORE);
    else if (a->action != LOAD)
        a->value = typed_value(l, values[0], a->type);
    if (a->action == COMPARE_EXCHANGE)
        a->expected = typed_value(l, values[1], a->type);
}

static bool decode_atomic(Lifter *l, const Word *inst, const Type *type, Atomic *a)
{
    const Word *operands = inst + (a->action == STORE ? 1 : 3);
    bool compares = a->action == COMPARE_EXCHANGE;
    uint64_t semantics;
    uint64_t failure = 0;

    if (!is_known_scope(l, operands[1], &a->scope) || !is_known(l, operands[2], &semantics) ||
        (compares && !is_known(l, operands[3], &failure)))
        return false;
    a->pointer = pointer_value(l, operands[0]);
    a->order = order_of(semantics);
    if (a->action == LOAD || a->action == STORE)
        a->order = one_way(a->order, a->action == LOAD ? LLVMAtomicOrderingAcquire
                                                       : LLVMAtomicOrderingRelease);
    a->failure_order = one_way(order_of(failure), LLVMAtomicOrderingAcquire);
    decode_values(l, a, operands + 3 + compares, type);
    return true;
}

static LLVMValueRef as_instruction(Lifter *l, const Atomic *a)
{
    LLVMBuilderRef b = l->builder;
    const char *scope = scopes[a->scope].llvm;
    LLVMValueRef inst =
        a->action == LOAD    ? LLVMBuildLoad2(b, a->type, a->pointer, "")
        : a->action == STORE ? LLVMBuildStore(b, a->value, a->pointer)
        : a->action == UPDATE
            ? LLVMBuildAtomicRMW(b, a->update, a->pointer, a->value, a->order, false)
            : LLVMBuildAtomicCmpXchg(b, a->pointer, a->expected, a->value, a->order,
                                     a->failure_order, false);

    if (a->action == LOAD || a->action == STORE)
        LLVMSetOrdering(inst, a->order);
    LLVMSetAtomicSyncScopeID(inst, LLVMGetSyncScopeID(l->context, scope, strlen(scope)));
    return a->action == COMPARE_EXCHANGE ? get_part(l, inst, 0) : inst;
}

static unsigned signedness(const Atomic *a)
{
    return a->op == SpvOpAtomicUMin || a->op == SpvOpAtomicUMax ? AS_UNSIGNED : 0;
}

static LLVMValueRef as_opencl_1(Lifter *l, const Atomic *a)
{
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(a->pointer));
    bool is_float = LLVMGetTypeKind(a->type) == LLVMFloatTypeKind && a->op == SpvOpAtomicExchange;
    SpvOp op = a->action == COMPARE_EXCHANGE ? SpvOpAtomicCompareExchange : a->op;
    const Row *row = row_of_instruction(op, a->type == l->i64 ? "atom_" : "atomic_", "");
    Call call;

    if (!row || a->action < UPDATE || is_flag(a) || a->order != LLVMAtomicOrderingMonotonic ||
        a->failure_order != a->order || a->scope == SpvScopeCrossDevice ||
        (space != SPACE_GLOBAL && space != SPACE_LOCAL) ||
        (a->type != l->i32 && a->type != l->i64 && !is_float))
        return nullptr;
    call.count = 0;
    pass_pointer(l, &call, a->pointer, a->type, AS_VOLATILE | signedness(a));
    if (a->expected)
        pass_number(l, &call, a->expected, 0);
    if (!steps_by_one(a))
        pass_number(l, &call, a->value, signedness(a));
    return call_mangled(l, row->name, &call, a->type, ANY_EFFECTS);
}

static LLVMValueRef as_opencl_2(Lifter *l, const Atomic *a)
{
    SpvOp op = a->action == COMPARE_EXCHANGE    ? SpvOpAtomicCompareExchange
               : a->op == SpvOpAtomicIIncrement ? SpvOpAtomicIAdd
               : a->op == SpvOpAtomicIDecrement ? SpvOpAtomicISub
                                                : a->op;
    const Row *row = row_of_instruction(op, "atomic_", "_explicit");
    LLVMValueRef slot = nullptr;
    Call call;

    if (!row || !is_opencl_number(l, a->type) || lanes_of(a->type) > 1 ||
        lane_bits(l, a->type) < 32)
        return nullptr;
    call.count = 0;
    pass_pointer(l, &call, as_generic(l, a->pointer), a->type,
                 AS_VOLATILE | AS_ATOMIC | signedness(a));
    if (a->expected) {
        slot = LLVMBuildAlloca(at_entry(l), a->type, "");
        LLVMBuildStore(l->builder, a->expected, slot);
        pass_pointer(l, &call, as_generic(l, slot), a->type, 0);
    }
    if (a->value && !is_flag(a))
        pass_number(l, &call, a->value, signedness(a));
    pass_order(l, &call, a->order);
    if (slot)
        pass_order(l, &call, a->failure_order);
    pass_scope(l, &call, a->scope);

    LLVMTypeRef result = a->action == STORE ? l->void_type : slot || is_flag(a) ? l->i1 : a->type;
    LLVMValueRef value = call_mangled(l, row->name, &call, result, ANY_EFFECTS);
    return slot ? LLVMBuildLoad2(l->builder, a->type, slot, "") : value;
}

/* ---- Barriers */

/* CLK_LOCAL_MEM_FENCE, CLK_GLOBAL_MEM_FENCE and CLK_IMAGE_MEM_FENCE. */
static LLVMValueRef fence_flags(Lifter *l, uint64_t semantics)
{
    const Word global =
        SpvMemorySemanticsCrossWorkgroupMemoryMask | SpvMemorySemanticsUniformMemoryMask;

    return int32(l, (semantics & SpvMemorySemanticsWorkgroupMemoryMask ? 1 : 0) |
                        (semantics & global ? 2 : 0) |
                        (semantics & SpvMemorySemanticsImageMemoryMask ? 4 : 0));
}

static LLVMValueRef lift_barrier(Lifter *l, const Word *inst)
{
    bool waits = opcode_of(inst) == SpvOpControlBarrier;
    SpvScope group = SpvScopeWorkgroup;
    SpvScope scope;
    uint64_t semantics;
    Call call;

    if ((waits && !is_known_scope(l, inst[1], &group)) ||
        !is_known_scope(l, inst[1 + waits], &scope) || !is_known(l, inst[2 + waits], &semantics) ||
        (group != SpvScopeWorkgroup && group != SpvScopeSubgroup))
        return nullptr;
    call.count = 0;
    pass_number(l, &call, fence_flags(l, semantics), AS_UNSIGNED);
    if (l->dialect == OPENCL_1_2 && group == SpvScopeWorkgroup && scope == group &&
        (waits || order_of(semantics) != LLVMAtomicOrderingSequentiallyConsistent))
        return call_mangled(l, waits ? "barrier" : "mem_fence", &call, l->void_type, ANY_EFFECTS);
    if (!waits)
        pass_order(l, &call, order_of(semantics));
    pass_scope(l, &call, scope);
    return call_mangled(l,
                        !waits                      ? "atomic_work_item_fence"
                        : group == SpvScopeSubgroup ? "sub_group_barrier"
                                                    : "work_group_barrier",
                        &call, l->void_type, ANY_EFFECTS);
}

LLVMValueRef lift_atomic(Lifter *l, const Word *inst, const Type *type)
{
    Atomic a = {opcode_of(inst)};
    LLVMValueRef value = nullptr;

    if (l->dialect == FRIENDLY)
        return nullptr;
    if (a.op == SpvOpControlBarrier || a.op == SpvOpMemoryBarrier)
        return lift_barrier(l, inst);
    if (!decode_action(&a) || !decode_atomic(l, inst, type, &a))
        return nullptr;
    if (!l->is_shader)
        value = l->dialect == OPENCL_1_2 ? as_opencl_1(l, &a) : as_opencl_2(l, &a);
    if (value)
        return value;
    value = as_instruction(l, &a);
    return a.op == SpvOpAtomicFlagTestAndSet ? LLVMBuildIsNotNull(l->builder, value, "") : value;
}

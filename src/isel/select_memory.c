/* Instructions that address or access memory. */
#include "isel/annotations.h"
#include "isel/blocks.h"
#include "isel/dynamic_arrays.h"
#include "isel/legalise/atomic.h"
#include "isel/legalise/shorthand.h"
#include "isel/select.h"

/* Whether an address may outlive one pass of the loop that it is allocated in. */
static bool outlives_iteration(Isel *s, LLVMValueRef alloca)
{
    Vec(LLVMValueRef) derived = {};
    Map seen = {};
    bool outlives = false;

    PUSH(&s->scratch, &derived, alloca);
    for (uint32_t i = 0; i < derived.count; i++) {
        for (LLVMUseRef use = LLVMGetFirstUse(derived.at[i]); use; use = LLVMGetNextUse(use)) {
            LLVMValueRef user = LLVMGetUser(use);
            if (LLVMIsAIntrinsicInst(user) &&
                starts_with(name_of(LLVMGetCalledValue(user)), "llvm.lifetime"))
                return false;
            outlives |= LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == derived.at[i];
            outlives |=
                LLVMIsAPHINode(user) && block_position(s, user) <= block_position(s, alloca);
            if (LLVMIsALoadInst(user) || LLVMIsACallInst(user) || LLVMIsACmpInst(user) ||
                map_get(&seen, pointer_key(user)))
                continue;
            map_put(&s->scratch, &seen, pointer_key(user), 1);
            PUSH(&s->scratch, &derived, user);
        }
    }
    return outlives;
}

Value select_alloca(Isel *s, LLVMValueRef inst)
{
    LLVMValueRef count = LLVMGetOperand(inst, 0);

    if (!LLVMIsAConstantInt(count))
        return allocate_dynamically(s, inst);
    if (may_repeat(s) && outlives_iteration(s, inst))
        REFUSE(s, "an alloca in a loop is kept for a later iteration, and SPIR-V has no stack "
                  "that grows; allocate an array before the loop");

    const Type *type = type_of(s, LLVMGetAllocatedType(inst));
    uint64_t length = LLVMConstIntGetZExtValue(count);
    Value variable = new_variable(s, type, length, alignment_of(inst));
    if (s->mode & NO_POISON)
        clear_memory(s, variable, type, length, (Access){alignment_of(inst)});
    return convert(s, LLVMAddrSpaceCast, variable, type_of_value(s, inst));
}

/* Null unless the user loads, stores or indexes at that address. */
static LLVMTypeRef accessed_as(LLVMValueRef user, LLVMValueRef address)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(user);

    if ((opcode != LLVMLoad && opcode != LLVMStore && opcode != LLVMGetElementPtr) ||
        LLVMGetOperand(user, opcode == LLVMStore) != address)
        return nullptr;
    return opcode == LLVMGetElementPtr
               ? LLVMGetGEPSourceElementType(user)
               : LLVMTypeOf(opcode == LLVMLoad ? user : LLVMGetOperand(user, 0));
}

/* What all the accesses at an address agree on, or null. One cast of what addresses are made from
 * then serves them all, where each would need its own. */
static const Type *expected_pointee(Isel *s, LLVMValueRef address)
{
    LLVMTypeRef agreed = nullptr;

    if (s->pool->untyped_pointers || !LLVMIsAInstruction(address))
        return nullptr;
    for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use)) {
        LLVMTypeRef accessed = accessed_as(LLVMGetUser(use), address);
        if (accessed && agreed && accessed != agreed)
            return nullptr;
        agreed = accessed ? accessed : agreed;
    }

    const Type *type = agreed ? type_of(s, agreed) : s->void_type;
    return type->native && type->size > 1 && type->kind != POINTER ? type : nullptr;
}

static bool is_array_of(const Isel *s, Value pointer, const Type *element)
{
    const Word *pointee = definition_of(s->pool, pointee_of(s->pool, type_of_id(s->b, pointer.id)));
    return opcode_of(pointee) == SpvOpTypeArray && pointee[2] == element->id;
}

/* `op->args` are the base and the indices, all scalars; `op->call` has the rest. */
static Value index_by_bytes(Isel *s, const Op *op)
{
    const Type *type = type_of(s, LLVMGetGEPSourceElementType(op->call));
    Value pointer = op->args[0];
    uint64_t offset = 0;
    uint32_t steps = 0;
    uint64_t bits;

    /* An address on the way may be out of bounds when the terms are added in another order. */
    for (uint32_t i = 1; i < op->count; i++)
        steps += !is_constant(s, op->args[i], &bits) || bits;
    bool in_bounds = steps == 1 && LLVMIsInBounds(op->call);

    for (uint32_t i = 1; i < op->count; i++) {
        if (i > 1 && type->kind == STRUCT) {
            is_constant(s, op->args[i], &bits);
            offset += type->offsets[bits];
            type = type->members[bits];
            continue;
        }
        uint64_t stride = i > 1 && type->is_vector ? type->bits / 8 : 0;
        type = i == 1 ? type : type->is_vector ? type->scalar : type->members[0];
        stride = stride ? stride : type->size;

        Value index = resize(s, op->args[i], s->vulkan ? s->i32 : s->size_type, SEXT);
        if (is_constant(s, index, &bits))
            offset += (index.type->bits == 32 ? (uint64_t)(int32_t)bits : bits) * stride;
        else
            pointer = add_index(s, pointer, index, stride, in_bounds);
    }

    const Type *expected = offset ? expected_pointee(s, op->call) : nullptr;
    if (expected && !is_aggregate(expected) && offset % expected->size == 0 &&
        !is_array_of(s, pointer, expected))
        pointer.id = pointer_to(s, pointer, expected->memory);
    return add_offset(s, pointer, (int64_t)offset, in_bounds);
}

static Value index_pointer(Isel *s, const Op *op)
{
    const Type *base = type_of(s, LLVMGetGEPSourceElementType(op->call));
    const Type *type = base;
    Id indices[MAX_NESTING + 2];
    uint64_t field = 0;

    if (!base->native || base->size == 1 || s->vulkan || op->count < 2 || op->count > MAX_NESTING)
        return index_by_bytes(s, op);
    if (op->count == 2 && is_constant(s, op->args[1], &field) && !field)
        return op->args[0];
    for (uint32_t i = 1; i < op->count; i++) {
        Value index = op->args[i];
        if (index.type->form != LEGAL || index.type->bits < 32)
            index = resize(s, index, s->size_type, SEXT);
        indices[i - 1] = index.id;
        if (i > 1 && type->kind == STRUCT)
            is_constant(s, index, &field);
        if (i > 1)
            type = type->is_vector ? type->scalar : member_type(type, field);
    }
    return access_chain(s, op->args[0], base->memory, indices, op->count - 1, type->memory,
                        LLVMIsInBounds(op->call));
}

Value select_element_pointer(Isel *s, LLVMValueRef inst)
{
    uint32_t count = (uint32_t)LLVMGetNumOperands(inst);
    Value few[8];
    Value *args = count <= LENGTH(few) ? few : SCRATCH(s, Value, count);
    bool has_vector = false;

    for (uint32_t i = 0; i < count; i++) {
        args[i] = operand(s, inst, i);
        has_vector |= args[i].type->is_vector;
    }
    if (has_vector)
        return by_lanes(s, index_pointer, &(Op){type_of_value(s, inst), args, count, .call = inst});
    return index_pointer(s, &(Op){args[0].type, args, count, .call = inst});
}

static Access access_of(Isel *s, LLVMValueRef inst)
{
    if (!s->nontemporal_kind)
        s->nontemporal_kind = metadata_kind(s->context, "nontemporal");
    return (Access){alignment_of(inst), LLVMGetVolatile(inst),
                    LLVMGetMetadata(inst, s->nontemporal_kind) != nullptr};
}

static SpvScope scope_of(Isel *s, LLVMValueRef inst)
{
    static const struct {
        const char *name;
        SpvScope scope;
    } scopes[] = {
        {"singlethread", SpvScopeInvocation},
        {"work_item", SpvScopeInvocation},
        {"subgroup", SpvScopeSubgroup},
        {"sub_group", SpvScopeSubgroup},
        {"wavefront", SpvScopeSubgroup},
        {"workgroup", SpvScopeWorkgroup},
        {"work_group", SpvScopeWorkgroup},
        {"device", SpvScopeDevice},
        {"agent", SpvScopeDevice},
    };

    for (size_t i = 0; i < LENGTH(scopes); i++)
        if (LLVMGetSyncScopeID(s->context, scopes[i].name, strlen(scopes[i].name)) ==
            LLVMGetAtomicSyncScopeID(inst))
            return scopes[i].scope;
    /* The widest scope is right for any that we do not know. */
    return SpvScopeCrossDevice;
}

/* An LLVM ordering covers every address space. */
static Id semantics_of(Isel *s, LLVMAtomicOrdering ordering, SpvMemorySemanticsMask one_way)
{
    static const SpvMemorySemanticsMask orders[] = {
        [LLVMAtomicOrderingAcquire] = SpvMemorySemanticsAcquireMask,
        [LLVMAtomicOrderingRelease] = SpvMemorySemanticsReleaseMask,
        [LLVMAtomicOrderingAcquireRelease] = SpvMemorySemanticsAcquireReleaseMask,
        [LLVMAtomicOrderingSequentiallyConsistent] = SpvMemorySemanticsSequentiallyConsistentMask,
    };
    bool must_weaken = s->vulkan && one_way && ordering == LLVMAtomicOrderingSequentiallyConsistent;

    return semantics_id(s, must_weaken ? one_way : orders[ordering], ALL_MEMORIES);
}

/* `one_way` is all that a plain load or store can be, or 0. */
static Ordering ordering_of(Isel *s, LLVMValueRef inst, SpvMemorySemanticsMask one_way)
{
    return (Ordering){scope_id(s, scope_of(s, inst)),
                      semantics_of(s, LLVMGetOrdering(inst), one_way)};
}

static void check_atomic_alignment(Isel *s, LLVMValueRef inst, const Type *type)
{
    if (alignment_of(inst) < stored_size(type))
        REFUSE(s, "an atomic access of %s must be aligned to its size", type_name(s, type));
}

Value select_load(Isel *s, LLVMValueRef inst)
{
    const Type *type = type_of_value(s, inst);
    Value pointer = operand(s, inst, 0);
    const Type *expected =
        type->kind == POINTER && type->native ? expected_pointee(s, inst) : nullptr;

    if (expected)
        pointer.id =
            pointer_to(s, pointer, pointer_type_id(s->pool, type->storage, expected->memory));
    /* Nothing writes constant memory, and no atomic instruction may name it. */
    if (LLVMGetOrdering(inst) == LLVMAtomicOrderingNotAtomic ||
        pointer.type->space == SPACE_CONSTANT)
        return load(s, type, pointer, access_of(s, inst));
    check_atomic_alignment(s, inst, type);
    return load_atomically(s, type, pointer, ordering_of(s, inst, SpvMemorySemanticsAcquireMask));
}

Value select_store(Isel *s, LLVMValueRef inst)
{
    Value value = operand(s, inst, 0);
    Value pointer = operand(s, inst, 1);

    if (LLVMGetOrdering(inst) == LLVMAtomicOrderingNotAtomic) {
        store(s, pointer, value, access_of(s, inst));
    } else {
        check_atomic_alignment(s, inst, value.type);
        store_atomically(s, pointer, value, ordering_of(s, inst, SpvMemorySemanticsReleaseMask));
    }
    return nothing(s);
}

Value select_fence(Isel *s, LLVMValueRef inst)
{
    Ordering ordering = ordering_of(s, inst, 0);

    EMIT_VOID(s->b, SpvOpMemoryBarrier, ordering.scope, ordering.semantics);
    return nothing(s);
}

Value select_atomic_update(Isel *s, LLVMValueRef inst)
{
    Value pointer = operand(s, inst, 0);
    Value value = operand(s, inst, 1);

    check_atomic_alignment(s, inst, value.type);
    return update_atomically(s, LLVMGetAtomicRMWBinOp(inst), pointer, value,
                             ordering_of(s, inst, 0));
}

Value select_compare_exchange(Isel *s, LLVMValueRef inst)
{
    Value pointer = operand(s, inst, 0);
    Value expected = operand(s, inst, 1);
    LLVMAtomicOrdering success = LLVMGetCmpXchgSuccessOrdering(inst);
    LLVMAtomicOrdering failure = LLVMGetCmpXchgFailureOrdering(inst);

    /* In SPIR-V, failure may not order more than success does. */
    if (success == LLVMAtomicOrderingRelease && failure == LLVMAtomicOrderingAcquire)
        success = LLVMAtomicOrderingAcquireRelease;
    Ordering ordering = {scope_id(s, scope_of(s, inst)), semantics_of(s, MAX(success, failure), 0),
                         semantics_of(s, failure, SpvMemorySemanticsAcquireMask)};
    check_atomic_alignment(s, inst, expected.type);

    Value old = compare_exchange(s, pointer, expected, operand(s, inst, 2), ordering);
    return from_members(s, type_of_value(s, inst), (Value[]){old, ICMP(EQ, old, expected)});
}

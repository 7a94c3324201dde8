/* Making vectors, arrays and structures, and taking them apart. */
#include "lift/lifter.h"

static LLVMValueRef construct_vector(Lifter *l, const Words *ids, const Type *type)
{
    LLVMValueRef vector = LLVMGetPoison(type->llvm);
    uint64_t next = 0;

    FOR_EACH (id, ids) {
        LLVMValueRef part = value_of(l, *id);
        if (scalar_of(LLVMTypeOf(part)) != type->element->llvm)
            REJECT(l, "%%%u does not have the result's component type", *id);
        for (unsigned i = 0; i < lanes_of(LLVMTypeOf(part)); i++, next++)
            if (next < type->count)
                vector = if_used(l, set_part(l, vector, next, get_part(l, part, i)));
    }
    if (next != type->count)
        REJECT(l, "the constituents must have %llu components in all",
               (unsigned long long)type->count);
    return vector;
}

static LLVMValueRef construct(Lifter *l, const Word *inst, const Type *type)
{
    bool replicated = opcode_of(inst) == SpvOpCompositeConstructReplicateEXT;
    Words ids = continued_operands(l, inst, 3, SpvOpCompositeConstructContinuedINTEL);

    if (!type->element && type->op != SpvOpTypeStruct)
        REJECT(l, "the result type must be a vector, matrix, array or structure");
    if (type->op == SpvOpTypeVector && !replicated)
        return construct_vector(l, &ids, type);
    if (!replicated && ids.count != type->count)
        REJECT(l, "it has %u constituents, and its type has %llu", ids.count,
               (unsigned long long)type->count);

    LLVMValueRef whole = LLVMGetPoison(type->llvm);
    spend(l, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        whole = set_part(l, whole, i,
                         typed_value(l, ids.at[replicated ? 0 : i], part_type(l, type, i)->llvm));
    return whole;
}

static LLVMValueRef extract(Lifter *l, const Word *inst)
{
    const Type *type = value_type(l, inst[3]);
    LLVMValueRef value = value_of(l, inst[3]);

    for (uint32_t i = 4; i < length_of(inst); i++) {
        type = part_type(l, type, inst[i]);
        value = get_part(l, value, inst[i]);
    }
    return value;
}

static LLVMValueRef insert(Lifter *l, const Word *inst, uint32_t position, const Type *type,
                           LLVMValueRef whole)
{
    if (position == length_of(inst))
        return typed_value(l, inst[3], type->llvm);

    const Type *part = part_type(l, type, inst[position]);
    LLVMValueRef old =
        position + 1 < length_of(inst) ? get_part(l, whole, inst[position]) : nullptr;
    return set_part(l, whole, inst[position], insert(l, inst, position + 1, part, old));
}

static LLVMValueRef vector_operand(Lifter *l, Id id)
{
    if (value_type(l, id)->op != SpvOpTypeVector)
        REJECT(l, "%%%u must be a vector", id);
    return value_of(l, id);
}

/* LLVM shuffles two vectors of one length. */
static LLVMValueRef shuffle(Lifter *l, const Word *inst)
{
    LLVMValueRef a = vector_operand(l, inst[3]);
    LLVMValueRef b = vector_operand(l, inst[4]);
    unsigned a_lanes = lanes_of(LLVMTypeOf(a));
    unsigned b_lanes = lanes_of(LLVMTypeOf(b));
    unsigned lanes = MAX(a_lanes, b_lanes);
    unsigned count = length_of(inst) - 5;
    LLVMValueRef *mask = NEW(l->arena, LLVMValueRef, count);

    if (scalar_of(LLVMTypeOf(a)) != scalar_of(LLVMTypeOf(b)) || !count)
        REJECT(l, "it needs two vectors of one component type, and a component");
    for (unsigned i = 0; i < count; i++) {
        Word lane = inst[5 + i];
        if (lane >= a_lanes + b_lanes && lane != UINT32_MAX)
            REJECT(l, "component %u is out of bounds", lane);
        mask[i] = lane == UINT32_MAX ? LLVMGetPoison(l->i32)
                                     : int32(l, lane < a_lanes ? lane : lane - a_lanes + lanes);
    }
    spend(l, lanes);
    a = first_lanes(l, a, lanes);
    b = first_lanes(l, b, lanes);
    return LLVMBuildShuffleVector(l->builder, a, b, LLVMConstVector(mask, count), "");
}

static LLVMValueRef copy_logically(Lifter *l, LLVMValueRef value, const Type *from, const Type *to)
{
    if (from->llvm == to->llvm)
        return value;
    if (from->op != to->op || from->count != to->count || !from->count || kind_of(to->llvm))
        REJECT(l, "the types %%%u and %%%u do not match logically", from->inst[1], to->inst[1]);

    LLVMValueRef copy = LLVMGetPoison(to->llvm);
    spend(l, 4 * to->count);
    for (uint64_t i = 0; i < to->count; i++)
        copy = set_part(
            l, copy, i,
            copy_logically(l, get_part(l, value, i), part_type(l, from, i), part_type(l, to, i)));
    return copy;
}

LLVMValueRef lift_composite(Lifter *l, const Word *inst, const Type *type)
{
    LLVMValueRef vector;

    if (is_tile(type) && opcode_of(inst) != SpvOpCopyObject &&
        opcode_of(inst) != SpvOpCompositeExtract)
        return nullptr;
    switch (opcode_of(inst)) {
    case SpvOpCompositeConstruct:
    case SpvOpCompositeConstructReplicateEXT: return construct(l, inst, type);
    case SpvOpCompositeExtract: return is_tile(value_type(l, inst[3])) ? nullptr : extract(l, inst);
    case SpvOpCompositeInsert: return insert(l, inst, 5, type, typed_value(l, inst[4], type->llvm));
    case SpvOpVectorShuffle: return shuffle(l, inst);
    case SpvOpCopyLogical:
        return copy_logically(l, value_of(l, inst[3]), value_type(l, inst[3]), type);
    case SpvOpCopyObject:
        lifted(l, inst[2])->type = lifted(l, inst[3])->type;
        lifted(l, inst[2])->is_shared = lifted(l, inst[3])->is_shared;
        return value_of(l, inst[3]);
    case SpvOpVectorExtractDynamic:
        vector = vector_operand(l, inst[3]);
        return LLVMBuildExtractElement(l->builder, vector, scalar_integer(l, inst[4]), "");
    case SpvOpVectorInsertDynamic: {
        vector = vector_operand(l, inst[3]);
        LLVMValueRef part = typed_value(l, inst[4], scalar_of(LLVMTypeOf(vector)));
        return LLVMBuildInsertElement(l->builder, vector, part, scalar_integer(l, inst[5]), "");
    }
    default: return nullptr;
    }
}

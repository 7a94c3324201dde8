/* From ids to LLVM values, checked, and small steps in building values. */
#include "lift/calls.h"

/* LLVM folds constants as it builds, and a fold costs as much as the constant is large. */
enum { MAX_FOLDED_MEMBERS = 64, MAX_EXPRESSION_NODES = 200 };

LLVMTypeRef scalar_of(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

unsigned lanes_of(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 1;
}

LLVMTypeRef with_lanes_of(LLVMTypeRef scalar, LLVMTypeRef shape)
{
    return scalar_of(shape) == shape ? scalar : LLVMVectorType(scalar, lanes_of(shape));
}

Kind kind_of(LLVMTypeRef type)
{
    type = scalar_of(type);
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind: return LLVMGetIntTypeWidth(type) == 1 ? BOOLS : INTEGERS;
    case LLVMHalfTypeKind:
    case LLVMBFloatTypeKind:
    case LLVMFloatTypeKind:
    case LLVMDoubleTypeKind: return FLOATS;
    case LLVMPointerTypeKind: return POINTERS;
    default: return 0;
    }
}

unsigned lane_bits(const Lifter *l, LLVMTypeRef type)
{
    return (unsigned)LLVMSizeOfTypeInBits(l->layout, scalar_of(type));
}

void require_kind(Lifter *l, LLVMTypeRef type, unsigned kinds, const char *role)
{
    if (kind_of(type) & kinds)
        return;
    REJECT(l, "%s must be %s", role,
           kinds == BOOLS      ? "Boolean"
           : kinds == FLOATS   ? "floating-point"
           : kinds == POINTERS ? "a pointer"
           : kinds & FLOATS    ? "a scalar or a vector"
                               : "an integer");
}

/* ---- Ids */

const Type *value_type(Lifter *l, Id value)
{
    const Definition *definition = find_definition(l->m, value);

    if (!definition->type || opcode_of(definition->inst) == SpvOpFunction)
        REJECT(l, "%%%u must be a value", value);
    return type_named(l, definition->type);
}

bool is_made_at_use(Lifter *l, const Word *inst)
{
    return opcode_of(inst) == SpvOpConstantSampler ||
           (opcode_of(inst) == SpvOpConstantComposite && length_of(inst) == 4 &&
            is_tile(type_named(l, inst[1])));
}

static LLVMValueRef filled_tile(Lifter *l, const Word *inst)
{
    const Word construct[] = {4U << SpvWordCountShift | SpvOpCompositeConstruct, inst[1], inst[2],
                              inst[3]};

    if (!kind_of(value_type(l, inst[3])->llvm))
        REJECT(l, "the constituent of %%%u must be a number", inst[2]);
    return call_friendly(l, construct, type_named(l, inst[1]));
}

/* Some ids outside functions are instructions in LLVM, made where they are needed. */
static LLVMValueRef materialize(Lifter *l, Id id)
{
    const Word *inst = defining(l->m, id);

    if (l->block && is_made_at_use(l, inst))
        return opcode_of(inst) == SpvOpConstantSampler ? sampler_from_literal(l, inst)
                                                       : filled_tile(l, inst);
    if (l->block && is_descriptor(l, inst)) {
        LLVMValueRef pointer = open_descriptor(l, inst, 0);
        define(l, id, value_type(l, id), pointer);
        lifted(l, id)->block = l->entry;
        return pointer;
    }
    value_type(l, id);
    REJECT(l, "%%%u has no value here: it is defined later or in another function", id);
}

LLVMValueRef value_of(Lifter *l, Id id)
{
    const Lifted *known = lifted(l, id);

    if (!known->value || (known->block && known->block < l->entry))
        return materialize(l, id);
    if (known->block > l->entry && known->block != l->block)
        PUSH(l->arena, &l->far_uses, (FarUse){l->m->current, id, l->block});
    return known->value;
}

LLVMValueRef typed_value(Lifter *l, Id id, LLVMTypeRef type)
{
    LLVMValueRef value = value_of(l, id);

    if (LLVMTypeOf(value) != type)
        REJECT(l, "%%%u has type %%%u, which is not the type needed here", id,
               find_definition(l->m, id)->type);
    return value;
}

LLVMValueRef value_like(Lifter *l, Id id, unsigned kinds, unsigned lanes)
{
    LLVMValueRef value = value_of(l, id);
    LLVMTypeRef type = LLVMTypeOf(value);

    if (!(kind_of(type) & kinds))
        require_kind(l, type, kinds, arena_format(l->arena, "%%%u", id));
    if (lanes && (lanes_of(type) != lanes))
        REJECT(l, "%%%u must have %u component%s", id, lanes, lanes == 1 ? "" : "s");
    return value;
}

LLVMValueRef scalar_integer(Lifter *l, Id id)
{
    if (value_type(l, id)->op != SpvOpTypeInt)
        REJECT(l, "%%%u must be a scalar integer", id);
    return value_of(l, id);
}

LLVMValueRef pointer_value(Lifter *l, Id id)
{
    if (LLVMGetTypeKind(value_type(l, id)->llvm) != LLVMPointerTypeKind)
        REJECT(l, "%%%u must be a pointer", id);
    return value_of(l, id);
}

bool is_known(Lifter *l, Id id, uint64_t *bits)
{
    LLVMValueRef value = value_of(l, id);

    if (!LLVMIsAConstantInt(value) || lane_bits(l, LLVMTypeOf(value)) > 64)
        return false;
    *bits = LLVMConstIntGetZExtValue(value);
    return true;
}

uint64_t known_value(Lifter *l, Id id)
{
    uint64_t bits;

    if (!is_known(l, id, &bits))
        REJECT(l, "%%%u must be an integer constant", id);
    return bits;
}

static bool fits_in(LLVMValueRef constant, int *nodes)
{
    if (--*nodes < 0)
        return false;
    if (!LLVMIsAConstantExpr(constant) && !LLVMIsAConstantVector(constant))
        return true;
    for (int i = LLVMGetNumOperands(constant); i--;)
        if (!fits_in(LLVMGetOperand(constant, (unsigned)i), nodes))
            return false;
    return true;
}

/* An operation on vectors is folded lane by lane, so each lane is an expression. */
static bool is_small(LLVMValueRef constant)
{
    if (!LLVMIsAConstantVector(constant))
        return fits_in(constant, &(int){MAX_EXPRESSION_NODES});
    for (int i = LLVMGetNumOperands(constant); i--;)
        if (!is_small(LLVMGetOperand(constant, (unsigned)i)))
            return false;
    return true;
}

/* LLVM recurses over a constant expression, so none may grow without end. */
static LLVMValueRef kept_small(Lifter *l, LLVMValueRef value)
{
    if (is_small(value))
        return value;
    if (!l->block)
        REJECT(l, "a constant expression may have at most %d nodes", MAX_EXPRESSION_NODES);
    return LLVMBuildFreeze(l->builder, value, "");
}

/* Text has a wide integer in decimal, which takes the square of its length to work out. */
static void weigh_digits(Lifter *l, Lifted *known, LLVMTypeRef type)
{
    uint64_t limbs = kind_of(type) == INTEGERS ? lane_bits(l, type) / 64 : 0;

    if (limbs < 2 || LLVMIsNull(known->value) || LLVMIsUndef(known->value))
        return;
    known->weight = lanes_of(type) * limbs * limbs;
    spend(l, known->weight / 16);
}

void define(Lifter *l, Id id, const Type *type, LLVMValueRef value)
{
    Lifted *known = lifted(l, id);

    if (LLVMTypeOf(value) != type->llvm)
        REJECT(l, "the result type %%%u is not the one that the operands give", type->inst[1]);
    if (type->op == SpvOpTypeVoid)
        return;
    if (type->op == SpvOpTypeVector)
        spend(l, type->count);
    known->value = value;
    known->block = l->block;
    if (LLVMIsConstant(value)) {
        weigh_digits(l, known, type->llvm);
        known->value = kept_small(l, value);
    }
    if (known->notes && (LLVMIsAInstruction(value) || LLVMIsAArgument(value))) {
        const char *name = debug_name(l, id);
        size_t length;
        LLVMGetValueName2(value, &length);
        if (!length)
            LLVMSetValueName2(value, name, strlen(name));
    }
}

/* ---- Building */

LLVMValueRef int32(const Lifter *l, uint64_t value)
{
    return LLVMConstInt(l->i32, (uint32_t)value, false);
}

LLVMValueRef broadcast(Lifter *l, LLVMValueRef scalar, LLVMTypeRef shape)
{
    if (scalar_of(shape) == shape || scalar_of(LLVMTypeOf(scalar)) != LLVMTypeOf(scalar))
        return scalar;
    LLVMValueRef none = LLVMGetPoison(with_lanes_of(LLVMTypeOf(scalar), shape));
    return LLVMBuildShuffleVector(l->builder, set_part(l, none, 0, scalar), none,
                                  LLVMConstNull(with_lanes_of(l->i32, shape)), "");
}

LLVMValueRef integers(Lifter *l, LLVMTypeRef type, int64_t value)
{
    return broadcast(
        l, fit_integer(l, LLVMConstInt(l->i64, (uint64_t)value, true), scalar_of(type), true),
        type);
}

LLVMValueRef reals(Lifter *l, LLVMTypeRef type, double value)
{
    return broadcast(l, LLVMConstReal(scalar_of(type), value), type);
}

LLVMValueRef fit_integer(Lifter *l, LLVMValueRef integer, LLVMTypeRef type, bool is_signed)
{
    return LLVMBuildIntCast2(l->builder, integer, type, is_signed, "");
}

LLVMValueRef fit_float(Lifter *l, LLVMValueRef real, LLVMTypeRef type)
{
    /* No one cast goes between half and bfloat. */
    if (LLVMTypeOf(real) != type && lane_bits(l, LLVMTypeOf(real)) == lane_bits(l, type))
        real = LLVMBuildFPExt(l->builder, real,
                              with_lanes_of(LLVMFloatTypeInContext(l->context), type), "");
    return LLVMBuildFPCast(l->builder, real, type, "");
}

LLVMValueRef get_part(Lifter *l, LLVMValueRef whole, uint64_t index)
{
    LLVMTypeRef type = LLVMTypeOf(whole);

    if (index > UINT32_MAX)
        REJECT(l, "the value has too many members");
    if (!kind_of(type))
        return LLVMBuildExtractValue(l->builder, whole, (unsigned)index, "");
    if (scalar_of(type) == type)
        return whole;

    /* Looking through a short vector's construction lets the lanes that nothing reads go. */
    LLVMValueRef lane = int32(l, index);
    LLVMValueRef rest = whole;
    for (int i = 0; i < 4 && LLVMIsAInsertElementInst(rest); i++, rest = LLVMGetOperand(rest, 0)) {
        if (LLVMGetOperand(rest, 2) == lane)
            return LLVMGetOperand(rest, 1);
        if (!LLVMIsAConstantInt(LLVMGetOperand(rest, 2)) ||
            LLVMTypeOf(LLVMGetOperand(rest, 2)) != l->i32)
            break;
    }
    return LLVMBuildExtractElement(l->builder, whole, lane, "");
}

LLVMValueRef set_part(Lifter *l, LLVMValueRef whole, uint64_t index, LLVMValueRef part)
{
    LLVMTypeRef type = LLVMTypeOf(whole);

    if (kind_of(type))
        return scalar_of(type) == type
                   ? part
                   : LLVMBuildInsertElement(l->builder, whole, part, int32(l, index), "");
    if (LLVMIsConstant(whole) && LLVMIsConstant(part)) {
        uint64_t count = LLVMGetTypeKind(type) == LLVMArrayTypeKind
                             ? LLVMGetArrayLength2(type)
                             : LLVMCountStructElementTypes(type);
        bool is_nested = !kind_of(LLVMTypeOf(part));
        if (l->block && (count > MAX_FOLDED_MEMBERS || is_nested))
            whole = LLVMBuildFreeze(l->builder, whole, "");
        else
            spend(l, count / 2);
    }
    return LLVMBuildInsertValue(l->builder, whole, part, (unsigned)index, "");
}

LLVMValueRef first_lanes(Lifter *l, LLVMValueRef vector, unsigned count)
{
    LLVMTypeRef type = LLVMTypeOf(vector);

    if (count == lanes_of(type))
        return vector;
    if (count == 1)
        return get_part(l, vector, 0);
    if (scalar_of(type) == type)
        return set_part(l, LLVMGetPoison(LLVMVectorType(type, count)), 0, vector);

    LLVMValueRef *mask = NEW(l->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        mask[i] = i < lanes_of(type) ? int32(l, i) : LLVMGetPoison(l->i32);
    return LLVMBuildShuffleVector(l->builder, vector, LLVMGetPoison(type),
                                  LLVMConstVector(mask, count), "");
}

LLVMValueRef if_used(Lifter *l, LLVMValueRef value)
{
    bool is_listed = l->removable.count && l->removable.at[l->removable.count - 1] == value;

    /* A step that had nothing to do gives back its operand, which is not new. */
    if (LLVMIsAInstruction(value) && !is_listed &&
        value == LLVMGetLastInstruction(LLVMGetInsertBlock(l->builder)))
        PUSH(l->arena, &l->removable, value);
    return value;
}

LLVMBuilderRef at_entry(Lifter *l)
{
    LLVMBasicBlockRef entry =
        LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(LLVMGetInsertBlock(l->builder)));

    LLVMPositionBuilder(l->entry_builder, entry, LLVMGetFirstInstruction(entry));
    return l->entry_builder;
}

void spend(Lifter *l, uint64_t work)
{
    if (work > l->budget)
        REJECT(l, "the IR would be out of all proportion to the module's size");
    l->budget -= work;
}

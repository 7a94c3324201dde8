/* The table of selectors, and those for instructions that only compute. */
#include "isel/select.h"

static Selector *const selectors[] = {
#define HANDLED(llvm, selector) [LLVM##llvm] = select_##selector,
#include "isel/instructions.def"
};

void carry_float_flags(Isel *s, LLVMValueRef inst, LLVMOpcode opcode, Value result)
{
    static const struct {
        LLVMFastMathFlags flags;
        SpvFPFastMathModeMask mode;
    } modes[] = {
        {LLVMFastMathNoNaNs, SpvFPFastMathModeNotNaNMask},
        {LLVMFastMathNoInfs, SpvFPFastMathModeNotInfMask},
        {LLVMFastMathNoSignedZeros, SpvFPFastMathModeNSZMask},
        {LLVMFastMathAllowReciprocal, SpvFPFastMathModeAllowRecipMask},
        {LLVMFastMathAll, SpvFPFastMathModeFastMask},
    };
    LLVMFastMathFlags flags = LLVMGetFastMathFlags(inst);
    Word mode = 0;

    if (!(flags & LLVMFastMathAllowContract) && opcode != LLVMFDiv && opcode != LLVMFRem)
        s->body.forbids_contraction = true;
    if (s->mode & NO_POISON)
        flags &= ~(LLVMFastMathFlags)(LLVMFastMathNoNaNs | LLVMFastMathNoInfs);
    for (size_t i = 0; flags && i < LENGTH(modes); i++)
        mode |= (flags & modes[i].flags) == modes[i].flags ? modes[i].mode : 0;
    if (flags && s->target->preferred[SPV_KHR_float_controls2])
        mode = (mode & ~(Word)SpvFPFastMathModeFastMask) |
               (flags & LLVMFastMathAllowContract ? SpvFPFastMathModeAllowContractMask : 0) |
               (flags & LLVMFastMathAllowReassoc ? SpvFPFastMathModeAllowReassocMask : 0);
    if (mode && !s->vulkan && result.type->form == LEGAL)
        DECORATE(s->b, result.id, SpvDecorationFPFastMathMode, mode);
}

static void carry_wrap_flags(Isel *s, LLVMValueRef inst, Id result)
{
    if (s->target->max_version < 14 && !s->target->preferred[SPV_KHR_no_integer_wrap_decoration])
        return;
    if (LLVMGetNSW(inst))
        DECORATE(s->b, result, SpvDecorationNoSignedWrap);
    if (LLVMGetNUW(inst))
        DECORATE(s->b, result, SpvDecorationNoUnsignedWrap);
}

static Value select_binary(Isel *s, LLVMValueRef inst, LLVMOpcode opcode)
{
    Value left = operand(s, inst, 0);
    Value right = operand(s, inst, 1);
    Id next_id = LOCAL | s->b->local_types.count;
    Value result = binary(s, opcode, left, right);
    bool may_wrap =
        opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl;

    if (left.type->kind == FLOAT)
        carry_float_flags(s, inst, opcode, result);
    else if (may_wrap && left.type->form == LEGAL && result.id == next_id && !is_bool(left.type))
        carry_wrap_flags(s, inst, result.id);
    return result;
}

/* Vulkan grants liberties by default, where LLVM grants them by flags. */
static void note_fast_math(Isel *s, LLVMValueRef inst, LLVMOpcode opcode)
{
    static const LLVMFastMathFlags careless =
        LLVMFastMathNoNaNs | LLVMFastMathNoInfs | LLVMFastMathNoSignedZeros;
    bool has_flags = LLVMCanValueUseFastMathFlags(inst);

    s->fast_math = has_flags ? LLVMGetFastMathFlags(inst) : LLVMFastMathNone;
    if ((s->fast_math & careless) == careless || opcode == LLVMPHI || opcode == LLVMSelect ||
        (!has_flags && (opcode != LLVMCall || s->target->hlsl)))
        return;

    const Type *type = type_of_value(s, LLVMGetOperand(inst, 0));
    if (type->kind == FLOAT)
        s->body.careful_widths |=
            (type->scalar->form == SOFT ? 32 : type->bits) | (type->bits < 32 ? 32 : 0);
}

Value select_operation(Isel *s, LLVMValueRef inst, LLVMOpcode opcode)
{
    if (s->vulkan)
        note_fast_math(s, inst, opcode);
    switch (opcode) {
#define BINARY(llvm, ...) case LLVM##llvm:
#include "isel/instructions.def"
        return select_binary(s, inst, opcode);
#define CAST(llvm, ...) case LLVM##llvm:
#include "isel/instructions.def"
        return convert(s, opcode, operand(s, inst, 0), type_of_value(s, inst));
    case LLVMIndirectBr: REFUSE(s, "SPIR-V has no computed goto; use a switch");
    case LLVMCallBr: REFUSE(s, "SPIR-V has no inline assembly");
    default:
        if (opcode >= LENGTH(selectors) || !selectors[opcode])
            REFUSE(s, "SPIR-V has no exceptions; compile with -fno-exceptions or panic=abort");
        return selectors[opcode](s, inst);
    }
}

Value select_negation(Isel *s, LLVMValueRef inst)
{
    return negate(s, operand(s, inst, 0));
}

static Value select_comparison(Isel *s, LLVMValueRef inst, Predicate predicate)
{
    Value left = operand(s, inst, 0);
    return compare(s, predicate, left, operand(s, inst, 1));
}

Value select_integer_comparison(Isel *s, LLVMValueRef inst)
{
    return select_comparison(s, inst, LLVMGetICmpPredicate(inst));
}

Value select_float_comparison(Isel *s, LLVMValueRef inst)
{
    return select_comparison(s, inst, LLVMGetFCmpPredicate(inst));
}

Value select_choice(Isel *s, LLVMValueRef inst)
{
    Value condition = operand(s, inst, 0);
    Value if_true = operand(s, inst, 1);
    return choose(s, condition, if_true, operand(s, inst, 2));
}

/* An index that is out of range gives poison, so any lane will do for it. */
static bool is_constant_lane(LLVMValueRef index, const Type *vector, uint32_t *position)
{
    if (!LLVMIsAConstantInt(index))
        return false;
    *position = (uint32_t)(LLVMConstIntGetZExtValue(index) % vector->lanes);
    return true;
}

Value select_extract_element(Isel *s, LLVMValueRef inst)
{
    Value vector = operand(s, inst, 0);
    uint32_t position;

    if (is_constant_lane(LLVMGetOperand(inst, 1), vector.type, &position))
        return lane(s, vector, position);
    return lane_at(s, vector, operand(s, inst, 1));
}

Value select_insert_element(Isel *s, LLVMValueRef inst)
{
    Value vector = operand(s, inst, 0);
    Value element = operand(s, inst, 1);
    uint32_t position;

    if (is_constant_lane(LLVMGetOperand(inst, 2), vector.type, &position))
        return with_lane(s, vector, position, element);
    return with_lane_at(s, vector, operand(s, inst, 2), element);
}

Value select_shuffle_vector(Isel *s, LLVMValueRef inst)
{
    const Type *type = type_of_value(s, inst);
    Value first = operand(s, inst, 0);
    uint32_t *mask = SCRATCH(s, uint32_t, type->lanes);

    for (uint32_t i = 0; i < type->lanes; i++)
        mask[i] = (uint32_t)LLVMGetMaskValue(inst, i);
    return shuffle(s, type, first, operand(s, inst, 1), mask);
}

Value select_extract_value(Isel *s, LLVMValueRef inst)
{
    Value value = operand(s, inst, 0);

    for (unsigned i = 0; i < LLVMGetNumIndices(inst); i++)
        value = member(s, value, LLVMGetIndices(inst)[i]);
    return value;
}

Value select_insert_value(Isel *s, LLVMValueRef inst)
{
    Value aggregate = operand(s, inst, 0);
    unsigned count = LLVMGetNumIndices(inst);
    Word *operands = SCRATCH(s, Word, 2 + count);

    operands[0] = pack(s, operand(s, inst, 1));
    operands[1] = aggregate.id;
    memcpy(operands + 2, LLVMGetIndices(inst), count * sizeof(Word));
    return legal(aggregate.type,
                 emit_value(s->b, SpvOpCompositeInsert, aggregate.type->id, operands, 2 + count));
}

#include "isel/freeze.h"

#include "input/walk.h"
#include "isel/annotations.h"
#include "isel/builtins/builtins.h"
#include "isel/functions/calls.h"
#include "isel/select.h"

enum { MAX_VALUES_SEARCHED = 32 };

/* ---- Whether a value is defined as it stands */

static bool may_shift_too_far(LLVMValueRef shift)
{
    LLVMValueRef amount = LLVMGetOperand(shift, 1);

    return LLVMGetTypeKind(LLVMTypeOf(amount)) != LLVMIntegerTypeKind ||
           !LLVMIsAConstantInt(amount) ||
           LLVMConstIntGetZExtValue(amount) >= LLVMGetIntTypeWidth(LLVMTypeOf(amount));
}

static bool may_not_wrap(LLVMValueRef inst)
{
    return LLVMGetNSW(inst) || LLVMGetNUW(inst);
}

/* Whether the SPIR-V for an instruction gives a defined value from any defined operands. */
static bool keeps_defined(Isel *s, LLVMValueRef inst)
{
    const Builtin *row = LLVMIsACallInst(inst) ? row_of(s, LLVMGetCalledValue(inst)) : NULL;

    switch (LLVMGetInstructionOpcode(inst)) {
    case LLVMCall:
        return row && (row->select == select_work_item ||
                       (row->select == select_same_as && type_of_value(s, inst)->kind == INTEGER));
    case LLVMShl: return !may_not_wrap(inst) && !may_shift_too_far(inst);
    case LLVMLShr:
    case LLVMAShr: return !may_shift_too_far(inst);
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul: return !may_not_wrap(inst);
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem:
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
    case LLVMICmp:
    case LLVMSelect:
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt: return true;
    default: return false;
    }
}

/* False if a short search does not show it. */
static bool is_defined(Isel *s, LLVMValueRef value, unsigned *budget)
{
    if (!*budget)
        return false;
    --*budget;
    /* Selection leaves a constant undefined only if all of it is. */
    if (LLVMIsConstant(value))
        return !LLVMIsUndef(value);
    if (LLVMIsAArgument(value))
        return s->body.role == KERNEL;
    if (LLVMIsAFreezeInst(value) || (LLVMIsALoadInst(value) && find_metadata(s, value, "noundef")))
        return true;
    if (!keeps_defined(s, value))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!is_defined(s, LLVMGetOperand(value, (unsigned)i), budget))
            return false;
    return true;
}

Value select_freeze(Isel *s, LLVMValueRef inst)
{
    LLVMValueRef value = LLVMGetOperand(inst, 0);
    unsigned budget = MAX_VALUES_SEARCHED;

    if (LLVMIsUndef(value))
        return zero(s, type_of_value(s, inst));
    if (!is_defined(s, value, &budget))
        need_mode(s, NO_POISON);
    return value_of(s, value);
}

/* ---- Making it so */

typedef struct Sources {
    Vec(LLVMValueRef) list;
    Map seen;
} Sources;

/* An address may keep its flags, since poison there is undefined behaviour anyway. */
static bool passes_on_operand(LLVMValueRef inst, unsigned index)
{
    switch (LLVMGetInstructionOpcode(inst)) {
    case LLVMLoad: return false;
    case LLVMStore: return index == 0;
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return index > 0;
    default: return true;
    }
}

static void add_sources_of(Isel *s, Sources *sources, LLVMValueRef inst)
{
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(inst); i++) {
        LLVMValueRef source = LLVMIsAInstruction(LLVMGetOperand(inst, i));
        if (!source || !passes_on_operand(inst, i) || map_get(&sources->seen, pointer_key(source)))
            continue;
        map_put(&s->scratch, &sources->seen, pointer_key(source), 1);
        PUSH(&s->scratch, &sources->list, source);
    }
}

/* What goes into memory or to another function may come back to a freeze. */
static bool leads_to_freeze(LLVMValueRef inst)
{
    return LLVMIsAFreezeInst(inst) || LLVMIsAStoreInst(inst) || LLVMIsAAtomicRMWInst(inst) ||
           LLVMIsAAtomicCmpXchgInst(inst) || LLVMIsACallInst(inst) || LLVMIsAReturnInst(inst);
}

static void limit_shift(LLVMBuilderRef builder, LLVMValueRef shift)
{
    LLVMValueRef amount = LLVMGetOperand(shift, 1);
    LLVMTypeRef type = LLVMTypeOf(amount);
    bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;

    if (LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind)
        return;

    LLVMTypeRef scalar = is_vector ? LLVMGetElementType(type) : type;
    LLVMValueRef width = LLVMConstInt(scalar, LLVMGetIntTypeWidth(scalar), false);
    if (is_vector) {
        LLVMValueRef none = LLVMConstNull(type);
        LLVMTypeRef word = LLVMInt32TypeInContext(LLVMGetTypeContext(type));
        width =
            LLVMConstShuffleVector(LLVMConstInsertElement(none, width, LLVMConstNull(word)), none,
                                   LLVMConstNull(LLVMVectorType(word, LLVMGetVectorSize(type))));
    }
    LLVMSetOperand(shift, 1, LLVMBuildURem(builder, amount, width, ""));
}

static void saturate_cast(Isel *s, LLVMBuilderRef builder, LLVMValueRef cast, const char *name)
{
    LLVMValueRef number = LLVMGetOperand(cast, 0);
    LLVMTypeRef types[] = {LLVMTypeOf(cast), LLVMTypeOf(number)};
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(
        s->module, LLVMLookupIntrinsicID(name, strlen(name)), types, LENGTH(types));

    LLVMReplaceAllUsesWith(
        cast, LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, &number, 1, ""));
    LLVMInstructionEraseFromParent(cast);
}

static void make_defined(Isel *s, LLVMBuilderRef builder, LLVMValueRef inst)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(inst);
    bool shifts = opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr;

    LLVMPositionBuilderBefore(builder, inst);
    if (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl) {
        LLVMSetNSW(inst, false);
        LLVMSetNUW(inst, false);
    }
    if (shifts && may_shift_too_far(inst))
        limit_shift(builder, inst);
    if (opcode == LLVMGetElementPtr)
        LLVMSetIsInBounds(inst, false);
    if (opcode == LLVMFPToSI || opcode == LLVMFPToUI)
        saturate_cast(s, builder, inst,
                      opcode == LLVMFPToSI ? "llvm.fptosi.sat" : "llvm.fptoui.sat");
}

void remove_poison(Isel *s)
{
    Sources sources = {0};

    FOR_EACH_IN_MODULE (inst, s->module)
        if (leads_to_freeze(inst))
            add_sources_of(s, &sources, inst);
    for (uint32_t i = 0; i < sources.list.count; i++)
        add_sources_of(s, &sources, sources.list.at[i]);

    LLVMBuilderRef builder = LLVMCreateBuilderInContext(s->context);
    FOR_EACH (source, &sources.list)
        make_defined(s, builder, *source);
    LLVMDisposeBuilder(builder);
}

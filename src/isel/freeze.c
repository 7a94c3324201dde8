#include "isel/freeze.h"

#include "input/walk.h"
#include "isel/annotations.h"
#include "isel/builtins/builtins.h"
#include "isel/functions/calls.h"
#include "isel/select.h"

/* Instructions whose results go into others, each once. */
typedef struct Sources {
    Vec(LLVMValueRef) list;
    Map seen;
} Sources;

static void add_source(Isel *s, Sources *sources, LLVMValueRef inst)
{
    if (map_get(&sources->seen, pointer_key(inst)))
        return;
    map_put(&s->scratch, &sources->seen, pointer_key(inst), 1);
    PUSH(&s->scratch, &sources->list, inst);
}

static bool may_shift_too_far(LLVMValueRef shift)
{
    LLVMValueRef amount = LLVMGetOperand(shift, 1);

    return LLVMGetTypeKind(LLVMTypeOf(amount)) != LLVMIntegerTypeKind ||
           !LLVMIsAConstantInt(amount) ||
           LLVMConstIntGetZExtValue(amount) >= LLVMGetIntTypeWidth(LLVMTypeOf(amount));
}

/* ---- Within one function */

/* Whether the SPIR-V for an instruction, less its wrap flags, gives a defined value from any
 * defined operands. */
static bool keeps_defined(Isel *s, LLVMValueRef inst)
{
    const Builtin *row = LLVMIsACallInst(inst) ? row_of(s, LLVMGetCalledValue(inst)) : NULL;

    switch (LLVMGetInstructionOpcode(inst)) {
    case LLVMCall:
        return row && (row->select == select_work_item ||
                       ((row->select == select_same_as || row->select == select_elementwise) &&
                        type_of_value(s, LLVMGetOperand(inst, 0))->kind == INTEGER));
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr: return !may_shift_too_far(inst);
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem:
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
    case LLVMICmp:
    case LLVMSelect:
    case LLVMPHI:
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMFreeze: return true;
    default: return false;
    }
}

/* Whether a value is defined, provided that all which this adds to the sources is. */
static bool add_if_defined(Isel *s, Sources *sources, LLVMValueRef value)
{
    /* Selection leaves a constant undefined only if all of it is. */
    if (LLVMIsConstant(value))
        return !LLVMIsUndef(value) || LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind;
    if (LLVMIsAArgument(value))
        return s->body.role == KERNEL;
    if (LLVMIsALoadInst(value))
        return find_metadata(s, value, "noundef") != NULL;
    if (!keeps_defined(s, value))
        return false;
    add_source(s, sources, value);
    return true;
}

Value select_freeze(Isel *s, LLVMValueRef inst)
{
    LLVMValueRef value = LLVMGetOperand(inst, 0);

    if (LLVMIsUndef(value))
        return zero(s, type_of_value(s, inst));
    if (s->mode & NO_POISON)
        return value_of(s, value);
    if (!s->body.frozen)
        s->body.frozen = NEW(&s->scratch, Sources, 1);

    Sources *sources = s->body.frozen;
    uint32_t next = sources->list.count;
    for (add_source(s, sources, inst); next < sources->list.count; next++)
        for (int i = 0; i < LLVMGetNumOperands(sources->list.at[next]); i++)
            if (!add_if_defined(s, sources, LLVMGetOperand(sources->list.at[next], (unsigned)i)))
                need_mode(s, NO_POISON);
    return value_of(s, value);
}

void drop_frozen_wrap_flags(Isel *s)
{
    Words *code = &s->b->code;
    Map ids = {0};
    uint32_t kept = 0;

    FOR_EACH (source, &s->body.frozen->list) {
        const Value *value = find_value(&s->values, *source);
        if (value && value->type->form == LEGAL)
            map_put(&s->scratch, &ids, value->id, 1);
    }
    for (uint32_t at = 0, length; at < code->count; at += length) {
        const Word *inst = code->at + at;
        length = length_of(inst);
        if (opcode_of(inst) == SpvOpDecorate && map_get(&ids, inst[1]) &&
            (inst[2] == SpvDecorationNoSignedWrap || inst[2] == SpvDecorationNoUnsignedWrap))
            continue;
        memmove(code->at + kept, inst, length * sizeof(Word));
        kept += length;
    }
    code->count = kept;
}

/* ---- Throughout the module */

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
        if (source && passes_on_operand(inst, i))
            add_source(s, sources, source);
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

void remove_poison(Isel *s, LLVMValueRef function)
{
    Sources sources = {0};

    FOR_EACH_IN_FUNCTION (inst, function)
        if (leads_to_freeze(inst))
            add_sources_of(s, &sources, inst);
    for (uint32_t i = 0; i < sources.list.count; i++)
        add_sources_of(s, &sources, sources.list.at[i]);

    LLVMBuilderRef builder = LLVMCreateBuilderInContext(s->context);
    FOR_EACH (source, &sources.list)
        make_defined(s, builder, *source);
    LLVMDisposeBuilder(builder);
}

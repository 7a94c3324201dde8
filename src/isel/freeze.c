#include "isel/freeze.h"

#include "input/walk.h"
#include "isel/annotations.h"
#include "isel/builtins/builtins.h"
#include "isel/functions/calls.h"
#include "isel/select.h"

/* ---- Within one function */

static bool shifts_within_width(Isel *s, LLVMValueRef shift)
{
    LLVMValueRef amount = LLVMIsAConstantInt(LLVMGetOperand(shift, 1));
    return amount && LLVMConstIntGetZExtValue(amount) < type_of_value(s, shift)->bits;
}

/* Whether the SPIR-V for an instruction, less its wrap flags, gives a defined value from any
 * defined operands. */
static bool keeps_defined(Isel *s, LLVMValueRef inst)
{
    const Builtin *row = LLVMIsACallInst(inst) ? row_of(s, LLVMGetCalledValue(inst)) : nullptr;

    switch (LLVMGetInstructionOpcode(inst)) {
    case LLVMCall:
        return row && (row->select == select_work_item ||
                       ((row->select == select_same_as || row->select == select_elementwise) &&
                        type_of_value(s, LLVMGetOperand(inst, 0))->kind == INTEGER));
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr: return shifts_within_width(s, inst);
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
static bool add_if_defined(Isel *s, ValueSet *sources, LLVMValueRef value)
{
    /* Selection leaves a constant undefined only if all of it is. */
    if (LLVMIsConstant(value))
        return !LLVMIsUndef(value) || LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind;
    if (LLVMIsAArgument(value))
        return s->body.role == KERNEL;
    if (LLVMIsALoadInst(value))
        return find_metadata(s, value, "noundef") != nullptr;
    if (!keeps_defined(s, value))
        return false;
    add_once(&s->scratch, sources, value);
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
        s->body.frozen = NEW(&s->scratch, ValueSet, 1);

    ValueSet *sources = s->body.frozen;
    uint32_t next = sources->list.count;
    for (add_once(&s->scratch, sources, inst); next < sources->list.count; next++)
        for (int i = 0; i < LLVMGetNumOperands(sources->list.at[next]); i++)
            if (!add_if_defined(s, sources, LLVMGetOperand(sources->list.at[next], (unsigned)i)))
                need_mode(s, NO_POISON);
    return value_of(s, value);
}

/* ---- In NO_POISON mode */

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

static void add_sources_of(Isel *s, ValueSet *sources, LLVMValueRef inst)
{
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(inst); i++) {
        LLVMValueRef source = LLVMIsAInstruction(LLVMGetOperand(inst, i));
        if (source && passes_on_operand(inst, i))
            add_once(&s->scratch, sources, source);
    }
}

/* What goes into memory or to another function may come back to a freeze. */
static bool leads_to_freeze(LLVMValueRef inst)
{
    return LLVMIsAFreezeInst(inst) || LLVMIsAStoreInst(inst) || LLVMIsAAtomicRMWInst(inst) ||
           LLVMIsAAtomicCmpXchgInst(inst) || LLVMIsACallInst(inst) || LLVMIsAReturnInst(inst);
}

static ValueSet *all_sources(Isel *s, LLVMValueRef function)
{
    ValueSet *sources = NEW(&s->scratch, ValueSet, 1);

    FOR_EACH_IN_FUNCTION (inst, function)
        if (leads_to_freeze(inst))
            add_sources_of(s, sources, inst);
    for (uint32_t i = 0; i < sources->list.count; i++)
        add_sources_of(s, sources, sources->list.at[i]);
    return sources;
}

/* ---- Taking promises back */

static Map ids_of(Isel *s, const ValueSet *sources)
{
    Map ids = {};

    FOR_EACH (source, &sources->list) {
        const Value *value = find_value(&s->values, *source);
        if (value && value->type->form == LEGAL)
            map_put(&s->scratch, &ids, value->id, 1);
        for (uint32_t i = 0; value && value->type->kind == POINTER && i < value->type->part_count;
             i++)
            map_put(&s->scratch, &ids, value->parts[i].id, 1);
    }
    return ids;
}

void drop_frozen_flags(Isel *s, LLVMValueRef function)
{
    Map ids = ids_of(s, s->mode & NO_POISON ? all_sources(s, function) : s->body.frozen);
    Words *code = &s->b->code;
    uint32_t kept = 0;

    for (uint32_t at = 0, length; at < code->count; at += length) {
        Word *inst = code->at + at;
        SpvOp op = opcode_of(inst);
        length = length_of(inst);
        if (op == SpvOpDecorate && map_get(&ids, inst[1]) &&
            (inst[2] == SpvDecorationNoSignedWrap || inst[2] == SpvDecorationNoUnsignedWrap))
            continue;
        if (op == SpvOpInBoundsPtrAccessChain && map_get(&ids, inst[2]))
            *inst ^= op ^ SpvOpPtrAccessChain;
        if (op == SpvOpUntypedInBoundsPtrAccessChainKHR && map_get(&ids, inst[2]))
            *inst ^= op ^ SpvOpUntypedPtrAccessChainKHR;
        memmove(code->at + kept, inst, length * sizeof(Word));
        kept += length;
    }
    code->count = kept;
}

/* From LLVM's values and instructions to the legaliser's. */
#pragma once

#include "isel/legalise/value.h"

/* Selects an instruction, or a constant expression of the same opcode. */
typedef Value Selector(Isel *s, LLVMValueRef inst);

#define HANDLED(llvm, selector) Selector select_##selector;
#include "isel/instructions.def"

Value select_operation(Isel *s, LLVMValueRef inst, LLVMOpcode opcode);
/* Carries an instruction's fast-math flags over to its result, where SPIR-V can hold them. */
void carry_float_flags(Isel *s, LLVMValueRef inst, LLVMOpcode opcode, Value result);

Value constant_of(Isel *s, LLVMValueRef constant);
/* The constant as a variable's initialiser, of its type's `memory` type. */
Id constant_in_memory(Isel *s, LLVMValueRef constant, LLVMValueRef variable);

static inline Value value_of(Isel *s, LLVMValueRef value)
{
    const Value *known = find_value(&s->values, value);
    return known ? *known : constant_of(s, value);
}

static inline Value operand(Isel *s, LLVMValueRef inst, unsigned index)
{
    return value_of(s, LLVMGetOperand(inst, index));
}

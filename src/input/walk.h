/* Going through LLVM's instructions, and the questions most often asked on the way. */
#pragma once

#include "support/map.h"

#include <llvm-c/Core.h>
#include <stddef.h>

/* The values that a search has met, in order. Starts zeroed. */
typedef struct ValueSet {
    Vec(LLVMValueRef) list;
    Map seen;
} ValueSet;

static inline void add_once(Arena *arena, ValueSet *set, LLVMValueRef value)
{
    if (map_get(&set->seen, pointer_key(value)))
        return;
    map_put(arena, &set->seen, pointer_key(value), 1);
    PUSH(arena, &set->list, value);
}

/* Of an instruction or a constant expression; otherwise 0. */
static inline LLVMOpcode operation_of(LLVMValueRef value)
{
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

/* Null unless the value is a direct call. */
static inline LLVMValueRef called_function(LLVMValueRef value)
{
    return LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : nullptr;
}

static inline bool is_kernel(LLVMValueRef function)
{
    return LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv;
}

static inline bool is_llvm_pointer(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration takes no parentheses. */
#define FOR_EACH_IN_FUNCTION(inst, function)                                                       \
    for (LLVMBasicBlockRef inst##_block = LLVMGetFirstBasicBlock(function); inst##_block;          \
         inst##_block = LLVMGetNextBasicBlock(inst##_block))                                       \
        for (LLVMValueRef inst = LLVMGetFirstInstruction(inst##_block); inst;                      \
             inst = LLVMGetNextInstruction(inst))
#define FOR_EACH_IN_MODULE(inst, module)                                                           \
    for (LLVMValueRef inst##_function = LLVMGetFirstFunction(module); inst##_function;             \
         inst##_function = LLVMGetNextFunction(inst##_function))                                   \
        FOR_EACH_IN_FUNCTION (inst, inst##_function)
/* NOLINTEND(bugprone-macro-parentheses) */

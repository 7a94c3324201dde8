/* A function's blocks, and the branches and phis between them. */
#pragma once

#include "isel/context.h"

/* Selects every reachable block, each after those that dominate it. The first one is open. */
void select_blocks(Isel *s, LLVMValueRef function);

/* Where an instruction's block comes in that order. */
uint32_t block_position(const Isel *s, LLVMValueRef inst);
/* False if the block being selected runs at most once in a call. */
bool may_repeat(const Isel *s);
/* Invocations that leave a loop in different iterations do not meet at a call that has its token.
 */
void keep_in_loop_of_token(Isel *s, LLVMValueRef call);

#include "isel/functions/traps.h"

#include "isel/builtins/builtins.h"
#include "isel/legalise/flow.h"
#include "isel/legalise/shorthand.h"

void find_trapping_functions(Isel *s)
{
    static const char *const traps[] = {"llvm.trap", "llvm.ubsantrap"};
    Vec(LLVMValueRef) found = {};

    for (size_t i = 0; i < LENGTH(traps); i++)
        if (LLVMGetNamedFunction(s->module, traps[i]))
            PUSH(&s->scratch, &found, LLVMGetNamedFunction(s->module, traps[i]));
    for (uint32_t i = 0; i < found.count; i++) {
        for (LLVMUseRef use = LLVMGetFirstUse(found.at[i]); use; use = LLVMGetNextUse(use)) {
            LLVMValueRef call = LLVMGetUser(use);
            if (!LLVMIsACallInst(call) || LLVMGetCalledValue(call) != found.at[i])
                continue;
            LLVMValueRef caller = LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
            if (may_trap(s, caller))
                continue;
            map_put(s->arena, &s->trapping, pointer_key(caller), 1);
            PUSH(&s->scratch, &found, caller);
        }
    }
}

/* An inner function is given its flag; any other makes one, and clears it before each call. */
Id trap_flag(Isel *s)
{
    if (!s->body.trap_flag)
        s->body.trap_flag = emit_variable(s->b, s->i32->id);
    if (s->body.role != INNER)
        EMIT_VOID(s->b, SpvOpStore, s->body.trap_flag, u32_id(s->pool, 0),
                  SpvMemoryAccessAlignedMask, 4);
    return s->body.trap_flag;
}

/* Ends the open block, and opens `next`. */
static void leave(Isel *s, Id next)
{
    Builder *b = s->b;
    Word access = SpvMemoryAccessAlignedMask | SpvMemoryAccessVolatileMask;

    /* A caller in another module, or behind a pointer, cannot be told; all that is left is never
     * to return. The volatile store keeps the loop. */
    if (s->body.role == ORDINARY) {
        Id flag = trap_flag(s);
        Id forever = new_label(b);
        jump(b, forever, forever);
        EMIT_VOID(b, SpvOpStore, flag, u32_id(s->pool, 1), access, 4);
        jump(b, forever, next);
        return;
    }
    if (s->body.role == INNER)
        EMIT_VOID(b, SpvOpStore, s->body.trap_flag, u32_id(s->pool, 1), SpvMemoryAccessAlignedMask,
                  4);
    emit_return(s, s->body.result->kind == VOID ? nothing(s) : zero(s, s->body.result));
    begin_block(b, next);
}

void leave_if_trapped(Isel *s)
{
    Builder *b = s->b;
    Id trapped = new_label(b);
    Id next = new_label(b);
    Id flag = EMIT(b, SpvOpLoad, s->i32->id, s->body.trap_flag, SpvMemoryAccessAlignedMask, 4);

    branch(b, is_nonzero(s, legal(s->i32, flag)).id, trapped, next, trapped);
    leave(s, next);
}

Value select_trap(Isel *s, const Op *)
{
    if (s->body.role != KERNEL)
        need_mode(s, WHOLE_MODULE);
    leave(s, new_label(s->b));
    return nothing(s);
}

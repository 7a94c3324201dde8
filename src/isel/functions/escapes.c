#include "isel/functions/escapes.h"

#include "isel/functions/calls.h"
#include "isel/globals/symbols.h"

/* A value that may be the address or lead to it goes FORWARD to its users. A pointer that one is
 * stored through also goes BACKWARD, to the object that it came from. */
typedef enum Direction { FORWARD, BACKWARD, RETURNED, DIRECTIONS } Direction;

typedef struct Step {
    LLVMValueRef value;
    Direction direction;
} Step;

typedef struct Escapes {
    Map seen[DIRECTIONS];
    Map indirect_types; /* of indirect calls that have been given such a value */
    Vec(Step) pending;
} Escapes;

static void visit(Isel *s, LLVMValueRef value, Direction direction)
{
    Map *seen = &s->escapes->seen[direction];

    if (map_get(seen, pointer_key(value)) ||
        (LLVMIsConstant(value) && !LLVMIsAGlobalValue(value) && !LLVMGetNumOperands(value)))
        return;
    map_put(s->arena, seen, pointer_key(value), 1);
    PUSH(s->arena, &s->escapes->pending, {value, direction});
}

/* An integer that is loaded counts only if it is a pointer in disguise. */
static bool may_hold_address(LLVMValueRef inst)
{
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(inst));
    LLVMUseRef use = LLVMGetFirstUse(inst);

    if (kind != LLVMIntegerTypeKind)
        return kind >= LLVMStructTypeKind && kind <= LLVMVectorTypeKind;
    if (LLVMIsALoadInst(inst))
        return use && (LLVMIsAStoreInst(LLVMGetUser(use)) || LLVMIsAIntToPtrInst(LLVMGetUser(use)));
    return LLVMGetIntTypeWidth(LLVMTypeOf(inst)) >= 32 && !LLVMIsACallInst(inst);
}

static void pass_indirectly(Isel *s, LLVMTypeRef type)
{
    if (map_get(&s->escapes->indirect_types, pointer_key(type)))
        return;
    map_put(s->arena, &s->escapes->indirect_types, pointer_key(type), 1);
    FOR_EACH (global, &s->globals)
        for (unsigned i = 0; may_be_called_as(*global, type) && i < LLVMCountParams(*global); i++)
            if (LLVMGetTypeKind(LLVMTypeOf(LLVMGetParam(*global, i))) == LLVMPointerTypeKind)
                visit(s, LLVMGetParam(*global, i), FORWARD);
}

/* Returns the callee if it is an import. */
static LLVMValueRef pass_to_call(Isel *s, LLVMValueRef call, LLVMValueRef value)
{
    LLVMValueRef callee = LLVMIsAFunction(strip_casts(LLVMGetCalledValue(call)));

    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        if (LLVMGetOperand(call, i) != value)
            continue;
        if (!callee)
            pass_indirectly(s, LLVMGetCalledFunctionType(call));
        else if (!LLVMIsDeclaration(callee) && i < LLVMCountParams(callee))
            visit(s, LLVMGetParam(callee, i), FORWARD);
        else if (LLVMIsAMemIntrinsic(call))
            visit(s, LLVMGetOperand(call, 0), i ? BACKWARD : FORWARD);
        else if (LLVMIsDeclaration(callee) && !LLVMGetIntrinsicID(callee) && !row_of(s, callee))
            return callee;
        else if (may_hold_address(call))
            visit(s, call, FORWARD);
    }
    return NULL;
}

static LLVMValueRef step_forward(Isel *s, LLVMValueRef value)
{
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMValueRef import = LLVMIsACallInst(user) ? pass_to_call(s, user, value) : NULL;

        if (import)
            return import;
        if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == value)
            visit(s, LLVMGetOperand(user, 1), BACKWARD);
        if (LLVMIsAAtomicRMWInst(user) || LLVMIsAAtomicCmpXchgInst(user))
            visit(s, LLVMGetOperand(user, 0), BACKWARD);
        if (LLVMIsAReturnInst(user))
            visit(s, LLVMGetBasicBlockParent(LLVMGetInstructionParent(user)), RETURNED);
        if (!LLVMIsACallInst(user) && !LLVMIsAFunction(user) && may_hold_address(user))
            visit(s, user, FORWARD);
    }
    return NULL;
}

/* Goes on to each direct call's result, or to what it passes for `parameter`. */
static void visit_calls(Isel *s, LLVMValueRef function, LLVMValueRef parameter)
{
    unsigned index = 0;

    while (parameter && LLVMGetParam(function, index) != parameter)
        index++;
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
        if (call && LLVMGetCalledValue(call) == function && index <= LLVMGetNumArgOperands(call))
            visit(s, parameter ? LLVMGetOperand(call, index) : call,
                  parameter ? BACKWARD : FORWARD);
    }
}

static LLVMValueRef step_backward(Isel *s, LLVMValueRef pointer)
{
    visit(s, pointer, FORWARD);
    if (LLVMIsAGlobalValue(pointer))
        return LLVMIsDeclaration(pointer) ? pointer : NULL;
    if (LLVMIsAArgument(pointer)) {
        visit_calls(s, LLVMGetParamParent(pointer), pointer);
        return NULL;
    }
    for (int i = 0; !LLVMIsACallInst(pointer) && i < LLVMGetNumOperands(pointer); i++)
        if (LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(pointer, (unsigned)i))) ==
            LLVMPointerTypeKind)
            visit(s, LLVMGetOperand(pointer, (unsigned)i), BACKWARD);
    return NULL;
}

LLVMValueRef import_reached_by(Isel *s, LLVMValueRef function)
{
    LLVMValueRef import = NULL;

    if (!s->escapes)
        s->escapes = NEW(s->arena, Escapes, 1);
    visit(s, function, FORWARD);
    while (!import && s->escapes->pending.count) {
        Step step = s->escapes->pending.at[--s->escapes->pending.count];
        if (step.direction == RETURNED)
            visit_calls(s, step.value, NULL);
        else
            import = (step.direction == FORWARD ? step_forward : step_backward)(s, step.value);
    }
    return import;
}

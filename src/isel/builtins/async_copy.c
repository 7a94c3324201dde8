/* Copies that a work-group makes together, and prefetch. */
#include "isel/builtins/instruction.h"
#include "isel/legalise/atomic.h"
#include "isel/legalise/flow.h"
#include "isel/legalise/shorthand.h"

/* What the first pointer points to, which only the mangled name still says, or null. */
static const Type *element_of(Isel *s, const Op *op)
{
    return op->callee->mangled.count ? mangled_number(s, op->callee->mangled.parameters) : nullptr;
}

static Id element_type_id(Isel *s, const Op *op)
{
    const Type *element = element_of(s, op);

    if (!element || element->size != element->alignment)
        element = element ? vector_of(s, int_type(s, element->bits), element->lanes) : nullptr;
    if (!element || element->form != LEGAL)
        REFUSE(s, "the target has no '%s' for this type of element", op->row->name);
    return element->memory;
}

static Id as_size(Isel *s, Value value)
{
    return resize(s, value, s->size_type, ZEXT).id;
}

static Id event_type_id(Isel *s)
{
    return INTERN(s->pool, SpvOpTypeEvent, SELF);
}

Value select_async_copy(Isel *s, const Op *op)
{
    if (!has_instruction(s, op))
        return op->row->expand(s, op);

    const Value *x = op->args;
    Id element = element_type_id(s, op);
    Id to = pointer_in(s, x[0], x[0].type->storage, element);
    Id from = pointer_in(s, x[1], x[1].type->storage, element);
    Id count = as_size(s, x[2]);
    Id stride = as_size(s, op->count == 5 ? x[3] : integer(s, s->size_type, 1));

    if (type_of_id(s->b, x[op->count - 1].id) != event_type_id(s))
        REFUSE(s, "the last argument of '%s' is not an event", op->row->name);
    return legal(op->type,
                 EMIT(s->b, SpvOpGroupAsyncCopy, event_type_id(s), scope_id(s, SpvScopeWorkgroup),
                      to, from, count, stride, x[op->count - 1].id));
}

/* The work-items share the elements out and copy them at once. A stride is on the global side. */
Value expand_async_copy(Isel *s, const Op *op)
{
    const Value *x = op->args;
    const Type *element = element_of(s, op);

    if (!element)
        return expand_none(s, op);
    /* As bits; three lanes take the room of four, and OpenCL copies all of it. */
    element = int_like(s, element->bits,
                       element->lanes == 3 ? vector_of(s, element->scalar, 4) : element);

    Access access = {(uint32_t)element->size};
    Value count = resize(s, x[2], s->i32, ZEXT);
    Value stride = op->count == 5 ? resize(s, x[3], s->i32, ZEXT) : INT(count, 1);
    Value step = count_work_items(s);

    Loop loop = begin_loop(s, VALUES(load_built_in(s, SpvBuiltInLocalInvocationIndex, s->i32)));
    Value index = loop.state[0];
    continue_while(s, &loop, ICMP(ULT, index, count));
    Value strided = MUL(index, stride);
    bool gathers = x[0].type->space == SPACE_LOCAL;
    Value to = add_index(s, x[0], gathers ? index : strided, element->size, true);
    Value from = add_index(s, x[1], gathers ? strided : index, element->size, true);
    store(s, to, load(s, element, from, access), access);
    end_loop(s, &loop, VALUES(ADD(index, step)));
    return x[op->count - 1];
}

Value expand_wait_events(Isel *s, const Op *)
{
    emit_barrier(s, ALL_MEMORIES);
    return nothing(s);
}

Value select_wait_events(Isel *s, const Op *op)
{
    if (!has_instruction(s, op))
        return op->row->expand(s, op);

    Id count = resize(s, op->args[0], s->i32, ZEXT).id;
    EMIT_VOID(s->b, SpvOpGroupWaitEvents, scope_id(s, SpvScopeWorkgroup), count,
              pointer_in(s, op->args[1], op->args[1].type->storage, event_type_id(s)));
    return nothing(s);
}

Value select_prefetch(Isel *s, const Op *op)
{
    const Type *element = element_of(s, op);

    if (has_instruction(s, op) && element && element->native &&
        op->args[0].type->space == SPACE_GLOBAL) {
        Id pointer = pointer_in(s, op->args[0], op->args[0].type->storage, element->memory);
        emit_instruction(s, op, WORDS(pointer, as_size(s, op->args[1])));
    }
    return nothing(s);
}

/* Intrinsics on pointers and memory. */
#include "isel/annotations.h"
#include "isel/builtins/builtins.h"
#include "isel/legalise/access.h"
#include "isel/legalise/flow.h"
#include "isel/legalise/shorthand.h"

static Value mask_lane(Isel *s, const Op *op)
{
    Value address = convert(s, LLVMPtrToInt, op->args[0], op->args[1].type);
    return add_index(s, op->args[0], SUB(AND(address, op->args[1]), address), 1, false);
}

/* As an offset, so that the pointer still belongs to its object. */
Value select_pointer_mask(Isel *s, const Op *op)
{
    return by_lanes(s, mask_lane, op);
}

Value select_load_relative(Isel *s, const Op *op)
{
    Value offset = load(s, s->i32, add_index(s, op->args[0], op->args[1], 1, false), (Access){4});
    return add_index(s, op->args[0], offset, 1, false);
}

static Access access_through(Isel *s, const Op *op, unsigned argument)
{
    return (Access){MAX(stated_alignment(s, op->call, argument + 1), 1)};
}

static bool is_set(const Isel *s, Value flag)
{
    uint64_t bits;
    return is_bool(flag.type) && is_constant(s, flag, &bits) && bits;
}

Value select_transfer(Isel *s, const Op *op)
{
    typedef void Transfer(Isel *, Value, Value, Value, Access);
    static Transfer *const transfers[] = {
        [TRANSFER_COPY] = copy_memory,
        [TRANSFER_MOVE] = move_memory,
        [TRANSFER_FILL] = fill_memory,
    };
    Access access = access_through(s, op, 0);

    if (op->code != TRANSFER_FILL)
        access = access_at(access, access_through(s, op, 1).alignment);
    access.is_volatile = is_set(s, op->args[3]);
    transfers[op->code](s, op->args[0], op->args[1], op->args[2], access);
    return nothing(s);
}

Value select_fill_pattern(Isel *s, const Op *op)
{
    Value pattern = op->args[1];
    Value count = resize(s, op->args[2], s->size_type, ZEXT);
    Access access = access_at(access_through(s, op, 0), pattern.type->size);
    Loop loop = begin_loop(s, VALUES(INT(count, 0)));

    access.is_volatile = is_set(s, op->args[3]);
    continue_while(s, &loop, ICMP(ULT, loop.state[0], count));
    store(s, add_index(s, op->args[0], loop.state[0], pattern.type->size, true), pattern, access);
    end_loop(s, &loop, VALUES(ADD(loop.state[0], INT(count, 1))));
    return nothing(s);
}

/* Loads into the active lanes of `data`, or stores them. The mask follows the pointer. */
static Value access_masked(Isel *s, const Op *op, unsigned pointer_index, Value data)
{
    const Type *element = data.type->scalar;
    uint64_t stride = element->bits / 8;
    Value pointer = op->args[pointer_index];
    Access access = access_through(s, op, pointer_index);
    Value *lanes = SCRATCH(s, Value, data.type->lanes);

    if (element->bits % 8)
        REFUSE(s, "lanes of %s have no addresses to access under a mask", type_name(s, element));
    if (op->code != LANES_SCATTERED)
        access = access_at(access, stride);
    for (uint32_t i = 0; i < data.type->lanes; i++) {
        Value active = lane(s, op->args[pointer_index + 1], i);
        Value place = lane(s, pointer, i);
        lanes[i] = lane(s, data, i);

        If branching = begin_if(s, active);
        if (op->type->kind == VOID) {
            store(s, place, lanes[i], access);
            end_if(s, branching, nothing(s), nothing(s));
        } else {
            lanes[i] = end_if(s, branching, load(s, element, place, access), lanes[i]);
        }
        if (op->code == LANES_ADJACENT)
            pointer = add_offset(s, pointer, (int64_t)stride, false);
        if (op->code == LANES_COMPRESSED)
            pointer = add_index(s, pointer, resize(s, active, s->i32, ZEXT), stride, false);
    }
    return op->type->kind == VOID ? nothing(s) : from_lanes(s, op->type, lanes);
}

Value select_masked_load(Isel *s, const Op *op)
{
    return access_masked(s, op, 0, op->args[2]);
}

Value select_masked_store(Isel *s, const Op *op)
{
    return access_masked(s, op, 1, op->args[0]);
}

/* The pointer is followed by the stride of columns, a volatile flag and the number of rows. */
static Value matrix_element(Isel *s, const Op *op, unsigned pointer_index, const Type *element,
                            uint32_t index, Access *access)
{
    const Value *x = op->args + pointer_index;
    uint64_t rows = 1;

    is_constant(s, x[3], &rows);
    *access = access_at(access_through(s, op, pointer_index), element->size);
    access->is_volatile = is_set(s, x[2]);
    return add_index(s, x[0], ADD(MUL(x[1], INT(x[1], index / rows)), INT(x[1], index % rows)),
                     element->size, false);
}

Value select_matrix_load(Isel *s, const Op *op)
{
    Value *lanes = SCRATCH(s, Value, op->type->lanes);
    Access access;

    for (uint32_t i = 0; i < op->type->lanes; i++) {
        Value place = matrix_element(s, op, 0, op->type->scalar, i, &access);
        lanes[i] = load(s, op->type->scalar, place, access);
    }
    return from_lanes(s, op->type, lanes);
}

Value select_matrix_store(Isel *s, const Op *op)
{
    Access access;

    for (uint32_t i = 0; i < op->args[0].type->lanes; i++) {
        Value place = matrix_element(s, op, 1, op->args[0].type->scalar, i, &access);
        store(s, place, lane(s, op->args[0], i), access);
    }
    return nothing(s);
}

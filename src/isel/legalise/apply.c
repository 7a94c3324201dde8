/* Ways to apply an operation to types that it does not take itself. */
#include "isel/legalise/flow.h"

static const Type *type_at(const Op *op, uint32_t index)
{
    return index < op->count ? op->args[index].type : op->type;
}

bool involves(const Op *op, Form form)
{
    for (uint32_t i = 0; i <= op->count; i++)
        if (type_at(op, i)->form == form)
            return true;
    return false;
}

bool involves_soft_floats(const Op *op)
{
    for (uint32_t i = 0; i <= op->count; i++)
        if (type_at(op, i)->scalar->form == SOFT)
            return true;
    return false;
}

bool is_all_legal(const Op *op)
{
    for (uint32_t i = 0; i <= op->count; i++)
        if (type_at(op, i)->form != LEGAL || is_bool(type_at(op, i)))
            return false;
    return true;
}

static Value apply_to_part(Isel *s, Handler *handler, const Op *op, const Type *type,
                           uint32_t index)
{
    Value *args = SCRATCH(s, Value, op->count);
    Op part = *op;

    for (uint32_t i = 0; i < op->count; i++) {
        Value whole = op->args[i];
        args[i] =
            type->is_vector && whole.type->is_vector ? whole.parts[index] : lane(s, whole, index);
    }
    part.type = type;
    part.args = args;
    return handler(s, &part);
}

Value by_lanes(Isel *s, Handler *handler, const Op *op)
{
    Value *lanes = SCRATCH(s, Value, op->type->lanes);

    for (uint32_t i = 0; i < op->type->lanes; i++)
        lanes[i] = apply_to_part(s, handler, op, op->type->scalar, i);
    return from_lanes(s, op->type, lanes);
}

Value by_pieces(Isel *s, Handler *handler, const Op *op)
{
    for (uint32_t i = 0; i <= op->count; i++) {
        const Type *type = type_at(op, i);
        if (type->is_vector && (type->form != PIECES || !type->part->is_vector))
            return by_lanes(s, handler, op);
    }

    Value *parts = SCRATCH(s, Value, op->type->part_count);
    for (uint32_t i = 0; i < op->type->part_count; i++)
        parts[i] = apply_to_part(s, handler, op, op->type->part, i);
    return from_parts(op->type, parts);
}

static const Type *working_type(Isel *s, const Type *type)
{
    return type->scalar->form == SOFT ? shaped_like(s, float_type(s, 32), type) : type;
}

Value through_float(Isel *s, Handler *handler, const Op *op)
{
    Value *args = SCRATCH(s, Value, op->count);
    Op working = *op;

    for (uint32_t i = 0; i < op->count; i++)
        args[i] = resize_float(s, op->args[i], working_type(s, op->args[i].type));
    working.type = working_type(s, op->type);
    working.args = args;
    return resize_float(s, handler(s, &working), op->type);
}

Value outlined(Isel *s, const char *name, Handler *handler, const Op *op)
{
    if (s->b->in_initialiser)
        return handler(s, op);

    Id *ids = SCRATCH(s, Id, op->count);
    Word *key = SCRATCH(s, Word, op->count + 2);
    Helper helper;

    /* Types that differ may share an id. */
    for (uint32_t i = 0; i <= op->count; i++)
        key[i] = type_at(op, i)->bits << 16 | type_at(op, i)->fraction_bits;
    key[op->count + 1] = op->code;
    for (uint32_t i = 0; i < op->count; i++)
        ids[i] = op->args[i].type->id;

    Id type = function_type_id(s->pool, op->type->id, ids, op->count);
    if (begin_helper(s->b, &helper, type, name, key, op->count + 2)) {
        LLVMFastMathFlags fast_math = s->fast_math;
        Value *parameters = SCRATCH(s, Value, op->count);

        s->fast_math = LLVMFastMathNone;
        for (uint32_t i = 0; i < op->count; i++)
            parameters[i] = unpack(s, op->args[i].type, parameter_id(i));

        emit_return(s, handler(s, &(Op){op->type, parameters, op->count, op->code, op->row}));
        end_helper(s->b, &helper);
        s->fast_math = fast_math;
    }
    for (uint32_t i = 0; i < op->count; i++)
        ids[i] = pack(s, op->args[i]);
    return unpack(s, op->type, emit_call(s->b, helper.id, ids, op->count));
}

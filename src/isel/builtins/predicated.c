/* llvm.vp.*, whose last arguments are a mask and a length. The lanes that those leave out are
 * poison in most results, so most operations ignore them. */
#include "isel/builtins/builtins.h"
#include "isel/legalise/shorthand.h"

static Value active_under(Isel *s, const Op *op, Value mask)
{
    Value length = op->args[op->count - 1];
    return AND(mask, select_active_lanes(s, &(Op){mask.type, VALUES(INT(length, 0), length)}));
}

static Value active_lanes(Isel *s, const Op *op)
{
    return active_under(s, op, op->args[op->count - 2]);
}

Value select_predicated_division(Isel *s, const Op *op)
{
    Value divisor = op->args[1];
    return binary(s, op->code, op->args[0], CHOOSE(active_lanes(s, op), divisor, INT(divisor, 1)));
}

Value select_predicated_cast(Isel *s, const Op *op)
{
    return convert(s, op->code, op->args[0], op->type);
}

Value select_predicated_negation(Isel *s, const Op *op)
{
    return negate(s, op->args[0]);
}

Value select_predicated_choice(Isel *s, const Op *op)
{
    return CHOOSE(active_under(s, op, op->args[0]), op->args[1], op->args[2]);
}

Value select_predicated_load(Isel *s, const Op *op)
{
    Value args[] = {op->args[0], active_lanes(s, op), zero(s, op->type)};
    return select_masked_load(s, &(Op){op->type, args, LENGTH(args), op->code, .call = op->call});
}

Value select_predicated_store(Isel *s, const Op *op)
{
    Value args[] = {op->args[0], op->args[1], active_lanes(s, op)};
    return select_masked_store(s, &(Op){op->type, args, LENGTH(args), op->code, .call = op->call});
}

/* In order, from the start value. */
static Value reduce_active(Isel *s, const Op *op, bool by_builtin)
{
    Value active = active_lanes(s, op);
    Value result = op->args[0];

    for (uint32_t i = 0; i < active.type->lanes; i++) {
        Value next = lane(s, op->args[1], i);
        next = by_builtin ? call_alike(s, op->code, VALUES(result, next))
                          : binary(s, op->code, result, next);
        result = CHOOSE(lane(s, active, i), next, result);
    }
    return result;
}

Value select_predicated_fold(Isel *s, const Op *op)
{
    s->body.forbids_contraction |= op->type->kind == FLOAT;
    return reduce_active(s, op, false);
}

Value select_predicated_extreme(Isel *s, const Op *op)
{
    return reduce_active(s, op, true);
}

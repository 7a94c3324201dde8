/* HLSL's functions that OpenCL C has no builtin for. */
#include "isel/builtins/builtins.h"
#include "isel/legalise/flow.h"
#include "isel/legalise/shorthand.h"

static bool is_one_instruction(const Isel *s, const Op *op)
{
    return s->vulkan && is_all_legal(op) && has_instruction(s, op);
}

/* A vector of one lane is a scalar, and floats of a width that the instruction does not take are
 * converted. All operands get the result's width, which only refract's last one may lack. */
Value select_shading(Isel *s, const Op *op)
{
    bool keeps_width = op->type->scalar->form == LEGAL && has_instruction(s, op);
    const Type *scalar = keeps_width ? op->type->scalar : float_type(s, 32);
    Value args[3];
    Id ids[3];

    for (uint32_t i = 0; i < op->count; i++) {
        args[i] = op->args[i].type->lanes == 1 ? lane(s, op->args[i], 0) : op->args[i];
        args[i] = resize_float(s, args[i], shaped_like(s, scalar, args[i].type));
        ids[i] = args[i].id;
    }

    Op single = {args[0].type, args, op->count, op->code, op->row};
    if (!is_one_instruction(s, &single) || (op->code == GLSLstd450Cross && op->type->lanes != 3) ||
        (op->code == GLSLstd450Refract && args[2].type->is_vector))
        return expand_none(s, op);

    Value result = emit_instruction(s, &single, ids, op->count);
    return splat(s, resize_float(s, result, shaped_like(s, op->type->scalar, result.type)),
                 op->type);
}

Value select_unpack_halves(Isel *s, const Op *op)
{
    if (!s->vulkan || op->type != vector_of(s, float_type(s, 32), 2))
        return expand_none(s, op);
    return emit_instruction(s, op, WORDS(op->args[0].id));
}

/* GLSL's Pow takes no negative base, and no 0 to the power of 0. With HLSL's flags, that is all
 * there is to make up for. */
Value select_power(Isel *s, const Op *op)
{
    const LLVMFastMathFlags loose = LLVMFastMathApproxFunc | LLVMFastMathNoNaNs |
                                    LLVMFastMathNoInfs | LLVMFastMathNoSignedZeros;
    Value x = op->args[0];
    Value y = op->args[1];

    if (!s->vulkan || (s->fast_math & loose) != loose || x.type->bits > 32)
        return CALL(pow, x, y);

    Value size = CALL(powr, CALL(fabs, x), y);
    Value half = FMUL(y, REAL(y, 0.5));
    Value is_odd = FCMP(ONE, CALL(trunc, half), half);
    Value power = negate_if(s, AND(FCMP(OLT, x, REAL(x, 0)), is_odd), size);
    return CHOOSE(FCMP(OEQ, y, REAL(y, 0)), REAL(x, 1), power);
}

Value select_unit_clamp(Isel *s, const Op *op)
{
    Value x = op->args[0];
    return CALL(f_clamp, x, REAL(x, 0), REAL(x, 1));
}

Value select_integer_sign(Isel *s, const Op *op)
{
    Value x = op->args[0];
    Value none = zero(s, x.type);
    bool is_float = x.type->kind == FLOAT;

    if (!is_float && x.type->kind != INTEGER)
        return expand_none(s, op);

    Value above = resize(s, is_float ? FCMP(OGT, x, none) : ICMP(SGT, x, none), op->type, ZEXT);
    return CHOOSE(is_float ? FCMP(OLT, x, none) : ICMP(SLT, x, none), INT(above, -1), above);
}

Value select_class_test(Isel *s, const Op *op)
{
    return is_in_classes(s, op->args[0], op->code);
}

Value select_truth_of_lanes(Isel *s, const Op *op)
{
    Value x = op->args[0];

    if (x.type->kind == FLOAT)
        x = FCMP(UNE, x, zero(s, x.type));
    else if (x.type->kind != INTEGER)
        return expand_none(s, op);
    return combine_lanes(s, op->code, is_bool(x.type) ? x : is_nonzero(s, x));
}

Value select_integer_dot(Isel *s, const Op *op)
{
    return combine_lanes(s, LLVMAdd, MUL(op->args[0], op->args[1]));
}

/* The sum comes first, and then the two words of four bytes. */
Value select_packed_dot(Isel *s, const Op *op)
{
    return ADD(op->args[0], call_alike(s, op->code, op->args + 1, 2));
}

/* That differs from the sign bit, if it is signed. Without any, the result is -1. */
Value select_highest_bit(Isel *s, const Op *op)
{
    Value x = op->args[0];

    if (is_one_instruction(s, op))
        return emit_instruction(s, op, WORDS(x.id));
    if (op->row->class == SIGNED)
        x = XOR(x, ASHR(x, INT(x, x.type->bits - 1)));

    Value zeros = resize(s, CALL(clz, x), op->type, ZEXT);
    return SUB(INT(zeros, x.type->bits - 1), zeros);
}

Value select_lowest_bit(Isel *s, const Op *op)
{
    Value x = op->args[0];

    if (is_one_instruction(s, op))
        return emit_instruction(s, op, WORDS(x.id));

    Value zeros = resize(s, CALL(ctz, x), op->type, ZEXT);
    return CHOOSE(is_nonzero(s, x), zeros, INT(zeros, -1));
}

/* A demoted invocation still serves its neighbours' derivatives, as HLSL wants. OpKill ends its
 * block, so it stands in a function. */
Value select_discard(Isel *s, const Op *op)
{
    Helper helper;

    if (!s->vulkan)
        return expand_none(s, op);
    if (target_has_instruction(s->target, SpvOpDemoteToHelperInvocation)) {
        emit_void(s->b, SpvOpDemoteToHelperInvocation, nullptr, 0);
        return nothing(s);
    }
    if (begin_helper(s->b, &helper, function_type_id(s->pool, s->void_type->id, nullptr, 0),
                     "discard", nullptr, 0)) {
        emit_void(s->b, SpvOpKill, nullptr, 0);
        end_helper(s->b, &helper);
    }
    emit_call(s->b, helper.id, nullptr, 0);
    return nothing(s);
}

Value select_wave_count(Isel *s, const Op *op)
{
    Value ballot = call_builtin(s, BUILTIN_ballot, vector_of(s, s->i32, 4), op->args, 1);
    return call_builtin(s, BUILTIN_ballot_count, op->type, &ballot, 1);
}

/* The row has the instruction for integers. */
Value select_wave_reduction(Isel *s, const Op *op)
{
    Op reduction = *op;

    if (involves_soft_floats(op))
        return through_float(s, select_wave_reduction, op);
    if (op->type->kind == FLOAT)
        reduction.code = op->code == SpvOpGroupNonUniformIAdd   ? SpvOpGroupNonUniformFAdd
                         : op->code <= SpvOpGroupNonUniformUMin ? SpvOpGroupNonUniformFMin
                                                                : SpvOpGroupNonUniformFMax;
    return select_collective(s, &reduction);
}

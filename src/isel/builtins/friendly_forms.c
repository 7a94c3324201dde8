/* The instructions of SPIR-V-friendly IR that the legaliser or a row already does for any type. */
#include "isel/builtins/conversions.h"
#include "isel/builtins/friendly.h"
#include "isel/builtins/instruction.h"
#include "isel/legalise/access.h"
#include "isel/legalise/shorthand.h"

Value apply_as_builtin(Isel *s, const Op *op)
{
    return apply_row(s, builtin_row(op->code == SpvOpDot ? BUILTIN_dot : BUILTIN_bit_reverse), op,
                     op->count);
}

/* Vulkan lacks or limits the instructions of this and the next two. */
Value apply_float_relation(Isel *s, const Op *op)
{
    const Builtin *row = s->vulkan ? row_that_becomes(IS_CORE | op->code) : nullptr;
    return row ? apply_row(s, row, op, op->count) : apply_as_is(s, op);
}

Value apply_bit_count(Isel *s, const Op *op)
{
    return s->vulkan ? resize(s, CALL(popcount, op->args[0]), op->type, ZEXT) : apply_as_is(s, op);
}

Value apply_remainder(Isel *s, const Op *op)
{
    bool floats = op->type->kind == FLOAT;
    Value divisor = op->args[1];

    if (!s->vulkan || op->code == SpvOpUMod)
        return apply_as_is(s, op);

    Value rest = binary(s, floats ? LLVMFRem : LLVMSRem, op->args[0], divisor);
    if (op->code == SpvOpSRem || op->code == SpvOpFRem)
        return rest;

    /* A modulus has the divisor's sign. */
    Value bits = bits_of(s, rest);
    Value differs = is_negative(s, XOR(bits, bits_of(s, divisor)));
    differs = AND(differs, is_nonzero(s, floats ? shift_left(s, bits, 1) : bits));
    return CHOOSE(differs, binary(s, floats ? LLVMFAdd : LLVMAdd, rest, divisor), rest);
}

/* The low word, and the carry, borrow or high word. OpenCL runtimes lack these instructions. */
Value apply_extended(Isel *s, const Op *op)
{
    Value x = op->args[0];
    Value y = op->args[1];
    Value low = op->code == SpvOpIAddCarry    ? ADD(x, y)
                : op->code == SpvOpISubBorrow ? SUB(x, y)
                                              : MUL(x, y);
    Value high = op->code == SpvOpUMulExtended   ? CALL(u_mul_hi, x, y)
                 : op->code == SpvOpSMulExtended ? CALL(s_mul_hi, x, y)
                 : op->code == SpvOpIAddCarry    ? ICMP(ULT, low, x)
                                                 : ICMP(ULT, x, y);

    return from_members(s, op->type, (Value[]){low, resize(s, high, x.type, ZEXT)});
}

Value apply_any_or_all(Isel *s, const Op *op)
{
    if (op->args[0].type->kind != INTEGER)
        return import_instead(s, op);

    return reduce_truths(s, op, truth_of(s, op->args[0]));
}

Value apply_selection(Isel *s, const Op *op)
{
    const Type *condition = op->args[0].type;

    if (condition->kind != INTEGER || (condition->is_vector && condition->lanes != op->type->lanes))
        return import_instead(s, op);
    return CHOOSE(truth_of(s, op->args[0]), op->args[1], op->args[2]);
}

Value apply_scaling(Isel *s, const Op *op)
{
    if (op->code == SpvOpVectorTimesScalar && (!op->type->is_vector || op->type->form != LEGAL))
        return FMUL(op->args[0], splat(s, op->args[1], op->type));
    return op->code == SpvOpVectorTimesScalar || is_matrix(s, op->type) ? apply_as_is(s, op)
                                                                        : import_instead(s, op);
}

/* The suffix may ask for saturation and a rounding mode, as OpenCL C's do. */
Value apply_conversion(Isel *s, const Op *op)
{
    static const struct {
        SpvOp opcode;
        HighBits from, to; /* ANY for a float */
    } rows[] = {
        {SpvOpConvertFToU, ANY, ZEXT},     {SpvOpConvertFToS, ANY, SEXT},
        {SpvOpConvertSToF, SEXT, ANY},     {SpvOpConvertUToF, ZEXT, ANY},
        {SpvOpUConvert, ZEXT, ZEXT},       {SpvOpSConvert, SEXT, SEXT},
        {SpvOpFConvert, ANY, ANY},         {SpvOpSatConvertSToU, SEXT, ZEXT},
        {SpvOpSatConvertUToS, ZEXT, SEXT},
    };
    size_t i = 0;

    while (rows[i].opcode != op->code)
        i++;
    if ((component_of(s, op->args[0].type)->kind == FLOAT) != (rows[i].from == ANY) ||
        (component_of(s, op->type)->kind == FLOAT) != (rows[i].to == ANY))
        return import_instead(s, op);
    if (is_matrix(s, op->type))
        return convert_matrix(s, op);

    Conversion how = conversion_for(rows[i].from, rows[i].to, op->callee->suffix);
    how.saturates |= op->code >= SpvOpSatConvertSToU;
    return convert_number(s, op->args[0], op->type, how);
}

Value apply_bit_cast(Isel *s, const Op *op)
{
    const Type *from = op->args[0].type;

    if ((op->type->kind != INTEGER && op->type->kind != FLOAT) ||
        op->type->bits * op->type->lanes != from->bits * from->lanes)
        return import_instead(s, op);
    return reinterpret(s, op->args[0], op->type);
}

Value apply_access(Isel *s, const Op *op)
{
    bool stores = op->code == SpvOpStore;
    const Type *type = stores ? op->args[1].type : op->type;
    const Value *extra = op->args + 1 + stores;
    Word mask = op->count > 1U + stores ? literal_of(s, extra[0]) : 0;
    Access access = {mask & SpvMemoryAccessAlignedMask ? literal_of(s, extra[1]) : type->alignment,
                     mask & SpvMemoryAccessVolatileMask, mask & SpvMemoryAccessNontemporalMask};

    if (!is_plain_access(mask, access.alignment) || type->kind == VOID ||
        (stores &&
         (op->args[0].type->space == SPACE_CONSTANT || op->args[0].type->space == SPACE_INPUT)))
        return import_instead(s, op);
    if (!stores)
        return load(s, type, op->args[0], access);
    store(s, op->args[0], op->args[1], access);
    return nothing(s);
}

Value apply_dynamic_lane(Isel *s, const Op *op)
{
    if (!op->args[0].type->is_vector)
        return import_instead(s, op);
    return op->count == 2 ? lane_at(s, op->args[0], op->args[1])
                          : with_lane_at(s, op->args[0], op->args[2], op->args[1]);
}

/* Of specialisation constants, it is one too. */
Value apply_composite(Isel *s, const Op *op)
{
    const Type *type = op->type;

    if (is_matrix(s, type))
        return fill_matrix(s, op);
    if (op->count != (type->is_vector ? type->lanes : type->count) || !op->count)
        return import_instead(s, op);
    for (uint32_t i = 0; i < op->count; i++)
        if (op->args[i].type != (type->is_vector ? type->scalar : member_type(type, i)))
            return import_instead(s, op);
    return (type->is_vector ? from_lanes : from_members)(s, type, op->args);
}

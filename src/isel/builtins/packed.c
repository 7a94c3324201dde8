/* Numbers packed into others. Few devices have instructions for them, so each has an expansion. */
#include "isel/builtins/instruction.h"
#include "isel/legalise/shorthand.h"

static bool can_apply_as_is(const Isel *s, const Op *op)
{
    return is_all_legal(op) && target_has_instruction(s->target, op->code);
}

/* ---- Bit fields */

/* An empty field may lie just past the end and a full one fills the word, and no shift may be by
 * the whole width. */
Value apply_bit_field(Isel *s, const Op *op)
{
    if (can_apply_as_is(s, op) && (!s->vulkan || op->type->bits == 32))
        return apply_as_is(s, op);

    Value base = op->args[0];
    Value offset = splat(s, resize(s, op->args[op->count - 2], base.type->scalar, ZEXT), base.type);
    Value count = splat(s, resize(s, op->args[op->count - 1], base.type->scalar, ZEXT), base.type);
    Value is_empty = ICMP(EQ, count, INT(base, 0));
    Value spare = CHOOSE(is_empty, INT(base, 0), SUB(INT(base, base.type->bits), count));

    offset = CHOOSE(is_empty, INT(base, 0), offset);
    if (op->code == SpvOpBitFieldInsert) {
        Value mask = SHL(LSHR(INT(base, -1), spare), offset);
        Value changes = AND(XOR(base, SHL(op->args[1], offset)), mask);
        return CHOOSE(is_empty, base, XOR(base, changes));
    }
    Value raised = SHL(base, SUB(spare, offset));
    Value field = op->code == SpvOpBitFieldSExtract ? ASHR(raised, spare) : LSHR(raised, spare);
    return CHOOSE(is_empty, INT(base, 0), field);
}

/* ---- Integer dot products */

/* The opcodes come in this order, and then again for those that accumulate. */
enum { BOTH_SIGNED, BOTH_UNSIGNED, LEFT_SIGNED, SIGNEDNESSES };

static bool accumulates(SpvOp opcode)
{
    return opcode >= SpvOpSDotAccSat;
}

static Value factor(Isel *s, Value vector, uint32_t index, const Type *type, HighBits extension)
{
    if (vector.type->is_vector)
        return resize(s, lane(s, vector, index), type, extension);
    return resize(s, extend_in_place(s, shift_right(s, vector, 8 * index), 8, extension), type,
                  extension);
}

static Value sum_of_products(Isel *s, const Op *op)
{
    unsigned signedness = (op->code - SpvOpSDot) % SIGNEDNESSES;
    Value sum = zero(s, op->type);

    for (uint32_t i = 0; i < (op->args[0].type->is_vector ? op->args[0].type->lanes : 4); i++) {
        Value left = factor(s, op->args[0], i, op->type, signedness == BOTH_UNSIGNED ? ZEXT : SEXT);
        Value right = factor(s, op->args[1], i, op->type, signedness == BOTH_SIGNED ? SEXT : ZEXT);
        sum = i ? ADD(sum, MUL(left, right)) : MUL(left, right);
    }
    if (!accumulates(op->code))
        return sum;
    return call_alike(s, signedness == BOTH_UNSIGNED ? BUILTIN_u_add_sat : BUILTIN_s_add_sat,
                      VALUES(sum, op->args[2]));
}

Value apply_integer_dot(Isel *s, const Op *op)
{
    const Type *input = op->args[0].type;
    bool is_packed = op->count > 2U + accumulates(op->code);
    SpvCapability capability = is_packed ? SpvCapabilityDotProductInput4x8BitPacked
                               : input->bits == 8 && input->lanes == 4
                                   ? SpvCapabilityDotProductInput4x8Bit
                                   : SpvCapabilityDotProductInputAll;

    if ((is_packed ? input != s->i32 : !input->is_vector) ||
        op->type->bits < (is_packed ? 8 : input->bits) ||
        (accumulates(op->code) && op->args[2].type != op->type))
        return import_instead(s, op);
    if (!can_apply_as_is(s, op) || !target_has(s->target, capability))
        return sum_of_products(s, op);
    need_capability(s->b, capability);
    return apply_as_is(s, op);
}

/* The name has the signedness of packed factors, and the mangling that of vectors. */
Value select_named_dot(Isel *s, const Op *op)
{
    static const char packed[] = "4x8packed_";
    const char *letters = strstr(op->row->name, packed);
    bool is_signed[2];
    Value args[4];

    for (size_t i = 0; i < 2; i++)
        is_signed[i] = letters ? letters[strlen(packed) + i] == 's'
                               : op->callee->mangled.parameters[i].base == MANGLED_SIGNED;
    bool swaps = !is_signed[0] && is_signed[1];
    unsigned signedness = is_signed[0] != is_signed[1] ? LEFT_SIGNED
                          : is_signed[0]               ? BOTH_SIGNED
                                                       : BOTH_UNSIGNED;
    uint32_t count = 0;

    args[count++] = op->args[swaps];
    args[count++] = op->args[!swaps];
    if (accumulates(op->code))
        args[count++] = op->args[2];
    if (!args[0].type->is_vector)
        args[count++] = integer(s, s->i32, SpvPackedVectorFormatPackedVectorFormat4x8Bit);
    return select_as(s, op, (accumulates(op->code) ? SpvOpSDotAccSat : SpvOpSDot) + signedness,
                     args, count);
}

/* ---- bfloat16, held in a short */

Value apply_bfloat_conversion(Isel *s, const Op *op)
{
    bool narrows = op->code == SpvOpConvertFToBF16INTEL;
    const Type *wide = narrows ? op->args[0].type : op->type;
    const Type *narrow = narrows ? op->type : op->args[0].type;
    const Type *bfloat = shaped_like(s, type_of(s, LLVMBFloatTypeInContext(s->context)), wide);

    if (wide->scalar != float_type(s, 32) || narrow != int_like(s, 16, wide))
        return import_instead(s, op);
    if (can_apply_as_is(s, op))
        return apply_as_is(s, op);
    if (narrows)
        return bits_of(s, resize_float(s, op->args[0], bfloat));
    return resize_float(s, reinterpret(s, op->args[0], bfloat), wide);
}

/* Conversions that round or saturate, and vload and vstore. */
#include "isel/builtins/instruction.h"
#include "isel/legalise/access.h"
#include "isel/legalise/shorthand.h"
#include "isel/legalise/soft_float.h"
#include "isel/memory_types.h"

#include <math.h>

static SpvFPRoundingMode find_rounding(const char *text, const char *const names[4])
{
    for (SpvFPRoundingMode mode = SpvFPRoundingModeRTE; mode <= SpvFPRoundingModeRTN; mode++)
        if (strstr(text, names[mode]))
            return mode;
    return SpvFPRoundingModeMax;
}

static const char *const rounding_suffixes[] = {"_rte", "_rtz", "_rtp", "_rtn"};

SpvFPRoundingMode rounding_in(const char *suffix)
{
    return find_rounding(suffix, rounding_suffixes);
}

const char *suffix_for_rounding(SpvFPRoundingMode rounding)
{
    return rounding_suffixes[rounding % LENGTH(rounding_suffixes)];
}

static Value saturate_integer(Isel *s, Value x, HighBits from, const Type *type, HighBits to)
{
    unsigned from_bits = x.type->bits - (from == SEXT);
    unsigned to_bits = type->bits - (to == SEXT);

    if (from == SEXT && (to == ZEXT || to_bits < from_bits))
        x = CALL(s_max, x, resize(s, least(s, type, to), x.type, SEXT));
    if (to_bits < from_bits)
        x = call_alike(s, from == SEXT ? BUILTIN_s_min : BUILTIN_u_min,
                       VALUES(x, resize(s, greatest(s, type, to), x.type, ZEXT)));
    return resize(s, x, type, from);
}

Value saturate(Isel *s, Value value, HighBits from, const Type *type, HighBits to)
{
    if (value.type->kind == INTEGER)
        return saturate_integer(s, value, from, type, to);

    double end = ldexp(1, (int)type->bits - (to == SEXT));
    Value too_high = FCMP(OGE, value, REAL(value, end));
    Value too_low = FCMP(OLE, value, REAL(value, to == SEXT ? -end : 0));
    Value outside = OR(too_high, too_low);
    Value inside = CHOOSE(OR(outside, is_nan(s, value)), REAL(value, 0), value);
    Value result = convert(s, to == SEXT ? LLVMFPToSI : LLVMFPToUI, inside, type);

    result = CHOOSE(too_low, least(s, type, to), result);
    return CHOOSE(too_high, greatest(s, type, to), result);
}

Value select_saturating_cast(Isel *s, const Op *op)
{
    return saturate(s, op->args[0], ANY, op->type, signedness_of(op));
}

static Value narrow_lane(Isel *s, const Op *op)
{
    return outlined(s, "narrow_float", narrow_float, op);
}

/* Rounds to nearest, and then steps to the neighbour if that went the wrong way. */
static Value integer_to_float_directed(Isel *s, LLVMOpcode opcode, Value x, const Type *type,
                                       SpvFPRoundingMode rounding)
{
    HighBits signedness = opcode == LLVMSIToFP ? SEXT : ZEXT;
    Value nearest = convert(s, opcode, x, type);
    Value back = saturate(s, nearest, ANY, x.type, signedness);
    Value too_high =
        FCMP(OGE, nearest, REAL(nearest, ldexp(1, (int)x.type->bits - (signedness == SEXT))));

    too_high = OR(too_high, less(s, x, back, signedness));
    Value too_low = less(s, back, x, signedness);
    Value negative = FCMP(OLT, nearest, REAL(nearest, 0));
    Value wrong = rounding == SpvFPRoundingModeRTP   ? too_low
                  : rounding == SpvFPRoundingModeRTN ? too_high
                                                     : CHOOSE(negative, too_low, too_high);
    Value towards = REAL(nearest, rounding == SpvFPRoundingModeRTP   ? INFINITY
                                  : rounding == SpvFPRoundingModeRTN ? -INFINITY
                                                                     : 0);
    return CHOOSE(wrong, CALL(nextafter, nearest, towards), nearest);
}

static Value round_to_whole(Isel *s, Value x, SpvFPRoundingMode rounding)
{
    switch (rounding) {
    case SpvFPRoundingModeRTE: return CALL(rint, x);
    case SpvFPRoundingModeRTP: return CALL(ceil, x);
    case SpvFPRoundingModeRTN: return CALL(floor, x);
    default: return x;
    }
}

/* Whether a conversion is one instruction that a decoration can modify. */
static bool takes_decorations(const Isel *s, Value value, const Type *type)
{
    return !s->vulkan && is_all_legal(&(Op){type, &value, 1}) && type != value.type &&
           (type->kind == FLOAT || value.type->kind == FLOAT);
}

Value convert_rounded(Isel *s, LLVMOpcode opcode, Value value, const Type *type,
                      SpvFPRoundingMode rounding)
{
    if (rounding == SpvFPRoundingModeMax || opcode == LLVMFPExt)
        return convert(s, opcode, value, type);
    if (takes_decorations(s, value, type)) {
        value = convert(s, opcode, value, type);
        DECORATE(s->b, value.id, SpvDecorationFPRoundingMode, rounding);
        return value;
    }
    if (opcode == LLVMFPTrunc)
        return by_lanes(s, narrow_lane, &(Op){type, &value, 1, rounding});
    if (type->kind == INTEGER)
        return convert(s, opcode, round_to_whole(s, value, rounding), type);
    return rounding == SpvFPRoundingModeRTE
               ? convert(s, opcode, value, type)
               : integer_to_float_directed(s, opcode, value, type, rounding);
}

Value select_rounded_cast(Isel *s, const Op *op)
{
    static const char *const names[] = {"round.tonearest", "towardzero", "upward", "downward"};
    unsigned length;
    const char *mode = LLVMGetMDString(LLVMGetOperand(op->call, 1), &length);

    mode = arena_string(&s->scratch, mode, length);
    if (strstr(mode, "away"))
        REFUSE(s, "SPIR-V has no conversion that rounds ties away from zero");
    return convert_rounded(s, op->code, op->args[0], op->type, find_rounding(mode, names));
}

Value select_from_half_bits(Isel *s, const Op *op)
{
    return resize_float(s, reinterpret(s, op->args[0], float_type(s, 16)), op->type);
}

Value select_to_half_bits(Isel *s, const Op *op)
{
    return bits_of(s, resize_float(s, op->args[0], float_type(s, 16)));
}

Value select_conversion(Isel *s, const Op *op)
{
    const Type *type = op->type;
    Value x = op->args[0];
    HighBits from = op->callee->mangled.parameters[0].base == MANGLED_SIGNED ? SEXT : ZEXT;
    HighBits to = *op->callee->suffix == 'u' ? ZEXT : SEXT;
    SpvFPRoundingMode rounding = rounding_in(op->callee->suffix);
    bool saturates = strstr(op->callee->suffix, "_sat");

    if (type->lanes != x.type->lanes || (type->kind != INTEGER && type->kind != FLOAT))
        return expand_none(s, op);
    if (type->kind == FLOAT && x.type->kind == FLOAT)
        return convert_rounded(s, type->bits < x.type->bits ? LLVMFPTrunc : LLVMFPExt, x, type,
                               rounding);
    if (type->kind == FLOAT)
        return convert_rounded(s, from == SEXT ? LLVMSIToFP : LLVMUIToFP, x, type, rounding);
    if (x.type->kind == INTEGER)
        return saturates ? saturate(s, x, from, type, to) : resize(s, x, type, from);
    /* Runtimes disagree on what the SaturatedConversion decoration does with NaN. */
    if (saturates)
        return saturate(s, round_to_whole(s, x, rounding), ANY, type, to);
    return convert_rounded(s, to == SEXT ? LLVMFPToSI : LLVMFPToUI, x, type, rounding);
}

/* ---- vload and vstore; `type` is the value's, in registers */

static bool moves_halves(const Op *op)
{
    return op->row->class == FLOATS;
}

static bool is_aligned_form(const Op *op)
{
    return strstr(op->row->name, "a_half");
}

static Value element_address(Isel *s, const Op *op, const Type *in_memory)
{
    unsigned lanes = is_aligned_form(op) && in_memory->lanes == 3 ? 4 : in_memory->lanes;
    return add_index(s, op->args[op->count - 1], op->args[op->count - 2],
                     lanes * in_memory->scalar->size, false);
}

static const Type *memory_type_of(Isel *s, const Op *op, const Type *type)
{
    return moves_halves(op) ? shaped_like(s, float_type(s, 16), type) : type;
}

static bool is_one_instruction(const Isel *s, const Op *op, const Type *type)
{
    return type->form == LEGAL && has_instruction(s, op) && (type->is_vector || moves_halves(op));
}

/* Writes the offset and the pointer. */
static void address_operands(Isel *s, const Op *op, const Type *type, Word *operands)
{
    Value pointer = op->args[op->count - 1];
    Id element = moves_halves(op) ? stored_half_type_id(s) : type->scalar->id;

    operands[0] = resize(s, op->args[op->count - 2], s->size_type, ZEXT).id;
    pointer.id = (op->type->kind == VOID ? written_pointer_to : pointer_to)(s, pointer, element);
    operands[1] = pointer_in(s, pointer, pointer.type->storage, element);
}

Value select_vector_load(Isel *s, const Op *op)
{
    const Type *in_memory = memory_type_of(s, op, op->type);
    Word operands[3] = {[2] = op->type->lanes};

    if (!is_one_instruction(s, op, op->type) || (moves_halves(op) && op->type->bits != 32)) {
        Value loaded =
            load(s, in_memory, element_address(s, op, in_memory), (Access){in_memory->bits / 8});
        return resize_float(s, loaded, op->type);
    }
    address_operands(s, op, op->type, operands);
    return legal(op->type, emit_extended(s->b, SET_OPENCL,
                                         op->type->is_vector ? op->code : OpenCLstd_Vload_half,
                                         op->type->id, operands, op->type->is_vector ? 3 : 2));
}

Value select_vector_store(Isel *s, const Op *op)
{
    Value value = op->args[0];
    const Type *in_memory = memory_type_of(s, op, value.type);
    SpvFPRoundingMode rounding =
        moves_halves(op) ? rounding_in(op->callee->suffix) : SpvFPRoundingModeMax;
    bool rounds = rounding != SpvFPRoundingModeMax;
    Word operands[4] = {value.id, [3] = rounding};

    if (!is_one_instruction(s, op, value.type) || (moves_halves(op) && value.type->bits == 16)) {
        if (value.type != in_memory)
            value = convert_rounded(s, LLVMFPTrunc, value, in_memory,
                                    rounds ? rounding : SpvFPRoundingModeRTE);
        store(s, element_address(s, op, in_memory), value, (Access){in_memory->bits / 8});
        return nothing(s);
    }
    address_operands(s, op, value.type, operands + 1);
    /* Each form that takes a rounding mode is numbered next after the one that does not. */
    emit_extended(s->b, SET_OPENCL,
                  (value.type->is_vector ? op->code : OpenCLstd_Vstore_half) + rounds, op->type->id,
                  operands, 3 + rounds);
    return nothing(s);
}

/* Casts, by the rows of instructions.def. */
#include "isel/builtins/builtins.h"
#include "isel/legalise/shorthand.h"
#include "isel/legalise/soft_float.h"
#include "isel/legalise/wide.h"

#include <math.h>

enum { LARGEST_HALF = 65504 };

typedef struct Row {
    SpvOp instruction;
    HighBits signedness;
    Handler *any_types;
} Row;

static Handler integer_to_integer, float_to_integer, integer_to_float, float_to_float,
    pointer_to_integer, integer_to_pointer, pointer_to_pointer, same_bits;

static const Row rows[] = {
#define CAST(llvm, instruction, signedness, any_types)                                             \
    [LLVM##llvm] = {SpvOp##instruction, signedness, any_types},
#include "isel/instructions.def"
};

static Value apply_cast(Isel *s, const Op *op)
{
    return convert(s, op->code, op->args[0], op->type);
}

static Value emit_cast(Isel *s, LLVMOpcode opcode, Value value, const Type *type)
{
    return legal(type, EMIT(s->b, rows[opcode].instruction, type->id, value.id));
}

Value convert(Isel *s, LLVMOpcode opcode, Value value, const Type *type)
{
    Op op = {type, &value, 1, opcode};

    if (type == value.type)
        return value;
    if (opcode != LLVMBitCast && (type->form == PIECES || value.type->form == PIECES))
        return by_pieces(s, apply_cast, &op);
    return rows[opcode].any_types(s, &op);
}

Value resize(Isel *s, Value value, const Type *type, HighBits extension)
{
    LLVMOpcode widening = extension == SEXT ? LLVMSExt : LLVMZExt;
    return convert(s, type->bits < value.type->bits ? LLVMTrunc : widening, value, type);
}

Value resize_float(Isel *s, Value value, const Type *type)
{
    return convert(s, type->bits < value.type->bits ? LLVMFPTrunc : LLVMFPExt, value, type);
}

Value reinterpret(Isel *s, Value value, const Type *type)
{
    return convert(s, LLVMBitCast, value, type);
}

Value bits_of(Isel *s, Value value)
{
    return reinterpret(s, value, int_like(s, value.type->bits, value.type));
}

static const Type *register_of(const Type *type)
{
    return type->form == WIDENED ? type->part : type;
}

static Value integer_to_integer(Isel *s, const Op *op)
{
    const Type *type = op->type;
    HighBits extension = rows[op->code].signedness;
    Value value = op->args[0];
    uint64_t bits;

    if (is_bool(value.type))
        return CHOOSE(value, integer(s, type, extension == SEXT ? -1 : 1), zero(s, type));
    if (is_bool(type)) {
        value = value.type->form == LIMBS ? value.parts[0] : in_register(s, value, ANY);
        return is_constant(s, value, &bits) ? integer(s, type, (int64_t)bits)
                                            : is_nonzero(s, AND(value, INT(value, 1)));
    }
    if (type->form == LIMBS || value.type->form == LIMBS)
        return wide_resize(s, value, type, extension);

    value = in_register(s, value, extension);
    if (value.type == register_of(type))
        return retype(value, type);
    if (is_constant(s, value, &bits)) {
        bool negative = extension == SEXT && bits >> (value.type->bits - 1);
        return integer(s, type, (int64_t)(negative ? bits | ~low_bits(value.type->bits) : bits));
    }
    return emit_cast(s, op->code, value, type);
}

/* The number itself if the integer type can hold it, and otherwise some number that it can. */
static Value within_range(Isel *s, Value x, const Type *type, HighBits signedness)
{
    double end = ldexp(1, (int)type->bits - (signedness == SEXT));
    double lowest = signedness == ZEXT ? 0 : x.type->bits == 16 ? MAX(-end, -LARGEST_HALF) : -end;
    Value fits = FCMP(OLT, x, REAL(x, end));

    return CHOOSE(fits, CALL(fmax, x, REAL(x, lowest)), REAL(x, 0));
}

static Value float_to_integer(Isel *s, const Op *op)
{
    const Type *type = op->type;
    Value value = op->args[0];

    if (value.type->form == SOFT || (type->form == LIMBS && value.type->bits < 32))
        return convert(s, op->code, resize_float(s, value, float_type(s, 32)), type);
    if (type->form == LIMBS)
        return outlined(s, "float_to_integer", truncate_float, &(Op){type, &value, 1});
    if (is_bool(type))
        return resize(s, convert(s, op->code, value, int_like(s, 32, type)), type, ANY);
    if (s->mode & NO_POISON)
        value = within_range(s, value, type, rows[op->code].signedness);
    return emit_cast(s, op->code, value, type);
}

static Value integer_to_float(Isel *s, const Op *op)
{
    const Type *type = op->type;
    const Type *single = float_type(s, 32);
    HighBits signedness = rows[op->code].signedness;
    Value value = op->args[0];
    bool takes_two_steps = type->form == SOFT || (value.type->form == LIMBS && type->bits < 32);

    if (is_bool(value.type))
        return CHOOSE(value, real(s, type, signedness == SEXT ? -1 : 1), zero(s, type));
    if (takes_two_steps && type->bits < 32 && value.type->bits > single->fraction_bits + 1U)
        value = outlined(s, "integer_to_float", round_integer,
                         &(Op){single, &value, 1, signedness | ROUND_TO_ODD});
    else if (takes_two_steps)
        value = convert(s, op->code, value, single);
    else if (value.type->form == LIMBS)
        value = outlined(s, "integer_to_float", round_integer, &(Op){type, &value, 1, signedness});
    else
        value = emit_cast(s, op->code, in_register(s, value, signedness), type);
    return resize_float(s, value, type);
}

static void check_is_computable(Isel *s, const Type *type)
{
    if (type->bits > 64)
        REFUSE(s, "SPIR-V cannot compute with %s; use double", type_name(s, type));
    if (type->bits == 64 && type->form == SOFT && !s->target->narrow_double)
        REFUSE(s, "double needs the Float64 capability, which the target lacks; "
                  "--narrow-double computes in float instead");
}

static Value float_to_float(Isel *s, const Op *op)
{
    const Type *type = op->type;
    Value value = op->args[0];

    if (type->form == LEGAL && value.type->form == LEGAL) {
        /* Left to themselves, some Vulkan drivers convert to half by truncating. */
        if (s->vulkan && type->bits == 16 && !(s->fast_math & LLVMFastMathApproxFunc) &&
            target_has(s->target, SpvCapabilityRoundingModeRTE))
            EMIT_VOID(s->b, SpvOpExecutionMode, 0, SpvExecutionModeRoundingModeRTE, 16);
        return emit_cast(s, op->code, value, type);
    }
    check_is_computable(s, type);
    check_is_computable(s, value.type);
    if (type->bits < value.type->bits)
        return outlined(s, "narrow_float", narrow_float,
                        &(Op){type, &value, 1, SpvFPRoundingModeRTE});
    if (type->bits != 32 && value.type->bits != 32)
        return resize_float(s, resize_float(s, value, float_type(s, 32)), type);
    if (exponent_bias(type) == exponent_bias(value.type))
        return widen_float(s, op);
    return outlined(s, "widen_float", widen_float, &(Op){type, &value, 1});
}

/* Without Int64, a 64-bit address goes through a vector of its two halves. */
static const Type *address_type(Isel *s)
{
    return s->size_type->form == LEGAL ? s->size_type : vector_of(s, s->i32, 2);
}

static Value pointer_to_integer(Isel *s, const Op *op)
{
    const Type *address = address_type(s);
    Value value =
        emit_cast(s, address->is_vector ? LLVMBitCast : LLVMPtrToInt, op->args[0], address);

    return resize(s, reinterpret(s, value, s->size_type), op->type, ZEXT);
}

static Value integer_to_pointer(Isel *s, const Op *op)
{
    const Type *address = address_type(s);
    Value value = reinterpret(s, resize(s, op->args[0], s->size_type, ZEXT), address);

    return emit_cast(s, address->is_vector ? LLVMBitCast : LLVMIntToPtr, value, op->type);
}

Id cast_storage(Isel *s, Id pointer, SpvStorageClass storage)
{
    Id type = type_of_id(s->b, pointer);
    Id pointee = pointee_of(s->pool, type);
    SpvStorageClass from = storage_of(s->pool, type);

    if (from == storage)
        return pointer;
    if (from == SpvStorageClassUniformConstant || storage == SpvStorageClassUniformConstant)
        need_mode(s, CONSTANT_IS_GLOBAL);
    for (int i = 0; i < 2 && !s->vulkan; i++) {
        SpvStorageClass end = i ? storage : from;
        if (end != SpvStorageClassGeneric && end != SpvStorageClassFunction &&
            end != SpvStorageClassWorkgroup && end != SpvStorageClassCrossWorkgroup)
            REFUSE(s, "a pointer to %s memory cannot be cast to or from another address space",
                   find_enumerant(KIND_StorageClass, end)->name);
    }
    if (from != SpvStorageClassGeneric)
        pointer = EMIT(s->b, SpvOpPtrCastToGeneric,
                       pointer_type_id(s->pool, SpvStorageClassGeneric, pointee), pointer);
    if (storage != SpvStorageClassGeneric)
        pointer =
            EMIT(s->b, SpvOpGenericCastToPtr, pointer_type_id(s->pool, storage, pointee), pointer);
    return pointer;
}

static Value pointer_to_pointer(Isel *s, const Op *op)
{
    AddressSpace from = op->args[0].type->space;
    AddressSpace to = op->type->space;
    uint64_t bits;

    if (is_constant(s, op->args[0], &bits))
        return zero(s, op->type);
    /* Only a language whose plain pointers reach everywhere casts between 0 and a named space. */
    if (MIN(from, to) == SPACE_PRIVATE && storage_classes[MAX(from, to)] != SpvStorageClassGeneric)
        need_mode(s, PRIVATE_IS_GENERIC);
    return legal(op->type, cast_storage(s, op->args[0].id, op->type->storage));
}

/* Between one scalar and another, of which one is an integer. */
static Value same_scalar_bits(Isel *s, Value value, const Type *type)
{
    const Type *from = value.type;
    uint64_t bits;

    if (from->kind == POINTER || type->kind == POINTER)
        return convert(s, from->kind == POINTER ? LLVMPtrToInt : LLVMIntToPtr, value, type);
    if (from->form == SOFT || type->form == SOFT || from->kind == type->kind)
        return retype(value, type);
    if (is_constant(s, value, &bits))
        return integer(s, type, (int64_t)bits);

    /* A half or a double, where the target has no integer of that size. */
    const Type *words = vector_of(s, s->i32, 2);
    const Type *halves = vector_of(s, float_type(s, 16), 2);
    if (type->bits == 64)
        return reinterpret(s, reinterpret(s, value, words), type);
    if (from->kind == FLOAT)
        return resize(s, reinterpret(s, splat(s, value, halves), s->i32), type, ANY);
    return lane(s, reinterpret(s, in_register(s, value, ANY), halves), 0);
}

static Value same_bits(Isel *s, const Op *op)
{
    const Type *type = op->type;
    Value value = op->args[0];
    const Type *from = value.type;
    bool is_one_instruction = is_all_legal(op) && from->kind != POINTER && type->kind != POINTER;
    uint64_t bits;

    if (from->kind == HANDLE || type->kind == HANDLE)
        REFUSE(s, "%s has no bits to reinterpret",
               type_name(s, from->kind == HANDLE ? from : type));
    /* An initialiser's numbers are folded, to come out as plain bytes. */
    if (is_one_instruction && (!s->b->in_initialiser || from->is_vector || type->is_vector ||
                               !is_constant(s, value, &bits)))
        return emit_cast(s, LLVMBitCast, value, type);
    if (from->lanes == type->lanes && (from->is_vector || type->is_vector))
        return by_pieces(s, apply_cast, op);
    if (from->lanes == type->lanes && (from->kind == INTEGER || type->kind == INTEGER))
        return same_scalar_bits(s, value, type);

    Value *fields = SCRATCH(s, Value, from->lanes);
    Value *lanes = SCRATCH(s, Value, type->lanes);
    const Type *lane_bits = int_type(s, type->bits);
    for (uint32_t i = 0; i < from->lanes; i++)
        fields[i] = bits_of(s, lane(s, value, i));
    for (uint32_t i = 0; i < type->lanes; i++)
        lanes[i] = reinterpret(
            s, bits_at(s, fields, from->lanes, (int64_t)i * type->bits, lane_bits), type->scalar);
    return from_lanes(s, type, lanes);
}

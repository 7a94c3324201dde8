/* The instructions of GLSL.std.450 that no function of OpenCL C stands for. */
#include "lift/calls.h"

#include <spirv/unified1/GLSL.std.450.h>

#define ADD(a, b) float_operation(l, LLVMFAdd, a, b)
#define SUB(a, b) float_operation(l, LLVMFSub, a, b)
#define MUL(a, b) float_operation(l, LLVMFMul, a, b)
#define DIV(a, b) float_operation(l, LLVMFDiv, a, b)

enum { FIRST_OPERAND = 5 };

static LLVMValueRef real_operand(Lifter *l, const Word *inst, unsigned index, const Type *type)
{
    require_kind(l, type->llvm, FLOATS, "the result");
    return typed_value(l, inst[FIRST_OPERAND + index], type->llvm);
}

static LLVMValueRef if_negative(Lifter *l, LLVMValueRef test, LLVMValueRef yes, LLVMValueRef no)
{
    LLVMValueRef is_negative =
        LLVMBuildFCmp(l->builder, LLVMRealOLT, test, LLVMConstNull(LLVMTypeOf(test)), "");
    return LLVMBuildSelect(l->builder, is_negative, yes, no, "");
}

/* ---- Geometry */

static LLVMValueRef lift_geometry(Lifter *l, const Word *inst, const Type *type)
{
    LLVMValueRef first = real_operand(l, inst, 0, type);
    LLVMValueRef second = real_operand(l, inst, 1, type);

    if (inst[4] == GLSLstd450FaceForward) {
        LLVMValueRef facing = dot_product(l, real_operand(l, inst, 2, type), second);
        return if_negative(l, facing, first, LLVMBuildFNeg(l->builder, first, ""));
    }
    LLVMValueRef cosine = dot_product(l, second, first);
    if (inst[4] == GLSLstd450Reflect)
        return SUB(first, MUL(broadcast(l, ADD(cosine, cosine), type->llvm), second));

    LLVMValueRef eta = value_like(l, inst[FIRST_OPERAND + 2], FLOATS, 1);
    eta = fit_float(l, get_part(l, eta, 0), scalar_of(type->llvm));
    LLVMValueRef one = reals(l, scalar_of(type->llvm), 1);
    LLVMValueRef sine = MUL(eta, SUB(one, MUL(cosine, cosine)));
    LLVMValueRef k = SUB(one, MUL(eta, sine));
    LLVMValueRef root = INTRINSIC(l, "llvm.sqrt", k);
    LLVMValueRef bend = MUL(broadcast(l, ADD(MUL(eta, cosine), root), type->llvm), second);
    LLVMValueRef refracted = SUB(MUL(broadcast(l, eta, type->llvm), first), bend);
    return if_negative(l, k, LLVMConstNull(type->llvm), refracted);
}

/* ---- Square matrices */

typedef struct Square {
    LLVMValueRef at[4][4]; /* by column, then row */
    unsigned size;
} Square;

static Square square_operand(Lifter *l, Id id)
{
    const Type *type = value_type(l, id);
    Square square = {.size = (unsigned)type->count};

    if (type->op != SpvOpTypeMatrix || type->count != type->element->count)
        REJECT(l, "%%%u must be a square matrix", id);
    for (unsigned i = 0; i < square.size; i++) {
        LLVMValueRef column = get_part(l, value_of(l, id), i);
        for (unsigned j = 0; j < square.size; j++)
            square.at[i][j] = get_part(l, column, j);
    }
    return square;
}

/* The determinant of the columns and rows whose bits are set. */
static LLVMValueRef minor_of(Lifter *l, const Square *square, unsigned columns, unsigned rows)
{
    unsigned column = (unsigned)__builtin_ctz(columns);
    LLVMValueRef sum = nullptr;
    bool adds = true;

    columns &= columns - 1;
    for (unsigned rest = rows; rest; rest &= rest - 1, adds = !adds) {
        LLVMValueRef term = square->at[column][__builtin_ctz(rest)];
        if (columns)
            term = MUL(term, minor_of(l, square, columns, rows ^ (rest & -rest)));
        sum = !sum ? term : adds ? ADD(sum, term) : SUB(sum, term);
    }
    return sum;
}

static LLVMValueRef lift_square(Lifter *l, const Word *inst)
{
    Square square = square_operand(l, inst[FIRST_OPERAND]);
    unsigned all = (1U << square.size) - 1;
    LLVMValueRef determinant = minor_of(l, &square, all, all);
    const Type *type = value_type(l, inst[FIRST_OPERAND]);
    LLVMValueRef inverse = LLVMGetPoison(type->llvm);

    if (inst[4] == GLSLstd450Determinant)
        return determinant;
    LLVMValueRef scale = DIV(reals(l, LLVMTypeOf(determinant), 1), determinant);
    for (unsigned i = 0; i < square.size; i++) {
        LLVMValueRef column = LLVMGetPoison(type->element->llvm);
        for (unsigned j = 0; j < square.size; j++) {
            LLVMValueRef entry = MUL(minor_of(l, &square, all ^ 1U << j, all ^ 1U << i), scale);
            column =
                set_part(l, column, j, (i + j) % 2 ? LLVMBuildFNeg(l->builder, entry, "") : entry);
        }
        inverse = set_part(l, inverse, i, column);
    }
    return inverse;
}

/* ---- Packing */

typedef struct Packing {
    unsigned lanes;
    bool is_signed;
    double scale;
} Packing;

static LLVMValueRef clamped(Lifter *l, LLVMValueRef x, Packing packing)
{
    LLVMValueRef raised =
        INTRINSIC(l, "llvm.maxnum", x, reals(l, LLVMTypeOf(x), packing.is_signed ? -1 : 0));
    return INTRINSIC(l, "llvm.minnum", raised, reals(l, LLVMTypeOf(x), 1));
}

static LLVMTypeRef floats(const Lifter *l, unsigned lanes)
{
    return LLVMVectorType(LLVMFloatTypeInContext(l->context), lanes);
}

static LLVMValueRef pack(Lifter *l, Id operand, Packing packing)
{
    LLVMBuilderRef b = l->builder;
    LLVMTypeRef type = floats(l, packing.lanes);
    unsigned bits = 32 / packing.lanes;
    LLVMValueRef x =
        MUL(clamped(l, typed_value(l, operand, type), packing), reals(l, type, packing.scale));
    LLVMValueRef whole =
        LLVMBuildFPToSI(b, INTRINSIC(l, "llvm.rint", x), with_lanes_of(l->i32, type), "");
    LLVMValueRef word = l->zero;

    for (unsigned i = 0; i < packing.lanes; i++) {
        LLVMValueRef field = LLVMBuildAnd(b, get_part(l, whole, i), int32(l, low_bits(bits)), "");
        word =
            i ? LLVMBuildOr(b, word, LLVMBuildShl(b, field, int32(l, (uint64_t)i * bits), ""), "")
              : field;
    }
    return word;
}

static LLVMValueRef unpack(Lifter *l, Id operand, Packing packing)
{
    LLVMBuilderRef b = l->builder;
    LLVMValueRef word = typed_value(l, operand, l->i32);
    LLVMTypeRef type = floats(l, packing.lanes);
    unsigned bits = 32 / packing.lanes;
    LLVMValueRef whole = LLVMGetPoison(with_lanes_of(l->i32, type));

    for (unsigned i = 0; i < packing.lanes; i++) {
        LLVMValueRef at_top = LLVMBuildShl(b, word, int32(l, 32 - (i + 1) * bits), "");
        whole = set_part(l, whole, i,
                         LLVMBuildBinOp(b, packing.is_signed ? LLVMAShr : LLVMLShr, at_top,
                                        int32(l, 32 - bits), ""));
    }
    return clamped(l, DIV(LLVMBuildSIToFP(b, whole, type, ""), reals(l, type, packing.scale)),
                   packing);
}

static LLVMValueRef lift_packing(Lifter *l, const Word *inst)
{
    LLVMBuilderRef b = l->builder;
    LLVMTypeRef halves = LLVMVectorType(LLVMHalfTypeInContext(l->context), 2);
    LLVMTypeRef words = LLVMVectorType(l->i32, 2);
    LLVMTypeRef twice = LLVMDoubleTypeInContext(l->context);
    Id x = inst[FIRST_OPERAND];

    switch (inst[4]) {
    case GLSLstd450PackSnorm4x8: return pack(l, x, (Packing){4, true, INT8_MAX});
    case GLSLstd450PackUnorm4x8: return pack(l, x, (Packing){4, false, UINT8_MAX});
    case GLSLstd450PackSnorm2x16: return pack(l, x, (Packing){2, true, INT16_MAX});
    case GLSLstd450PackUnorm2x16: return pack(l, x, (Packing){2, false, UINT16_MAX});
    case GLSLstd450UnpackSnorm4x8: return unpack(l, x, (Packing){4, true, INT8_MAX});
    case GLSLstd450UnpackUnorm4x8: return unpack(l, x, (Packing){4, false, UINT8_MAX});
    case GLSLstd450UnpackSnorm2x16: return unpack(l, x, (Packing){2, true, INT16_MAX});
    case GLSLstd450UnpackUnorm2x16: return unpack(l, x, (Packing){2, false, UINT16_MAX});
    case GLSLstd450PackHalf2x16:
        return LLVMBuildBitCast(b, LLVMBuildFPTrunc(b, typed_value(l, x, floats(l, 2)), halves, ""),
                                l->i32, "");
    case GLSLstd450UnpackHalf2x16:
        return LLVMBuildFPExt(b, LLVMBuildBitCast(b, typed_value(l, x, l->i32), halves, ""),
                              floats(l, 2), "");
    case GLSLstd450PackDouble2x32: return LLVMBuildBitCast(b, typed_value(l, x, words), twice, "");
    case GLSLstd450UnpackDouble2x32:
        return LLVMBuildBitCast(b, typed_value(l, x, twice), words, "");
    default: return nullptr;
    }
}

/* ---- Numbers */

/* Modf and Frexp have two results, the second through a pointer or in a structure. */
static LLVMValueRef lift_split(Lifter *l, const Word *inst, const Type *type)
{
    bool has_pointer = inst[4] == GLSLstd450Modf || inst[4] == GLSLstd450Frexp;
    LLVMValueRef x = real_operand(l, inst, 0, has_pointer ? type : part_type(l, type, 0));
    const Type *second_type = has_pointer ? pointee_type(l, value_type(l, inst[FIRST_OPERAND + 1]))
                                          : part_type(l, type, 1);
    LLVMValueRef first;
    LLVMValueRef second;

    if (inst[4] == GLSLstd450Modf || inst[4] == GLSLstd450ModfStruct) {
        second = INTRINSIC(l, "llvm.trunc", x);
        first = SUB(x, second);
    } else {
        LLVMTypeRef types[] = {LLVMTypeOf(x), with_lanes_of(l->i32, LLVMTypeOf(x))};
        LLVMValueRef both = call_intrinsic(l, "llvm.frexp", types, 2, &x, 1);
        first = get_part(l, both, 0);
        second = get_part(l, both, 1);
    }
    if (sized_type(l, second_type)->llvm != LLVMTypeOf(second))
        REJECT(l, "the second result does not have the type that the operand gives");
    if (!has_pointer)
        return set_part(l, set_part(l, LLVMGetPoison(type->llvm), 0, first), 1, second);
    LLVMSetAlignment(LLVMBuildStore(l->builder, second, value_of(l, inst[FIRST_OPERAND + 1])),
                     second_type->alignment);
    return first;
}

static LLVMValueRef lift_integer(Lifter *l, const Word *inst, const Type *type)
{
    LLVMBuilderRef b = l->builder;
    LLVMValueRef x = typed_value(l, inst[FIRST_OPERAND], type->llvm);
    LLVMValueRef zero_is_poison = LLVMConstNull(l->i1);

    require_kind(l, type->llvm, INTEGERS, "the result");
    LLVMValueRef top = integers(l, type->llvm, lane_bits(l, type->llvm) - 1);
    if (inst[4] == GLSLstd450SSign)
        return LLVMBuildOr(b, LLVMBuildAShr(b, x, top, ""),
                           fit_integer(l, LLVMBuildIsNotNull(b, x, ""), type->llvm, false), "");
    if (inst[4] == GLSLstd450FindILsb) {
        LLVMValueRef zeros = INTRINSIC(l, "llvm.cttz", x, zero_is_poison);
        return LLVMBuildSelect(b, LLVMBuildIsNull(b, x, ""), LLVMConstAllOnes(type->llvm), zeros,
                               "");
    }
    if (inst[4] == GLSLstd450FindSMsb)
        x = LLVMBuildXor(b, x, LLVMBuildAShr(b, x, top, ""), "");
    return LLVMBuildSub(b, top, INTRINSIC(l, "llvm.ctlz", x, zero_is_poison), "");
}

LLVMValueRef lift_glsl(Lifter *l, const Word *inst, const Type *type)
{
    LLVMValueRef x;

    switch (inst[4]) {
    case GLSLstd450Fract:
        x = real_operand(l, inst, 0, type);
        return SUB(x, INTRINSIC(l, "llvm.floor", x));
    case GLSLstd450FaceForward:
    case GLSLstd450Reflect:
    case GLSLstd450Refract: return lift_geometry(l, inst, type);
    case GLSLstd450Determinant:
    case GLSLstd450MatrixInverse: return lift_square(l, inst);
    case GLSLstd450Modf:
    case GLSLstd450ModfStruct:
    case GLSLstd450Frexp:
    case GLSLstd450FrexpStruct: return lift_split(l, inst, type);
    case GLSLstd450SSign:
    case GLSLstd450FindILsb:
    case GLSLstd450FindSMsb:
    case GLSLstd450FindUMsb: return lift_integer(l, inst, type);
    default: return lift_packing(l, inst);
    }
}

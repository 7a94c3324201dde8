/* Arithmetic, comparisons and conversions: the selection table backwards, and the instructions
 * that LLVM needs several for. */
#include "lift/calls.h"

#define WHOLE_NUMBERS (INTEGERS | BOOLS)

typedef struct Operation {
    SpvOp op;
    enum { NO_ROW, BINARY_ROW, COMPARE_ROW, CAST_ROW } form;
    unsigned code; /* an LLVMOpcode or a predicate */
} Operation;

static const Operation rows[] = {
    {SpvOpNop},
#define BINARY(llvm, numbers, bools, ...)                                                          \
    {SpvOp##numbers, BINARY_ROW, LLVM##llvm}, {SpvOp##bools, BINARY_ROW, LLVM##llvm},
#define COMPARE(llvm, numbers, bools, ...)                                                         \
    {SpvOp##numbers, COMPARE_ROW, LLVM##llvm}, {SpvOp##bools, COMPARE_ROW, LLVM##llvm},
#define CAST(llvm, op, ...) {SpvOp##op, CAST_ROW, LLVM##llvm},
#include "isel/instructions.def"
};

/* Where rows share an opcode the last is the plainest: LogicalAnd is `and`, not `mul`. */
void index_arithmetic(Lifter *l)
{
    for (size_t i = 1; i < LENGTH(rows); i++)
        if (rows[i].op != SpvOpNop && rows[i].op < LENGTH(l->arithmetic_rows))
            l->arithmetic_rows[rows[i].op] = (uint8_t)i;
}

/* ---- Flags */

void apply_fast_math(Lifter *l, Id id, LLVMValueRef value)
{
    static const struct {
        Word spirv;
        LLVMFastMathFlags llvm;
    } flags[] = {
        {SpvFPFastMathModeNotNaNMask, LLVMFastMathNoNaNs},
        {SpvFPFastMathModeNotInfMask, LLVMFastMathNoInfs},
        {SpvFPFastMathModeNSZMask, LLVMFastMathNoSignedZeros},
        {SpvFPFastMathModeAllowRecipMask, LLVMFastMathAllowReciprocal},
        {SpvFPFastMathModeFastMask, LLVMFastMathAll},
        {SpvFPFastMathModeAllowContractMask, LLVMFastMathAllowContract},
        {SpvFPFastMathModeAllowReassocMask, LLVMFastMathAllowReassoc},
    };
    bool contracts = l->is_shader && !find_note(l, id, SpvDecorationNoContraction);
    Word mode = note_value(l, id, SpvDecorationFPFastMathMode,
                           contracts ? SpvFPFastMathModeAllowContractMask : 0);
    LLVMFastMathFlags result = 0;

    if ((!mode && !l->is_shader) || !LLVMIsAInstruction(value) ||
        !LLVMCanValueUseFastMathFlags(value))
        return;
    for (size_t i = 0; i < LENGTH(flags); i++)
        result |= mode & flags[i].spirv ? flags[i].llvm : 0;
    /* Vulkan's functions are as approximate as LLVM's may be. */
    if (l->is_shader && LLVMIsACallInst(value))
        result |= LLVMFastMathApproxFunc;
    LLVMSetFastMathFlags(value, result);
}

static void apply_wrap_flags(Lifter *l, Id id, LLVMValueRef value, LLVMOpcode op)
{
    if (!lifted(l, id)->notes || !LLVMIsAInstruction(value) ||
        (op != LLVMAdd && op != LLVMSub && op != LLVMMul && op != LLVMShl))
        return;
    LLVMSetNSW(value, find_note(l, id, SpvDecorationNoSignedWrap) != nullptr);
    LLVMSetNUW(value, find_note(l, id, SpvDecorationNoUnsignedWrap) != nullptr);
}

LLVMValueRef float_operation(Lifter *l, LLVMOpcode op, LLVMValueRef a, LLVMValueRef b)
{
    LLVMValueRef value = LLVMBuildBinOp(l->builder, op, a, b, "");

    apply_fast_math(l, l->m->current[2], value);
    return value;
}

/* ---- The table's rows */

static LLVMValueRef like_result(Lifter *l, Id id, const Type *type, unsigned kinds)
{
    require_kind(l, type->llvm, kinds, "the result");
    return typed_value(l, id, type->llvm);
}

/* An integer of any width for each lane of the result, or one for all. */
static LLVMValueRef bit_count_operand(Lifter *l, Id id, LLVMTypeRef type)
{
    LLVMValueRef count = broadcast(l, value_like(l, id, WHOLE_NUMBERS, 0), type);

    if (with_lanes_of(scalar_of(type), LLVMTypeOf(count)) != type)
        REJECT(l, "%%%u must have as many components as the result", id);
    return fit_integer(l, count, type, false);
}

static LLVMValueRef lift_binary(Lifter *l, const Word *inst, const Type *type, LLVMOpcode op)
{
    bool is_float =
        op == LLVMFAdd || op == LLVMFSub || op == LLVMFMul || op == LLVMFDiv || op == LLVMFRem;
    bool is_shift = op == LLVMShl || op == LLVMLShr || op == LLVMAShr;
    LLVMValueRef a = like_result(l, inst[3], type, is_float ? FLOATS : WHOLE_NUMBERS);
    LLVMValueRef b =
        is_shift ? bit_count_operand(l, inst[4], type->llvm) : typed_value(l, inst[4], type->llvm);

    if (is_float)
        return float_operation(l, op, a, b);
    LLVMValueRef value = LLVMBuildBinOp(l->builder, op, a, b, "");
    apply_wrap_flags(l, inst[2], value, op);
    return value;
}

static LLVMValueRef lift_comparison(Lifter *l, const Word *inst, unsigned predicate, unsigned kinds)
{
    LLVMValueRef a = value_like(l, inst[3], kinds, 0);
    LLVMValueRef b = typed_value(l, inst[4], LLVMTypeOf(a));

    if (kinds != FLOATS)
        return LLVMBuildICmp(l->builder, predicate, a, b, "");
    LLVMValueRef value = LLVMBuildFCmp(l->builder, predicate, a, b, "");
    if (!l->is_shader)
        apply_fast_math(l, inst[2], value);
    return value;
}

static LLVMValueRef cast_operand(Lifter *l, const Word *inst, const Type *type, unsigned from,
                                 unsigned to)
{
    LLVMValueRef value = value_like(l, inst[3], from, 0);

    require_kind(l, type->llvm, to, "the result");
    if (with_lanes_of(scalar_of(type->llvm), LLVMTypeOf(value)) != type->llvm)
        REJECT(l, "%%%u must have as many components as the result", inst[3]);
    return value;
}

/* A rounding mode or saturation makes it one of OpenCL's convert_ functions. */
static LLVMValueRef convert_explicitly(Lifter *l, const Word *inst, const Type *type,
                                       LLVMValueRef value)
{
    SpvOp op = opcode_of(inst);
    bool from_unsigned = op == SpvOpConvertUToF || op == SpvOpUConvert || op == SpvOpSatConvertUToS;
    bool to_unsigned = op == SpvOpConvertFToU || op == SpvOpUConvert || op == SpvOpSatConvertSToU;
    bool saturated = op == SpvOpSatConvertSToU || op == SpvOpSatConvertUToS;
    Call call;

    if (l->dialect == FRIENDLY || !is_opencl_number(l, type->llvm) ||
        !is_opencl_number(l, LLVMTypeOf(value)))
        return call_friendly(l, inst, type);
    call.count = 0;
    pass_number(l, &call, value, from_unsigned ? AS_UNSIGNED : 0);
    const char *name =
        arena_format(l->arena, "convert_%s%s", number_type_name(l, type->llvm, to_unsigned),
                     conversion_suffix(l, inst[2], saturated));
    return call_mangled(l, name, &call, type->llvm, NO_EFFECTS);
}

static LLVMValueRef convert_number(Lifter *l, const Word *inst, const Type *type, LLVMOpcode op)
{
    bool between_floats = op == LLVMFPTrunc || op == LLVMFPExt;
    bool from_float = between_floats || op == LLVMFPToUI || op == LLVMFPToSI;
    bool to_float = between_floats || op == LLVMUIToFP || op == LLVMSIToFP;
    LLVMValueRef value = cast_operand(l, inst, type, from_float ? FLOATS : WHOLE_NUMBERS,
                                      to_float ? FLOATS : WHOLE_NUMBERS);

    if (lifted(l, inst[2])->notes && *conversion_suffix(l, inst[2], false))
        return convert_explicitly(l, inst, type, value);
    if (from_float != to_float)
        return LLVMBuildCast(l->builder, op, value, type->llvm, "");
    return to_float ? fit_float(l, value, type->llvm)
                    : fit_integer(l, value, type->llvm, op == LLVMSExt);
}

static LLVMValueRef lift_bitcast(Lifter *l, const Word *inst, const Type *type)
{
    LLVMValueRef value = value_of(l, inst[3]);
    LLVMTypeRef from = LLVMTypeOf(value);
    LLVMTypeRef to = type->llvm;

    if (from == to)
        return value;
    if (!kind_of(from) || !kind_of(to))
        return call_friendly(l, inst, type);
    if (LLVMSizeOfTypeInBits(l->layout, from) != LLVMSizeOfTypeInBits(l->layout, to))
        REJECT(l, "the operand and the result must have the same number of bits");
    if (kind_of(from) == POINTERS && kind_of(to) == POINTERS)
        return LLVMBuildPointerCast(l->builder, cast_operand(l, inst, type, POINTERS, POINTERS), to,
                                    "");
    if (kind_of(from) == POINTERS)
        value = LLVMBuildPtrToInt(l->builder, value, with_lanes_of(l->size_type, from), "");
    if (kind_of(to) != POINTERS)
        return LLVMBuildBitCast(l->builder, value, to, "");
    value = LLVMBuildBitCast(l->builder, value, with_lanes_of(l->size_type, to), "");
    return LLVMBuildIntToPtr(l->builder, value, to, "");
}

static LLVMValueRef lift_cast(Lifter *l, const Word *inst, const Type *type, LLVMOpcode op)
{
    LLVMBuilderRef b = l->builder;
    LLVMTypeRef to = type->llvm;

    switch (op) {
    case LLVMBitCast: return lift_bitcast(l, inst, type);
    case LLVMPtrToInt:
    case LLVMPtrToAddr:
        return LLVMBuildPtrToInt(b, cast_operand(l, inst, type, POINTERS, WHOLE_NUMBERS), to, "");
    case LLVMIntToPtr:
        return LLVMBuildIntToPtr(b, cast_operand(l, inst, type, WHOLE_NUMBERS, POINTERS), to, "");
    case LLVMAddrSpaceCast:
        return LLVMBuildPointerCast(b, cast_operand(l, inst, type, POINTERS, POINTERS), to, "");
    default: return convert_number(l, inst, type, op);
    }
}

/* ---- More than one instruction */

/* The remainder that has the divisor's sign. */
static LLVMValueRef lift_signed_modulo(Lifter *l, const Word *inst, const Type *type)
{
    LLVMBuilderRef b = l->builder;
    LLVMValueRef rest = lift_binary(l, inst, type, LLVMSRem);
    LLVMValueRef divisor = value_of(l, inst[4]);
    LLVMValueRef zero = LLVMConstNull(type->llvm);
    LLVMValueRef differs =
        LLVMBuildICmp(b, LLVMIntSLT, LLVMBuildXor(b, rest, divisor, ""), zero, "");
    LLVMValueRef moves = LLVMBuildAnd(b, differs, LLVMBuildIsNotNull(b, rest, ""), "");

    return LLVMBuildAdd(b, rest, LLVMBuildSelect(b, moves, divisor, zero, ""), "");
}

static LLVMValueRef lift_float_modulo(Lifter *l, const Word *inst, const Type *type)
{
    LLVMBuilderRef b = l->builder;
    LLVMValueRef x = like_result(l, inst[3], type, FLOATS);
    LLVMValueRef y = typed_value(l, inst[4], type->llvm);

    /* Vulkan defines it by this formula. */
    if (l->is_shader) {
        LLVMValueRef quotient = float_operation(l, LLVMFDiv, x, y);
        return float_operation(
            l, LLVMFSub, x, float_operation(l, LLVMFMul, y, INTRINSIC(l, "llvm.floor", quotient)));
    }
    LLVMValueRef rest = LLVMBuildFRem(b, x, y, "");
    LLVMValueRef signed_rest = INTRINSIC(l, "llvm.copysign", rest, y);
    LLVMValueRef differs = LLVMBuildFCmp(b, LLVMRealONE, rest, signed_rest, "");
    return LLVMBuildSelect(b, differs, LLVMBuildFAdd(b, rest, y, ""), signed_rest, "");
}

/* The result is a structure of the low half and the carry, borrow or high half. */
static LLVMValueRef lift_extended(Lifter *l, const Word *inst, const Type *type)
{
    LLVMBuilderRef b = l->builder;
    SpvOp op = opcode_of(inst);
    const Type *half = part_type(l, type, 0);
    LLVMValueRef x = like_result(l, inst[3], half, WHOLE_NUMBERS);
    LLVMValueRef y = typed_value(l, inst[4], part_type(l, type, 1)->llvm);
    LLVMValueRef low;
    LLVMValueRef high;

    if (LLVMTypeOf(y) != half->llvm)
        REJECT(l, "the two members of the result must have the same type");
    if (op == SpvOpIAddCarry || op == SpvOpISubBorrow) {
        low = LLVMBuildBinOp(b, op == SpvOpIAddCarry ? LLVMAdd : LLVMSub, x, y, "");
        high = LLVMBuildICmp(b, LLVMIntULT, op == SpvOpIAddCarry ? low : x, y, "");
    } else {
        unsigned bits = lane_bits(l, half->llvm);
        LLVMTypeRef wide = with_lanes_of(LLVMIntTypeInContext(l->context, 2 * bits), half->llvm);
        LLVMValueRef wide_x = fit_integer(l, x, wide, op == SpvOpSMulExtended);
        LLVMValueRef product =
            LLVMBuildMul(b, wide_x, fit_integer(l, y, wide, op == SpvOpSMulExtended), "");
        low = fit_integer(l, product, half->llvm, false);
        high = LLVMBuildLShr(b, product, integers(l, wide, bits), "");
    }
    high = fit_integer(l, high, half->llvm, false);
    return set_part(l, set_part(l, LLVMGetPoison(type->llvm), 0, low), 1, high);
}

/* A shift by the whole width, which an empty or a full field needs, is poison in LLVM. */
static LLVMValueRef shift_or_zero(Lifter *l, LLVMOpcode op, LLVMValueRef value, LLVMValueRef count)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef fits =
        LLVMBuildICmp(l->builder, LLVMIntULT, count, integers(l, type, lane_bits(l, type)), "");

    return LLVMBuildSelect(l->builder, fits, LLVMBuildBinOp(l->builder, op, value, count, ""),
                           LLVMConstNull(type), "");
}

static LLVMValueRef lift_bit_field(Lifter *l, const Word *inst, const Type *type)
{
    LLVMBuilderRef b = l->builder;
    uint32_t last = length_of(inst) - 1;
    LLVMValueRef base = like_result(l, inst[3], type, INTEGERS);
    LLVMValueRef offset = bit_count_operand(l, inst[last - 1], type->llvm);
    LLVMValueRef count = bit_count_operand(l, inst[last], type->llvm);
    LLVMValueRef spare =
        LLVMBuildSub(b, integers(l, type->llvm, lane_bits(l, type->llvm)), count, "");

    if (opcode_of(inst) != SpvOpBitFieldInsert) {
        LLVMValueRef at_top = shift_or_zero(l, LLVMShl, base, LLVMBuildSub(b, spare, offset, ""));
        return shift_or_zero(l, opcode_of(inst) == SpvOpBitFieldSExtract ? LLVMAShr : LLVMLShr,
                             at_top, spare);
    }
    LLVMValueRef ones = shift_or_zero(l, LLVMLShr, LLVMConstAllOnes(type->llvm), spare);
    LLVMValueRef mask = shift_or_zero(l, LLVMShl, ones, offset);
    LLVMValueRef field = shift_or_zero(l, LLVMShl, typed_value(l, inst[4], type->llvm), offset);
    LLVMValueRef kept = LLVMBuildAnd(b, base, LLVMBuildNot(b, mask, ""), "");
    return LLVMBuildOr(b, kept, LLVMBuildAnd(b, field, mask, ""), "");
}

static LLVMValueRef lift_reduction(Lifter *l, const Word *inst, LLVMOpcode op)
{
    LLVMValueRef vector = value_like(l, inst[3], BOOLS, 0);
    LLVMValueRef result = get_part(l, vector, 0);

    spend(l, lanes_of(LLVMTypeOf(vector)));
    for (unsigned i = 1; i < lanes_of(LLVMTypeOf(vector)); i++)
        result = LLVMBuildBinOp(l->builder, op, result, get_part(l, vector, i), "");
    return result;
}

/* What is too small for a normal half becomes zero. */
static LLVMValueRef lift_quantize(Lifter *l, const Word *inst, const Type *type)
{
    LLVMBuilderRef b = l->builder;
    LLVMValueRef x = like_result(l, inst[3], type, FLOATS);
    LLVMValueRef half =
        fit_float(l, x, with_lanes_of(LLVMHalfTypeInContext(l->context), type->llvm));
    LLVMValueRef rounded = fit_float(l, half, type->llvm);
    LLVMValueRef below = LLVMBuildFCmp(b, LLVMRealOLT, x, reals(l, type->llvm, 0x1p-14), "");
    LLVMValueRef above = LLVMBuildFCmp(b, LLVMRealOGT, x, reals(l, type->llvm, -0x1p-14), "");
    LLVMValueRef zero = LLVMBuildFMul(b, x, LLVMConstNull(type->llvm), "");

    return LLVMBuildSelect(b, LLVMBuildAnd(b, below, above, ""), zero, rounded, "");
}

static LLVMValueRef lift_select(Lifter *l, const Word *inst, const Type *type)
{
    LLVMValueRef condition = value_like(l, inst[3], BOOLS, 0);
    LLVMValueRef if_true = typed_value(l, inst[4], type->llvm);
    LLVMValueRef if_false = typed_value(l, inst[5], type->llvm);

    if (LLVMTypeOf(condition) != l->i1)
        typed_value(l, inst[3], with_lanes_of(l->i1, type->llvm));
    return LLVMBuildSelect(l->builder, condition, if_true, if_false, "");
}

static LLVMValueRef lift_one_operand(Lifter *l, const Word *inst, const Type *type)
{
    LLVMBuilderRef b = l->builder;
    LLVMValueRef value;

    switch (opcode_of(inst)) {
    case SpvOpNot:
    case SpvOpLogicalNot: return LLVMBuildNot(b, like_result(l, inst[3], type, WHOLE_NUMBERS), "");
    case SpvOpSNegate: return LLVMBuildNeg(b, like_result(l, inst[3], type, WHOLE_NUMBERS), "");
    case SpvOpFNegate:
        value = LLVMBuildFNeg(b, like_result(l, inst[3], type, FLOATS), "");
        apply_fast_math(l, inst[2], value);
        return value;
    case SpvOpAny: return lift_reduction(l, inst, LLVMOr);
    case SpvOpAll: return lift_reduction(l, inst, LLVMAnd);
    case SpvOpQuantizeToF16: return lift_quantize(l, inst, type);
    case SpvOpBitReverse:
        value = like_result(l, inst[3], type, INTEGERS);
        return INTRINSIC(l, "llvm.bitreverse", value);
    case SpvOpArithmeticFenceEXT:
        value = like_result(l, inst[3], type, FLOATS);
        return INTRINSIC(l, "llvm.arithmetic.fence", value);
    case SpvOpFreezeKHR: return LLVMBuildFreeze(b, value_of(l, inst[3]), "");
    case SpvOpExpectKHR: return value_of(l, inst[3]);
    case SpvOpAssumeTrueKHR:
        value = typed_value(l, inst[1], l->i1);
        return call_intrinsic(l, "llvm.assume", nullptr, 0, &value, 1);
    case SpvOpSatConvertSToU:
    case SpvOpSatConvertUToS:
        return convert_explicitly(l, inst, type, cast_operand(l, inst, type, INTEGERS, INTEGERS));
    case SpvOpGenericCastToPtr:
    case SpvOpPtrCastToCrossWorkgroupINTEL:
    case SpvOpCrossWorkgroupCastToPtrINTEL: return lift_cast(l, inst, type, LLVMAddrSpaceCast);
    default: return nullptr;
    }
}

LLVMValueRef lift_arithmetic(Lifter *l, const Word *inst, const Type *type)
{
    SpvOp op = opcode_of(inst);
    const Operation *row = &rows[op < LENGTH(l->arithmetic_rows) ? l->arithmetic_rows[op] : 0];

    if (is_tile(type) && op != SpvOpSelect)
        return nullptr;
    switch (row->form) {
    case BINARY_ROW: return lift_binary(l, inst, type, row->code);
    case CAST_ROW: return lift_cast(l, inst, type, row->code);
    case COMPARE_ROW:
        return lift_comparison(l, inst, row->code, row->code < LLVMIntEQ ? FLOATS : WHOLE_NUMBERS);
    case NO_ROW: break;
    }
    switch (op) {
    case SpvOpSelect: return lift_select(l, inst, type);
    case SpvOpLessOrGreater: return lift_comparison(l, inst, LLVMRealONE, FLOATS);
    case SpvOpPtrEqual: return lift_comparison(l, inst, LLVMIntEQ, POINTERS);
    case SpvOpPtrNotEqual: return lift_comparison(l, inst, LLVMIntNE, POINTERS);
    case SpvOpSMod: return lift_signed_modulo(l, inst, type);
    case SpvOpFMod: return lift_float_modulo(l, inst, type);
    case SpvOpIAddCarry:
    case SpvOpISubBorrow:
    case SpvOpUMulExtended:
    case SpvOpSMulExtended: return lift_extended(l, inst, type);
    case SpvOpBitFieldInsert:
    case SpvOpBitFieldSExtract:
    case SpvOpBitFieldUExtract: return lift_bit_field(l, inst, type);
    case SpvOpFmaKHR: {
        LLVMValueRef a = like_result(l, inst[3], type, FLOATS);
        LLVMValueRef b = typed_value(l, inst[4], type->llvm);
        LLVMValueRef c = typed_value(l, inst[5], type->llvm);
        return INTRINSIC(l, "llvm.fma", a, b, c);
    }
    default: return lift_one_operand(l, inst, type);
    }
}

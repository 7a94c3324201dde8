/* Linear algebra. A matrix is an array of its columns. */
#include "lift/calls.h"

static LLVMValueRef scaled(Lifter *l, LLVMValueRef vector, LLVMValueRef scalar)
{
    return float_operation(l, LLVMFMul, vector, broadcast(l, scalar, LLVMTypeOf(vector)));
}

LLVMValueRef dot_product(Lifter *l, LLVMValueRef a, LLVMValueRef b)
{
    LLVMValueRef products = float_operation(l, LLVMFMul, a, b);
    LLVMValueRef sum = get_part(l, products, 0);

    spend(l, lanes_of(LLVMTypeOf(a)));
    for (unsigned i = 1; i < lanes_of(LLVMTypeOf(a)); i++)
        sum = float_operation(l, LLVMFAdd, sum, get_part(l, products, i));
    return sum;
}

static const Type *matrix_type(Lifter *l, const Type *type)
{
    if (type->op != SpvOpTypeMatrix)
        REJECT(l, "the type %%%u must be a matrix", type->inst[1]);
    return type;
}

static LLVMTypeRef row_type(const Type *matrix)
{
    return LLVMVectorType(matrix->element->element->llvm, (unsigned)matrix->count);
}

static LLVMValueRef times_vector(Lifter *l, Id matrix, LLVMValueRef vector)
{
    const Type *type = matrix_type(l, value_type(l, matrix));
    LLVMValueRef sum = nullptr;

    if (LLVMTypeOf(vector) != row_type(type))
        REJECT(l, "the right operand must have a component for each column of %%%u", matrix);
    for (unsigned i = 0; i < type->count; i++) {
        LLVMValueRef column = get_part(l, value_of(l, matrix), i);
        LLVMValueRef term = scaled(l, column, get_part(l, vector, i));
        sum = sum ? float_operation(l, LLVMFAdd, sum, term) : term;
    }
    return sum;
}

static LLVMValueRef vector_times(Lifter *l, const Word *inst)
{
    const Type *type = matrix_type(l, value_type(l, inst[4]));
    LLVMValueRef vector = typed_value(l, inst[3], type->element->llvm);
    LLVMValueRef row = LLVMGetPoison(row_type(type));

    for (unsigned i = 0; i < type->count; i++)
        row = set_part(l, row, i, dot_product(l, vector, get_part(l, value_of(l, inst[4]), i)));
    return row;
}

static LLVMValueRef row_of(Lifter *l, Id matrix, unsigned index)
{
    const Type *type = matrix_type(l, value_type(l, matrix));
    LLVMValueRef row = LLVMGetPoison(row_type(type));

    part_type(l, type->element, index);
    for (unsigned i = 0; i < type->count; i++)
        row = set_part(l, row, i, get_part(l, get_part(l, value_of(l, matrix), i), index));
    return row;
}

static LLVMValueRef result_column(Lifter *l, const Word *inst, const Type *type, unsigned index)
{
    LLVMValueRef left = value_of(l, inst[3]);

    switch (opcode_of(inst)) {
    case SpvOpTranspose: return row_of(l, inst[3], index);
    case SpvOpMatrixTimesScalar:
        left = get_part(l, typed_value(l, inst[3], type->llvm), index);
        return scaled(l, left, typed_value(l, inst[4], type->element->element->llvm));
    case SpvOpOuterProduct:
        left = typed_value(l, inst[3], type->element->llvm);
        return scaled(l, left, get_part(l, typed_value(l, inst[4], row_type(type)), index));
    default:
        part_type(l, matrix_type(l, value_type(l, inst[4])), index);
        return times_vector(l, inst[3], get_part(l, value_of(l, inst[4]), index));
    }
}

static LLVMValueRef by_columns(Lifter *l, const Word *inst, const Type *type)
{
    LLVMValueRef result = LLVMGetPoison(matrix_type(l, type)->llvm);

    for (unsigned i = 0; i < type->count; i++) {
        LLVMValueRef column = result_column(l, inst, type, i);
        if (LLVMTypeOf(column) != type->element->llvm)
            REJECT(l, "the result's columns are not of the type that the operands give");
        result = set_part(l, result, i, column);
    }
    return result;
}

LLVMValueRef lift_matrix(Lifter *l, const Word *inst, const Type *type)
{
    LLVMValueRef vector;

    switch (opcode_of(inst)) {
    case SpvOpVectorTimesScalar:
        vector = value_like(l, inst[3], FLOATS, 0);
        return scaled(l, vector, typed_value(l, inst[4], scalar_of(LLVMTypeOf(vector))));
    case SpvOpMatrixTimesVector: return times_vector(l, inst[3], value_of(l, inst[4]));
    case SpvOpVectorTimesMatrix: return vector_times(l, inst);
    case SpvOpMatrixTimesScalar:
    case SpvOpMatrixTimesMatrix:
    case SpvOpOuterProduct:
    case SpvOpTranspose: return is_tile(type) ? nullptr : by_columns(l, inst, type);
    default: return nullptr;
    }
}

/* What the grammar does not say of the types that IR spells target("spirv.X", ...). */
#pragma once

#include "isel/context.h"

/* The type that an instruction with these operands declares, or 0 if that would be invalid. */
Id opaque_type_id(Isel *s, LLVMTypeRef type, SpvOp declaration, Word *operands, size_t count);

/* Where things are in the definition of an image type, and of a cooperative matrix type. */
enum {
    IMAGE_SAMPLED_TYPE = 2,
    IMAGE_DIM,
    IMAGE_DEPTH,
    IMAGE_ARRAYED,
    IMAGE_MULTISAMPLED,
    IMAGE_SAMPLED,
    IMAGE_FORMAT,
    IMAGE_ACCESS
};
enum { MATRIX_COMPONENT = 2, MATRIX_SCOPE, MATRIX_ROWS, MATRIX_COLUMNS, MATRIX_USE };

/* Whether a type is a handle that this instruction declares. */
bool is_declared_by(const Isel *s, const Type *type, SpvOp declaration);
bool is_matrix(const Isel *s, const Type *type);
/* Whether both are cooperative matrices, and differ at most in their components. */
bool are_matrices_alike(const Isel *s, const Type *first, const Type *second);
/* The scalar of a cooperative matrix, a vector or a scalar. */
const Type *component_of(Isel *s, const Type *type);

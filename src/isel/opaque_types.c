#include "isel/opaque_types.h"

#include "isel/annotations.h"
#include "isel/globals/symbols.h"

bool is_declared_by(const Isel *s, const Type *type, SpvOp declaration)
{
    return type->kind == HANDLE && opcode_of(definition_of(s->pool, type->id)) == declaration;
}

bool is_matrix(const Isel *s, const Type *type)
{
    return is_declared_by(s, type, SpvOpTypeCooperativeMatrixKHR);
}

bool are_matrices_alike(const Isel *s, const Type *first, const Type *second)
{
    return is_matrix(s, first) && is_matrix(s, second) &&
           memcmp(definition_of(s->pool, first->id) + MATRIX_SCOPE,
                  definition_of(s->pool, second->id) + MATRIX_SCOPE,
                  (MATRIX_USE + 1 - MATRIX_SCOPE) * sizeof(Word)) == 0;
}

const Type *component_of(Isel *s, const Type *type)
{
    return is_matrix(s, type) ? type_of(s, LLVMGetTargetExtTypeTypeParam(type->llvm, 0))
                              : type->scalar;
}

/* Null unless the type has one parameter that is a type, and that is a scalar number or void. */
static const Type *element_of(Isel *s, LLVMTypeRef type)
{
    const Type *element = LLVMGetTargetExtTypeNumTypeParams(type) == 1
                              ? type_of(s, LLVMGetTargetExtTypeTypeParam(type, 0))
                              : nullptr;

    return element && element->kind <= FLOAT && !element->is_vector && !is_bool(element) ? element
                                                                                         : nullptr;
}

static void check_group_sizes(Isel *s)
{
    FOR_EACH (global, &s->globals)
        if (LLVMIsAFunction(*global) && is_kernel(*global) && !LLVMIsDeclaration(*global) &&
            !find_metadata(s, *global, "reqd_work_group_size"))
            REFUSE(s, "a work-group's cooperative matrix needs reqd_work_group_size on '%s'",
                   name_of(*global));
}

static Id matrix_type_id(Isel *s, LLVMTypeRef type, Word *operands, size_t count)
{
    const Type *component = element_of(s, type);
    Pool *pool = s->pool;

    if (!component || component->kind == VOID)
        return 0;

    bool is_bfloat = component->fraction_bits == 7;
    SpvScope scope = LLVMGetTargetExtTypeIntParam(type, 0);
    if ((component->form != LEGAL && !is_bfloat) ||
        (scope != SpvScopeWorkgroup && scope != SpvScopeSubgroup))
        return 0;
    if (scope == SpvScopeWorkgroup)
        check_group_sizes(s);
    if (is_bfloat)
        operands[MATRIX_COMPONENT - 1] =
            INTERN(pool, SpvOpTypeFloat, SELF, 16, SpvFPEncodingBFloat16KHR);

    uint32_t start = pool->draft.count;
    append_instruction(s->arena, &pool->draft, SpvOpTypeCooperativeMatrixKHR, operands, count);
    if (is_bfloat)
        DRAFT(pool, SpvOpCapability, SpvCapabilityBFloat16CooperativeMatrixKHR);
    return intern_draft(pool, start);
}

static Id image_type_id(Isel *s, LLVMTypeRef type, const Word *operands, size_t count)
{
    const Type *element = element_of(s, type);
    uint32_t start = s->pool->draft.count;

    if (!element || element->form != LEGAL || operands[IMAGE_DEPTH - 1] > 2 ||
        operands[IMAGE_ARRAYED - 1] > 1 || operands[IMAGE_MULTISAMPLED - 1] > 1 ||
        operands[IMAGE_SAMPLED - 1] > 2)
        return 0;
    if (operands[IMAGE_MULTISAMPLED - 1] && s->target->opencl_version &&
        s->target->opencl_version < 30)
        REFUSE(s, "%s has no multisampled images", s->target->environment);
    append_instruction(s->arena, &s->pool->draft, SpvOpTypeImage, operands, count);
    if (!s->vulkan)
        DRAFT(s->pool, SpvOpCapability,
              operands[IMAGE_ACCESS - 1] == SpvAccessQualifierReadWrite
                  ? SpvCapabilityImageReadWrite
                  : SpvCapabilityImageBasic);
    return intern_draft(s->pool, start);
}

Id opaque_type_id(Isel *s, LLVMTypeRef type, SpvOp declaration, Word *operands, size_t count)
{
    switch (declaration) {
    case SpvOpTypeImage: return image_type_id(s, type, operands, count);
    case SpvOpTypeCooperativeMatrixKHR: return matrix_type_id(s, type, operands, count);
    case SpvOpTypeSampler:
    case SpvOpTypeEvent:
    case SpvOpTypeDeviceEvent:
    case SpvOpTypeReserveId:
    case SpvOpTypeQueue:
    case SpvOpTypePipe:
    case SpvOpTypePipeStorage:
    case SpvOpTypeNamedBarrier:
    case SpvOpTypeTaskSequenceALTERA:
        return LLVMGetTargetExtTypeNumTypeParams(type)
                   ? 0
                   : intern_instruction(s->pool, declaration, operands, count);
    default: return 0;
    }
}

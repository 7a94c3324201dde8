/* A handle is the address of a variable that stands for the resource; see flat.h. */
#include "isel/handles.h"

#include "isel/builtins/builtins.h"
#include "isel/globals/symbols.h"
#include "isel/legalise/atomic.h"
#include "isel/legalise/shorthand.h"

static bool is_extension_type(LLVMTypeRef type, const char *name, unsigned integers)
{
    return LLVMGetTypeKind(type) == LLVMTargetExtTypeKind &&
           strcmp(LLVMGetTargetExtTypeName(type), name) == 0 &&
           LLVMGetTargetExtTypeNumTypeParams(type) == 1 &&
           LLVMGetTargetExtTypeNumIntParams(type) == integers &&
           LLVMTypeIsSized(LLVMGetTargetExtTypeTypeParam(type, 0));
}

bool is_buffer_handle(LLVMTypeRef type)
{
    return is_extension_type(type, "spirv.VulkanBuffer", BUFFER_PARAMETERS);
}

bool is_texel_handle(LLVMTypeRef type)
{
    return (is_extension_type(type, "spirv.Image", TEXELS_PARAMETERS) ||
            is_extension_type(type, "spirv.SignedImage", TEXELS_PARAMETERS)) &&
           LLVMGetTargetExtTypeIntParam(type, TEXELS_DIMENSION) == SpvDimBuffer;
}

uint64_t element_size_of(LLVMTargetDataRef layout, LLVMTypeRef handle)
{
    if (!is_buffer_handle(handle))
        return TEXEL_SIZE;

    LLVMTypeRef contents = LLVMGetTargetExtTypeTypeParam(handle, 0);
    bool is_array = LLVMGetTypeKind(contents) == LLVMArrayTypeKind;
    return LLVMABISizeOfType(layout, is_array ? LLVMGetElementType(contents) : contents);
}

static void check_handle(Isel *s, const Op *op, const Type *type)
{
    if (!s->vulkan)
        REFUSE(s, "llvm.%s is for shaders; compile for a Vulkan target", op->row->name);
    if (!is_buffer_handle(type->llvm) && !is_texel_handle(type->llvm))
        REFUSE(s, "llvm.%s takes a buffer's handle, and not %s", op->row->name, type_name(s, type));
}

/* Binding has put the resource's variable in place of its name, where it could. */
Value select_handle(Isel *s, const Op *op)
{
    LLVMValueRef name = op->count == 5 ? strip_casts(LLVMGetOperand(op->call, 4)) : nullptr;

    check_handle(s, op, op->type);
    if (!name || type_of_value(s, name)->space != SPACE_STORAGE_BUFFER)
        REFUSE(s, "a resource must have a constant binding, in a module with a \"hlsl.shader\" "
                  "function; let clang inline the function that makes the handle");
    return legal(op->type, EMIT(s->b, SpvOpResourceHandle, op->type->id,
                                address_of_variable(s, name).id, op->args[3].id));
}

static Value address_in(Isel *s, const Op *op, Value index, const Type *pointer)
{
    LLVMTypeRef handle = op->args[0].type->llvm;
    uint64_t field = 0;

    check_handle(s, op, op->args[0].type);

    Value start = legal(pointer, EMIT(s->b, SpvOpBitcast, pointer->id, op->args[0].id));
    const Type *contents = type_of(s, LLVMGetTargetExtTypeTypeParam(handle, 0));
    if (contents->kind != STRUCT)
        return add_index(s, start, index, element_size_of(s->layout, handle), true);
    if (!is_constant(s, index, &field) || field >= contents->count)
        REFUSE(s, "the index into a buffer that holds a structure must be a member's number");
    return add_offset(s, start, (int64_t)contents->offsets[field], true);
}

Value select_element_address(Isel *s, const Op *op)
{
    return address_in(s, op, op->args[1], op->type);
}

Value select_texel_access(Isel *s, const Op *op)
{
    Value address = address_in(s, op, op->args[1], pointer_type(s, SPACE_STORAGE_BUFFER));
    Access access = {is_texel_handle(op->args[0].type->llvm) ? TEXEL_SIZE : 1};

    if (op->count == 2)
        return load(s, op->type, address, access);
    store(s, address, op->args[2], access);
    return nothing(s);
}

/* The result is the index of the element that is added or taken. */
Value select_update_counter(Isel *s, const Op *op)
{
    Value none = zero(s, s->i32);
    Value counter = address_in(s, op, none, pointer_type(s, SPACE_STORAGE_BUFFER));
    Value step = resize(s, op->args[1], s->i32, SEXT);
    Ordering relaxed = {scope_id(s, SpvScopeDevice), none.id, none.id};
    Value old = update_atomically(s, LLVMAtomicRMWBinOpAdd, counter, step, relaxed);
    uint64_t bits = 0;

    if (is_constant(s, step, &bits))
        return (int32_t)bits < 0 ? ADD(old, step) : old;
    return CHOOSE(is_negative(s, step), ADD(old, step), old);
}

Value select_element_count(Isel *s, const Op *op)
{
    check_handle(s, op, op->args[0].type);

    uint64_t size = element_size_of(s->layout, op->args[0].type->llvm);
    return legal(op->type, EMIT(s->b, SpvOpResourceLength, op->type->id, op->args[0].id,
                                (Word)MIN(MAX(size, 1), INT32_MAX)));
}

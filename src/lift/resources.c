/* A Vulkan module's buffers, images and samplers, in the form that clang gives HLSL's: a handle
 * from llvm.spv.resource.handlefrombinding, and for a buffer a pointer from that. */
#include "lift/calls.h"

bool is_descriptor(const Lifter *l, const Word *inst)
{
    return l->is_shader && is_variable(inst) &&
           (inst[3] == SpvStorageClassStorageBuffer || inst[3] == SpvStorageClassUniform ||
            inst[3] == SpvStorageClassUniformConstant);
}

static bool is_only_an_array(const Type *block)
{
    return block->count == 1 && block->members[0].type->op == SpvOpTypeRuntimeArray &&
           block->members[0].offset == 0;
}

/* A storage buffer's handle has an array's type. Any other block is seen as an array of words. */
static LLVMTypeRef buffer_type(Lifter *l, const Word *variable, const Type *block)
{
    Id id = variable[2];
    bool is_storage = variable[3] == SpvStorageClassStorageBuffer ||
                      find_note(l, block->inst[1], SpvDecorationBufferBlock);
    bool is_writable =
        is_storage && !find_note(l, id, SpvDecorationNonWritable) && block->is_writable;
    LLVMTypeRef contents = !is_storage               ? block->memory
                           : is_only_an_array(block) ? block->members[0].type->memory
                                                     : LLVMArrayType2(l->i32, 0);
    unsigned numbers[] = {is_storage ? SpvStorageClassStorageBuffer : SpvStorageClassUniform,
                          is_writable};

    lifted(l, id)->is_shared = find_note(l, id, SpvDecorationCoherent) ||
                               find_note(l, id, SpvDecorationVolatile) || block->is_shared;
    return LLVMTargetExtTypeInContext(l->context, "spirv.VulkanBuffer", &contents, 1, numbers, 2);
}

static LLVMValueRef name_constant(Lifter *l, Id variable, const Type *type)
{
    const char *name =
        *debug_name(l, variable) ? debug_name(l, variable) : debug_name(l, type->inst[1]);
    Lifted *known = lifted(l, variable);

    if (known->symbol)
        return known->symbol;
    spend(l, strlen(name) / 16);
    LLVMValueRef text = LLVMConstStringInContext2(l->context, name, strlen(name), false);
    known->symbol = LLVMAddGlobalInAddressSpace(l->module, LLVMTypeOf(text), ".str", 0);
    LLVMSetInitializer(known->symbol, text);
    LLVMSetGlobalConstant(known->symbol, true);
    LLVMSetLinkage(known->symbol, LLVMInternalLinkage);
    return known->symbol;
}

static LLVMValueRef bind(Lifter *l, const Word *variable, LLVMValueRef index)
{
    const Word *set = find_note(l, variable[2], SpvDecorationDescriptorSet);
    const Word *binding = find_note(l, variable[2], SpvDecorationBinding);
    const Type *declared = variable_type(l, variable);
    const Type *type = index ? declared->element : declared;
    bool is_buffer = variable[3] != SpvStorageClassUniformConstant;

    if (!set || !binding)
        REJECT(l, "%%%u needs a DescriptorSet and a Binding", variable[2]);
    if (!type || (is_buffer ? type->op != SpvOpTypeStruct : !is_handle(type)))
        REJECT(l, "%%%u must be a block, an image or a sampler, or one element of an array of them",
               variable[2]);

    LLVMTypeRef handle_type = is_buffer ? buffer_type(l, variable, type) : type->llvm;
    LLVMValueRef arguments[] = {int32(l, *set), int32(l, *binding),
                                int32(l, !index            ? 1
                                         : declared->count ? declared->count
                                                           : UINT32_MAX),
                                index ? index : l->zero, name_constant(l, variable[2], type)};
    LLVMValueRef handle = call_intrinsic(l, "llvm.spv.resource.handlefrombinding", &handle_type, 1,
                                         arguments, LENGTH(arguments));
    if (!is_buffer)
        return handle;
    return call_intrinsic(l, "llvm.spv.resource.getpointer",
                          (LLVMTypeRef[]){type_named(l, variable[1])->llvm, handle_type}, 2,
                          (LLVMValueRef[]){handle, l->zero}, 2);
}

LLVMValueRef open_descriptor(Lifter *l, const Word *variable, Id index)
{
    if (!l->block)
        REJECT(l, "the descriptor %%%u has no constant address", variable[2]);
    if (index) {
        LLVMValueRef element = fit_integer(l, scalar_integer(l, index), l->i32, false);
        if (find_note(l, index, SpvDecorationNonUniform) ||
            find_note(l, l->m->current[2], SpvDecorationNonUniform))
            element =
                call_intrinsic(l, "llvm.spv.resource.nonuniformindex", nullptr, 0, &element, 1);
        return bind(l, variable, element);
    }

    /* In the entry block, it serves the whole function. */
    LLVMBuilderRef builder = l->builder;
    LLVMBuilderRef entry_builder = at_entry(l);
    l->builder = entry_builder;
    l->entry_builder = builder;
    LLVMValueRef value = bind(l, variable, nullptr);
    l->builder = builder;
    l->entry_builder = entry_builder;
    return value;
}

static bool holds_sampler_literal(const Lifter *l, const Word *inst)
{
    return opcode_of(inst) == SpvOpVariable && initializer_of(inst) &&
           opcode_of(defining(l->m, initializer_of(inst))) == SpvOpConstantSampler;
}

bool is_deferred(Lifter *l, const Word *inst)
{
    Chain chain;

    if (!l->is_shader || !decode_chain(inst, &chain))
        return false;
    const Word *base = defining(l->m, chain.base);
    return is_descriptor(l, base) && base[3] == SpvStorageClassUniformConstant;
}

LLVMValueRef load_handle(Lifter *l, Id pointer)
{
    const Word *inst = defining(l->m, pointer);
    Chain chain;

    if (holds_sampler_literal(l, inst))
        return value_of(l, initializer_of(inst));
    if (is_descriptor(l, inst))
        return open_descriptor(l, inst, 0);
    if (!is_deferred(l, inst) || !decode_chain(inst, &chain) ||
        chain.first_index + 1 != length_of(inst))
        return nullptr;
    return open_descriptor(l, defining(l->m, chain.base), inst[chain.first_index]);
}

LLVMValueRef lift_array_length(Lifter *l, const Word *inst, const Type *type)
{
    LLVMValueRef pointer = pointer_value(l, inst[3]);
    const Type *block = sized_type(l, pointee_type(l, value_type(l, inst[3])));
    const Type *array = part_type(l, block, inst[4]);

    if (block->op != SpvOpTypeStruct || array->op != SpvOpTypeRuntimeArray || !array->stride ||
        type->op != SpvOpTypeInt)
        REJECT(l, "it must give the length of a run-time array in a structure, as an integer");
    if (!l->is_shader || !LLVMIsAIntrinsicInst(pointer) || LLVMGetNumArgOperands(pointer) != 2)
        REJECT(l, "the buffer %%%u must be a descriptor, and not a pointer that may vary", inst[3]);

    LLVMValueRef handle = LLVMGetOperand(pointer, 0);
    LLVMValueRef length = INTRINSIC(l, "llvm.spv.resource.getdimensions.x", handle);
    if (!is_only_an_array(block)) {
        length = LLVMBuildMul(l->builder, length, int32(l, sizeof(Word)), "");
        length = LLVMBuildSub(l->builder, length, int32(l, block->members[inst[4]].offset), "");
        length = LLVMBuildUDiv(l->builder, length, int32(l, array->stride), "");
    }
    return fit_integer(l, length, type->llvm, false);
}

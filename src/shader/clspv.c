/* The interface as NonSemantic.ClspvReflection, which clvk reads. A record that names a kernel must
 * come after its function, so records stand between the functions. */
#include "shader/interface.h"

#include <spirv/unified1/NonSemanticClspvReflection.h>

enum { PRINTF_BUFFER_BYTES = 1 << 20 };

/* The numbers become constants, between the leading id and the trailing one; either may be 0. */
static Id record(Builder *b, Word instruction, Id first, Id last, const Word *numbers, size_t count)
{
    Id *operands = NEW(b->arena, Id, count + 2);
    size_t used = 0;

    if (first)
        operands[used++] = first;
    for (size_t i = 0; i < count; i++)
        operands[used++] = u32_id(b->pool, numbers[i]);
    if (last)
        operands[used++] = last;
    return emit_extended(b, SET_CLSPV, instruction, void_type_id(b->pool), operands, used);
}

#define RECORD(b, name, first, last, ...)                                                          \
    record(b, NonSemanticClspvReflection##name, first, last, WORDS(__VA_ARGS__))

static void reflect_plain(Builder *b, Id kernel, Id info, uint32_t ordinal,
                          const Resource *argument, const Resource *data)
{
    bool is_address = argument->kind == RESOURCE_DEVICE_ADDRESS;
    Word instruction = is_address ? NonSemanticClspvReflectionArgumentPointerUniform
                       : data->kind == RESOURCE_UNIFORM_BUFFER
                           ? NonSemanticClspvReflectionArgumentPodUniform
                           : NonSemanticClspvReflectionArgumentPodStorageBuffer;

    if (is_address && data->kind == RESOURCE_STORAGE_BUFFER)
        fail(b->arena->failure,
             "ClspvReflection cannot describe pointers among more than %d bytes "
             "of arguments; pass the large ones in buffers",
             MAX_UNIFORM_BYTES);
    if (has_descriptor(data))
        record(b, instruction, kernel, info,
               WORDS(ordinal, data->set, data->binding, argument->offset, argument->size));
    else if (is_address)
        RECORD(b, ArgumentPointerPushConstant, kernel, info, ordinal, argument->offset,
               argument->size);
    else
        RECORD(b, ArgumentPodPushConstant, kernel, info, ordinal, argument->offset, argument->size);
}

static void reflect_format(Builder *b, Id kernel, uint32_t ordinal, uint32_t offset,
                           const Resource *data)
{
    if (!has_descriptor(data)) {
        RECORD(b, ImageArgumentInfoChannelOrderPushConstant, kernel, 0, ordinal, offset, 4);
        RECORD(b, ImageArgumentInfoChannelDataTypePushConstant, kernel, 0, ordinal, offset + 4, 4);
        return;
    }
    RECORD(b, ImageArgumentInfoChannelOrderUniform, kernel, 0, ordinal, data->set, data->binding,
           offset, 4);
    RECORD(b, ImageArgumentInfoChannelDataTypeUniform, kernel, 0, ordinal, data->set, data->binding,
           offset + 4, 4);
}

static void reflect_argument(Builder *b, Id id, const Kernel *kernel, uint32_t ordinal)
{
    static const Word bound[] = {
        [RESOURCE_STORAGE_BUFFER] = NonSemanticClspvReflectionArgumentStorageBuffer,
        [RESOURCE_UNIFORM_BUFFER] = NonSemanticClspvReflectionArgumentUniform,
        [RESOURCE_SAMPLED_IMAGE] = NonSemanticClspvReflectionArgumentSampledImage,
        [RESOURCE_STORAGE_IMAGE] = NonSemanticClspvReflectionArgumentStorageImage,
        [RESOURCE_UNIFORM_TEXEL_BUFFER] = NonSemanticClspvReflectionArgumentUniformTexelBuffer,
        [RESOURCE_STORAGE_TEXEL_BUFFER] = NonSemanticClspvReflectionArgumentStorageTexelBuffer,
        [RESOURCE_SAMPLER] = NonSemanticClspvReflectionArgumentSampler,
    };
    const Resource *argument = &kernel->arguments.at[ordinal];
    Id info = record(b, NonSemanticClspvReflectionArgumentInfo, string_id(b->pool, argument->name),
                     0, nullptr, 0);

    if (has_descriptor(argument))
        record(b, bound[argument->kind], id, info,
               WORDS(ordinal, argument->set, argument->binding));
    else if (argument->kind == RESOURCE_LOCAL)
        RECORD(b, ArgumentWorkgroup, id, info, ordinal, argument->spec_id, argument->size);
    else
        reflect_plain(b, id, info, ordinal, argument, &kernel->plain_data);
    if (argument->has_format)
        reflect_format(b, id, ordinal, argument->format_offset, &kernel->plain_data);
}

static void reflect_kernel(Builder *b, const Kernel *kernel)
{
    const uint32_t *size = kernel->workgroup_size;
    Word flags = kernel->prints ? NonSemanticClspvReflectionMayUsePrintf : 0;
    Id id = emit_extended(b, SET_CLSPV, NonSemanticClspvReflectionKernel, void_type_id(b->pool),
                          WORDS(SELF, string_id(b->pool, kernel->name),
                                u32_id(b->pool, kernel->arguments.count), u32_id(b->pool, flags),
                                string_id(b->pool, "")));

    if (kernel->dynamic_memory.name)
        fail(b->arena->failure,
             "ClspvReflection cannot describe the external work-group array of "
             "'%s'; make it an argument",
             kernel->name);
    for (uint32_t i = 0; i < kernel->arguments.count; i++)
        reflect_argument(b, id, kernel, i);
    if (*size)
        RECORD(b, PropertyRequiredWorkgroupSize, id, 0, size[0], size[1], size[2]);
}

static void reflect_formats(Builder *b, const Interface *interface)
{
    const Resource *buffer = &interface->printf_buffer;

    for (uint32_t i = 0; i < interface->formats.count; i++) {
        const Word *format = interface->formats.at[i];
        uint32_t count = length_of(format) - 2;
        Id *operands = NEW(b->arena, Id, count);
        for (uint32_t j = 0; j < count; j++)
            operands[j] = j == 1 ? format[3] : u32_id(b->pool, j ? format[2 + j] : i);
        emit_extended(b, SET_CLSPV, NonSemanticClspvReflectionPrintfInfo, void_type_id(b->pool),
                      operands, count);
    }
    if (interface->formats.count)
        RECORD(b, PrintfBufferStorageBuffer, 0, 0, buffer->set, buffer->binding,
               PRINTF_BUFFER_BYTES);
}

static void reflect_module(Builder *b, const Interface *interface)
{
    const Resource *variables = &interface->variables;

    if (interface->shares_workgroup_size)
        RECORD(b, SpecConstantWorkgroupSize, 0, 0, SPEC_WORKGROUP_SIZE, SPEC_WORKGROUP_SIZE + 1,
               SPEC_WORKGROUP_SIZE + 2);
    if (interface->uses_global_offset)
        RECORD(b, SpecConstantGlobalOffset, 0, 0, SPEC_GLOBAL_OFFSET, SPEC_GLOBAL_OFFSET + 1,
               SPEC_GLOBAL_OFFSET + 2);
    if (interface->uses_work_dimensions)
        RECORD(b, SpecConstantWorkDim, 0, 0, SPEC_WORK_DIMENSIONS);
    /* The mask is OpenCL C's value of the sampler. */
    FOR_EACH (sampler, &interface->samplers)
        RECORD(b, LiteralSampler, 0, 0, sampler->resource.set, sampler->resource.binding,
               sampler->constant[4] | sampler->constant[3] << 1 | 0x10U << sampler->constant[5]);
    if (variables->size > MAX_INSTRUCTION_WORDS * 2 - 8)
        fail(b->arena->failure,
             "ClspvReflection cannot hold %u bytes of program-scope variables; "
             "use --reflect",
             variables->size);
    if (variables->size)
        RECORD(b, ProgramScopeVariablesStorageBuffer, 0,
               string_id(b->pool, initial_bytes_in_hex(interface, variables->size)), variables->set,
               variables->binding);
    reflect_formats(b, interface);
}

void add_clspv_reflection(const Interface *interface, Builder *b, Symbol *symbols)
{
    FOR_EACH (kernel, &interface->kernels) {
        Code *code = &symbols[kernel->symbol].code;

        begin_code(b);
        while (b->local_types.count < code->local_count)
            new_local(b, 0);
        append_words(b->arena, &b->code, code->words, code->count);
        if (interface->target->max_version < VERSION_LAST)
            need_extension(b, SPV_KHR_non_semantic_info);
        else
            need_version(b, VERSION_LAST);
        reflect_kernel(b, kernel);
        if (kernel == interface->kernels.at)
            reflect_module(b, interface);
        *code = end_code(b);
    }
}

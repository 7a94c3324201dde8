/* The interface by clspv's default conventions: resources are bound in order, and plain arguments
 * lie together in one block. Working on the IR lets selection legalise their loads like any other.
 */
#include "shader/interface.h"

#include "isel/annotations.h"
#include "isel/globals/symbols.h"
#include "isel/isel.h"
#include "shader/hlsl/prepare.h"

#include <llvm-c/DebugInfo.h>

/* Among spirv.Image's integer parameters. */
enum { IMAGE_DIMENSION = 0, IMAGE_ARRAYED = 2, IMAGE_ACCESS = 6 };

static LLVMAttributeRef attribute_of(LLVMValueRef function, unsigned parameter, const char *name)
{
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    return LLVMGetEnumAttributeAtIndex(function, parameter + 1, kind);
}

/* The type of an argument that is passed as a pointer to a copy, or null. */
static LLVMTypeRef copied_type(LLVMValueRef function, unsigned parameter)
{
    LLVMAttributeRef attribute = attribute_of(function, parameter, "byval");

    attribute = attribute ? attribute : attribute_of(function, parameter, "byref");
    return attribute ? LLVMGetTypeAttributeValue(attribute) : nullptr;
}

static LLVMValueRef node_named(LLVMValueRef function, const char *name)
{
    return attached_node(LLVMGetTypeContext(LLVMTypeOf(function)), function, name);
}

const char *copy_name(Arena *arena, LLVMValueRef value)
{
    return arena_string(arena, name_of(value), strlen(name_of(value)));
}

static const char *argument_name(Arena *arena, LLVMValueRef function, LLVMValueRef names,
                                 unsigned index)
{
    LLVMValueRef stated = metadata_operand(names, index);
    unsigned length = 0;
    const char *name = stated ? LLVMGetMDString(stated, &length) : nullptr;

    return name ? arena_string(arena, name, length)
                : copy_name(arena, LLVMGetParam(function, index));
}

static ResourceKind kind_of_handle(Interface *interface, LLVMTypeRef type, unsigned index)
{
    const char *name = LLVMGetTargetExtTypeName(type);
    unsigned count = LLVMGetTargetExtTypeNumIntParams(type);

    if (strcmp(name, "spirv.Sampler") == 0)
        return RESOURCE_SAMPLER;
    if (strcmp(name, "spirv.Image") != 0 || count < IMAGE_ACCESS)
        fail(interface->arena->failure,
             "argument %u is a %s, which Vulkan does not have; use a buffer, or compile for OpenCL",
             index, name);

    bool written = count > IMAGE_ACCESS && LLVMGetTargetExtTypeIntParam(type, IMAGE_ACCESS);
    if (LLVMGetTargetExtTypeIntParam(type, IMAGE_DIMENSION) == SpvDimBuffer)
        return written ? RESOURCE_STORAGE_TEXEL_BUFFER : RESOURCE_UNIFORM_TEXEL_BUFFER;
    return written ? RESOURCE_STORAGE_IMAGE : RESOURCE_SAMPLED_IMAGE;
}

static const char *view_of(LLVMTypeRef image)
{
    static const char *const views[][2] = {
        {"1d", "1d_array"}, {"2d", "2d_array"}, {"3d", "3d"}, {"cube", "cube_array"}};
    unsigned dimension = LLVMGetTargetExtTypeIntParam(image, IMAGE_DIMENSION);

    return views[dimension < LENGTH(views) ? dimension : SpvDim2D]
                [LLVMGetTargetExtTypeIntParam(image, IMAGE_ARRAYED) != 0];
}

static ResourceKind kind_of_argument(Interface *interface, LLVMValueRef function, unsigned index)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(function, index));

    if (LLVMGetTypeKind(type) == LLVMTargetExtTypeKind)
        return kind_of_handle(interface, type, index);
    if (LLVMGetTypeKind(type) != LLVMPointerTypeKind || copied_type(function, index))
        return RESOURCE_PLAIN;
    if (LLVMGetPointerAddressSpace(type) == SPACE_LOCAL)
        return RESOURCE_LOCAL;
    return interface->target->device_addresses ? RESOURCE_DEVICE_ADDRESS : RESOURCE_STORAGE_BUFFER;
}

static unsigned alignment_of_argument(LLVMValueRef function, unsigned index)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
    LLVMTypeRef copied = copied_type(function, index);
    LLVMAttributeRef stated = copied ? attribute_of(function, index, "align") : nullptr;
    unsigned natural =
        LLVMABIAlignmentOfType(layout, copied ? copied : LLVMTypeOf(LLVMGetParam(function, index)));

    return stated ? MAX(natural, (unsigned)MIN(LLVMGetEnumAttributeValue(stated), 1U << 30))
                  : natural;
}

static void place_plain(Interface *interface, Kernel *kernel, Resource *argument,
                        LLVMValueRef function, unsigned index)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
    LLVMTypeRef type = copied_type(function, index);

    type = type ? type : LLVMTypeOf(LLVMGetParam(function, index));
    if (!LLVMTypeIsSized(type) || LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind)
        fail(interface->arena->failure, "argument %u has no fixed size", index);

    uint64_t offset = round_up(kernel->plain_data.size, alignment_of_argument(function, index));
    uint64_t size = LLVMABISizeOfType(layout, type);
    if (size > INT32_MAX || offset + size > INT32_MAX)
        fail(interface->arena->failure, "the arguments exceed 2 GiB; pass them in buffers");
    argument->offset = (uint32_t)offset;
    argument->size = (uint32_t)size;
    kernel->plain_data.size = (uint32_t)(offset + size);
}

void blame_kernel(const Interface *interface, const Kernel *kernel)
{
    set_failure_scope(interface->arena->failure, interface->target->hlsl ? "shader" : "kernel",
                      kernel->name);
}

static void read_required_sizes(LLVMValueRef function, Kernel *kernel)
{
    LLVMValueRef size = node_named(function, "reqd_work_group_size");

    for (unsigned i = 0; i < 3 && metadata_integer(size, 0); i++)
        kernel->workgroup_size[i] = MAX((uint32_t)metadata_integer(size, i), 1);
    kernel->subgroup_size =
        (uint32_t)metadata_integer(node_named(function, "intel_reqd_sub_group_size"), 0);
}

static Kernel plan_kernel(Interface *interface, LLVMValueRef function)
{
    Kernel kernel = {.name = copy_name(interface->arena, function), .plain_data.name = "arguments"};
    LLVMValueRef names = node_named(function, "kernel_arg_name");
    uint32_t next_spec_id = SPEC_FIRST_LOCAL;

    *interface->arena->failure->scope = 0;
    if (!*kernel.name)
        fail(interface->arena->failure, "a host cannot run a kernel that has no name; give it one");
    blame_kernel(interface, &kernel);
    if (LLVMCountParams(function) > SPEC_GLOBAL_OFFSET - SPEC_FIRST_LOCAL)
        fail(interface->arena->failure, "there are more than %d arguments; pass them in a struct",
             SPEC_GLOBAL_OFFSET - SPEC_FIRST_LOCAL);
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        Resource argument = {.name = argument_name(interface->arena, function, names, i),
                             .kind = kind_of_argument(interface, function, i),
                             .is_restrict = attribute_of(function, i, "noalias") != nullptr};
        if (argument.kind == RESOURCE_SAMPLED_IMAGE || argument.kind == RESOURCE_STORAGE_IMAGE)
            argument.view = view_of(LLVMTypeOf(LLVMGetParam(function, i)));
        if (has_descriptor(&argument))
            argument.binding = kernel.plain_data.binding++;
        else if (argument.kind == RESOURCE_LOCAL)
            argument.spec_id = next_spec_id++;
        else
            place_plain(interface, &kernel, &argument, function, i);
        PUSH(interface->arena, &kernel.arguments, argument);
    }
    read_required_sizes(function, &kernel);
    read_stage(interface, function, &kernel);
    return kernel;
}

/* A function with the kernel's name and function attributes, and its new parameters. */
static LLVMValueRef declare_entry(Arena *arena, const Kernel *kernel, LLVMValueRef function)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMTypeRef *parameters = NEW(arena, LLVMTypeRef, kernel->arguments.count + 1);
    unsigned count = 0;

    for (unsigned i = 0; i < kernel->arguments.count; i++)
        if (!is_plain(&kernel->arguments.at[i]))
            parameters[count++] = LLVMTypeOf(LLVMGetParam(function, i));
    parameters[count++] = LLVMPointerTypeInContext(context, SPACE_CONSTANT);

    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    LLVMSetValueName2(function, "", 0);
    LLVMValueRef entry = LLVMAddFunction(LLVMGetGlobalParent(function), kernel->name,
                                         LLVMFunctionType(result, parameters, count, false));
    LLVMSetFunctionCallConv(entry, LLVMSPIRKERNELCallConv);

    count = LLVMGetAttributeCountAtIndex(function, LLVMAttributeFunctionIndex);
    LLVMAttributeRef *attributes = NEW(arena, LLVMAttributeRef, count + 1);
    LLVMGetAttributesAtIndex(function, LLVMAttributeFunctionIndex, attributes);
    for (unsigned i = 0; i < count; i++)
        LLVMAddAttributeAtIndex(entry, LLVMAttributeFunctionIndex, attributes[i]);
    return entry;
}

static LLVMValueRef load_argument(LLVMBuilderRef builder, LLVMValueRef plain_data,
                                  const Resource *argument, LLVMValueRef function, unsigned index)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(function, index));
    LLVMContextRef context = LLVMGetTypeContext(type);
    LLVMTypeRef word = LLVMInt32TypeInContext(context);
    LLVMValueRef offset = LLVMConstInt(word, argument->offset, false);
    LLVMValueRef source =
        LLVMBuildGEP2(builder, LLVMInt8TypeInContext(context), plain_data, &offset, 1, "");

    if (!copied_type(function, index))
        return LLVMBuildLoad2(builder, type, source, "");

    /* A driver may have no room for a large copy. Such data is not in push constants, which
     * could not be indexed freely. */
    if (argument->size > MAX_PUSH_CONSTANT_BYTES && attribute_of(function, index, "readonly"))
        return LLVMBuildPointerCast(builder, source, type, "");

    LLVMValueRef copy = LLVMBuildAlloca(builder, copied_type(function, index), argument->name);
    unsigned alignment = alignment_of_argument(function, index);
    LLVMSetAlignment(copy, alignment);
    LLVMBuildMemCpy(builder, copy, alignment, source, alignment,
                    LLVMConstInt(word, argument->size, false));
    return LLVMBuildPointerCast(builder, copy, type, "");
}

static void move_body(LLVMBuilderRef builder, LLVMValueRef entry, LLVMValueRef function,
                      const LLVMValueRef *arguments)
{
    LLVMBasicBlockRef prologue = LLVMGetInsertBlock(builder);

    for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(function));) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(entry, block);
    }
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        LLVMReplaceAllUsesWith(LLVMGetParam(function, i), arguments[i]);

    /* The prologue joins the first block, where allocas belong. */
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(LLVMGetNextBasicBlock(prologue)));
    for (LLVMValueRef instruction; (instruction = LLVMGetFirstInstruction(prologue));) {
        LLVMInstructionRemoveFromParent(instruction);
        LLVMInsertIntoBuilder(builder, instruction);
    }
    LLVMDeleteBasicBlock(prologue);
    if (LLVMGetSubprogram(function))
        LLVMSetSubprogram(entry, LLVMGetSubprogram(function));
    LLVMDeleteFunction(function);
}

/* For a kernel that is also called, or whose address is taken. */
static void call_body(LLVMBuilderRef builder, LLVMValueRef function, LLVMValueRef *arguments)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    LLVMValueRef call =
        LLVMBuildCall2(builder, type, function, arguments, LLVMCountParams(function), "");

    LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
    LLVMSetInstructionCallConv(call, LLVMSPIRFUNCCallConv);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    LLVMBuildRetVoid(builder);
}

static void rewrite_kernel(Arena *arena, const Kernel *kernel, LLVMValueRef function)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMValueRef *arguments = NEW(arena, LLVMValueRef, kernel->arguments.count + 1);
    LLVMValueRef entry = declare_entry(arena, kernel, function);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);

    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, entry, ""));
    for (unsigned i = 0, next = 0; i < kernel->arguments.count; i++) {
        const Resource *argument = &kernel->arguments.at[i];
        if (!is_plain(argument))
            arguments[i] = LLVMGetParam(entry, next++);
        else if (LLVMGetFirstUse(LLVMGetParam(function, i)))
            arguments[i] = load_argument(builder, LLVMGetLastParam(entry), argument, function, i);
        else
            arguments[i] = LLVMGetPoison(LLVMTypeOf(LLVMGetParam(function, i)));
    }
    if (LLVMGetFirstUse(function))
        call_body(builder, function, arguments);
    else
        move_body(builder, entry, function, arguments);
    LLVMDisposeBuilder(builder);
}

/* C++ for OpenCL makes kernels of its constructors, and a host does not run those. */
static bool is_for_host(LLVMValueRef function)
{
    LLVMValueRef variable = LLVMGetNamedGlobal(LLVMGetGlobalParent(function), "llvm.global_ctors");
    LLVMValueRef list = variable ? LLVMGetInitializer(variable) : nullptr;

    for (int i = 0; list && i < LLVMGetNumOperands(list); i++)
        if (strip_casts(LLVMGetAggregateElement(LLVMGetOperand(list, (unsigned)i), 1)) == function)
            return LLVMGetLinkage(function) == LLVMExternalLinkage;
    return true;
}

static uint32_t settle_data_layout(const Target *target, LLVMModuleRef module)
{
    LLVMTargetDataRef layout = choose_data_layout(target, module);

    LLVMSetModuleDataLayout(module, layout);
    LLVMDisposeTargetData(layout);
    return LLVMPointerSize(LLVMGetModuleDataLayout(module));
}

Interface *plan_interface(Arena *arena, Target *target, LLVMModuleRef module)
{
    Interface *interface = NEW(arena, Interface, 1);
    Vec(LLVMValueRef) functions = {};

    *interface = (Interface){
        .arena = arena, .target = target, .pointer_size = settle_data_layout(target, module)};
    if (target->device_addresses && interface->pointer_size != 8)
        fail(arena->failure, "--device-addresses needs IR with 64-bit pointers, such as spirv64's");
    prepare_hlsl(interface, target, module);
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
        if (is_kernel(f) && !LLVMIsDeclaration(f) && is_for_host(f))
            PUSH(arena, &functions, f);
    FOR_EACH (function, &functions) {
        Kernel kernel = plan_kernel(interface, *function);
        if (LLVMGetTypeKind(LLVMGetReturnType(LLVMGlobalGetValueType(*function))) !=
            LLVMVoidTypeKind)
            fail(arena->failure, "a kernel cannot return a value; store it in a buffer");
        rewrite_kernel(arena, &kernel, *function);
        PUSH(arena, &interface->kernels, kernel);
    }
    *arena->failure->scope = 0;
    return interface;
}

/* The steps in order, and the small ones: entry points, static variables and contraction. */
#include "shader/hlsl/prepare.h"

#include "isel/annotations.h"

#include <stdlib.h>

bool calls(LLVMValueRef value, const char *prefix)
{
    return LLVMIsACallInst(value) && starts_with(name_of(LLVMGetCalledValue(value)), prefix);
}

/* Null if the function lacks the attribute. */
static const char *attribute_text(Arena *arena, LLVMValueRef function, const char *name)
{
    LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                                               name, (unsigned)strlen(name));
    unsigned length = 0;
    const char *text = attribute ? LLVMGetStringAttributeValue(attribute, &length) : nullptr;

    return attribute ? arena_string(arena, text, length) : nullptr;
}

static void read_thread_counts(Arena *arena, LLVMValueRef function, uint32_t counts[3])
{
    const char *text = attribute_text(arena, function, "hlsl.numthreads");

    for (unsigned i = 0; i < 3; i++) {
        char *end = nullptr;
        unsigned long count = text ? strtoul(text, &end, 10) : 0;
        if (!count || count > INT32_MAX || *end != (i < 2 ? ',' : '\0'))
            fail(arena->failure, "a compute shader needs \"hlsl.numthreads\" with three positive "
                                 "numbers; give it [numthreads(X, Y, Z)]");
        counts[i] = (uint32_t)count;
        text = end + 1;
    }
}

void read_stage(Interface *interface, LLVMValueRef function, Kernel *kernel)
{
    Arena *arena = interface->arena;
    const char *name = attribute_text(arena, function, "hlsl.shader");
    const char *reconverges = attribute_text(arena, function, "enable-maximal-reconvergence");

    if (!name)
        return;
    while (strcmp(stage_names[kernel->stage], name) != 0)
        if (++kernel->stage == STAGE_COUNT)
            fail(arena->failure,
                 "it is a '%s' shader; only compute, vertex and pixel shaders compile", name);
    if (kernel->arguments.count)
        fail(arena->failure, "a shader has no parameters; use input variables and resources");
    kernel->reconverges = reconverges && strcmp(reconverges, "true") == 0;
    for (unsigned i = 0; i < 3; i++)
        kernel->workgroup_size[i] = 1;
    if (kernel->stage == STAGE_COMPUTE)
        read_thread_counts(arena, function, kernel->workgroup_size);
}

static bool is_from_clang(Arena *arena, LLVMModuleRef module)
{
    LLVMValueRef node = nullptr;
    unsigned length = 0;

    if (LLVMGetNamedMetadataNumOperands(module, "llvm.ident") != 1)
        return false;
    LLVMGetNamedMetadataOperands(module, "llvm.ident", &node);

    const char *text =
        metadata_operand(node, 0) ? LLVMGetMDString(metadata_operand(node, 0), &length) : nullptr;
    return text && strstr(arena_string(arena, text, length), "clang version");
}

/* Address space 0 would be shared by all invocations, as it is in C. */
static void make_static(LLVMValueRef variable)
{
    LLVMValueRef moved = LLVMAddGlobalInAddressSpace(
        LLVMGetGlobalParent(variable), LLVMGlobalGetValueType(variable), "", SPACE_STATIC);

    LLVMSetInitializer(moved, LLVMGetInitializer(variable));
    LLVMSetAlignment(moved, LLVMGetAlignment(variable));
    LLVMReplaceAllUsesWith(variable, LLVMConstAddrSpaceCast(moved, LLVMTypeOf(variable)));
}

static void prepare_variable(Arena *arena, LLVMValueRef variable)
{
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(variable));
    LLVMValueRef value = LLVMGetInitializer(variable);

    LLVMSetThreadLocal(variable, false);
    /* HLSL leaves groupshared memory undefined, although clang writes a zero. */
    if (space == SPACE_INPUT || space == SPACE_OUTPUT ||
        (space == SPACE_LOCAL && value && LLVMIsNull(value) &&
         is_from_clang(arena, LLVMGetGlobalParent(variable))))
        LLVMSetInitializer(variable, LLVMGetUndef(LLVMGlobalGetValueType(variable)));
    else if (space == SPACE_PRIVATE && value && !LLVMIsGlobalConstant(variable) &&
             LLVMGetFirstUse(variable))
        make_static(variable);
}

/* HLSL lets any operation be fused unless it is `precise`, but clang does not pass that on. */
static void allow_contraction(LLVMModuleRef module)
{
    FOR_EACH_IN_MODULE (inst, module)
        if (LLVMCanValueUseFastMathFlags(inst) &&
            LLVMGetFastMathFlags(inst) & LLVMFastMathAllowReassoc)
            LLVMSetFastMathFlags(inst, LLVMGetFastMathFlags(inst) | LLVMFastMathAllowContract);
}

void prepare_hlsl(Interface *interface, Target *target, LLVMModuleRef module)
{
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f)) {
        if (!LLVMIsDeclaration(f) && attribute_text(interface->arena, f, "hlsl.shader")) {
            LLVMSetFunctionCallConv(f, LLVMSPIRKERNELCallConv);
            target->hlsl = true;
        }
    }
    if (!target->hlsl)
        return;
    if (target->device_addresses || target->clspv_reflection || interface->pointer_size != 8)
        fail(interface->arena->failure,
             "--device-addresses, --clspv-reflection and 32-bit pointers "
             "are for kernels, and this module has HLSL shaders");

    /* A library lists the constructors that clang has already put into each entry point. */
    LLVMValueRef constructors = LLVMGetNamedGlobal(module, "llvm.global_ctors");
    if (constructors && !LLVMGetFirstUse(constructors))
        LLVMDeleteGlobal(constructors);
    forward_stored_values(interface->arena, module);
    avoid_unasked_widths(interface->arena, target, module);
    split_varyings(interface->arena, module);
    bind_resources(interface, module);
    for (LLVMValueRef v = LLVMGetFirstGlobal(module); v; v = LLVMGetNextGlobal(v))
        prepare_variable(interface->arena, v);
    restate_alignments(module);
    allow_contraction(module);
}

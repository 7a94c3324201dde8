#include "isel/isel.h"

#include "isel/annotations.h"
#include "isel/functions/functions.h"
#include "isel/functions/traps.h"
#include "isel/globals/local_memory.h"
#include "isel/globals/startup.h"
#include "isel/globals/symbols.h"

#include <llvm-c/DebugInfo.h>
#include <stdio.h>

LLVMTargetDataRef choose_data_layout(const Target *target, LLVMModuleRef module)
{
    const char *stated = LLVMGetDataLayoutStr(module);
    unsigned bits = target->pointer_bits;
    LLVMTargetDataRef own = LLVMGetModuleDataLayout(module);

    if (!*stated ||
        (bits && bits != 8 * LLVMPointerSize(own) && LLVMByteOrder(own) != LLVMBigEndian))
        return LLVMCreateTargetData(default_data_layout(bits));
    return LLVMCreateTargetData(stated);
}

void isel_init(Isel *s, Arena *arena, const Target *target, LLVMModuleRef module, Mode mode)
{
    s->arena = arena;
    s->failure = s->scratch.failure = arena->failure;
    s->target = target;
    s->vulkan = target->flavour == VULKAN;
    s->mode = mode;
    s->module = module;
    s->context = LLVMGetModuleContext(module);
    s->layout = choose_data_layout(target, module);
    if (LLVMByteOrder(s->layout) == LLVMBigEndian)
        REFUSE(s, "the data layout is big-endian, and no SPIR-V device is");

    s->pool = NEW(arena, Pool, 1);
    pool_init(s->pool, arena);
    s->pool->untyped_pointers = s->vulkan || target->untyped_pointers;
    s->b = NEW(arena, Builder, 1);
    builder_init(s->b, s->pool);

    s->byte_id = int_type_id(s->pool, 8);
    s->void_type = type_of(s, LLVMVoidTypeInContext(s->context));
    s->i1 = int_type(s, 1);
    s->i32 = int_type(s, 32);
    s->size_type = int_type(s, 8 * LLVMPointerSize(s->layout));
    s->limb = int_type(s, target_lacks(target, SpvCapabilityInt64) ? 32 : 64);

    number_globals(s);
    plan_startup(s);
    plan_local_memory(s);
    if (mode & WHOLE_MODULE)
        find_trapping_functions(s);
}

void isel_dispose(Isel *s)
{
    arena_free(&s->scratch);
    LLVMDisposeValueMetadataEntries(s->attachments.entries);
    if (s->layout)
        LLVMDisposeTargetData(s->layout);
}

Code select_preamble(Isel *s)
{
    Builder *b = s->b;
    unsigned count;
    LLVMValueRef *versions = named_metadata(s, "opencl.ocl.version", &count);
    size_t length;

    LLVMGetModuleInlineAsm(s->module, &length);
    if (length)
        REFUSE(s, "SPIR-V has no inline assembly");
    begin_code(b);
    if (s->vulkan)
        EMIT_VOID(b, SpvOpMemoryModel, SpvAddressingModelLogical, SpvMemoryModelGLSL450);
    else
        EMIT_VOID(b, SpvOpMemoryModel,
                  s->size_type->bits == 32 ? SpvAddressingModelPhysical32
                                           : SpvAddressingModelPhysical64,
                  SpvMemoryModelOpenCL);
    if (count)
        EMIT_VOID(b, SpvOpSource, SpvSourceLanguageOpenCL_C,
                  (Word)(100000 * metadata_integer(versions[0], 0) +
                         1000 * metadata_integer(versions[0], 1)));
    request_roots(s);
    export_function_aliases(s);
    declare_initializer(s);
    return end_code(b);
}

Symbol select_symbol(Isel *s, uint32_t symbol)
{
    LLVMValueRef global = global_of_symbol(s, symbol);
    Symbol result = {arena_string(s->arena, name_of(global), strlen(name_of(global)))};

    s->symbol = global;
    if (LLVMIsAGlobalVariable(global))
        result.code = select_variable(s, global);
    else if (is_inner_symbol(symbol))
        result.code = select_function(s, global, INNER);
    else
        result.code = select_function(
            s, global, is_kernel(global) && !LLVMIsDeclaration(global) ? KERNEL : ORDINARY);
    s->symbol = nullptr;
    arena_free(&s->scratch);
    return result;
}

void locate_failure(Isel *s)
{
    Failure *failure = s->failure;
    LLVMValueRef inst = s->instruction;
    unsigned length = 0;

    if (!s->symbol)
        return;
    set_failure_scope(failure,
                      LLVMIsAGlobalVariable(s->symbol) ? "variable"
                      : !is_kernel(s->symbol)          ? "function"
                      : s->target->hlsl                ? "shader"
                                                       : "kernel",
                      name_of(s->symbol));
    if (inst && LLVMGetDebugLocLine(inst)) {
        LLVMMetadataRef scope = LLVMDILocationGetScope(LLVMInstructionGetDebugLoc(inst));
        LLVMValueRef node = metadata_operand(LLVMMetadataAsValue(s->context, scope), 0);
        LLVMValueRef name = metadata_operand(node, 0);
        const char *file = name ? LLVMGetMDString(name, &length) : nullptr;
        set_failure_location(failure, file ? file : "", length, LLVMGetDebugLocLine(inst),
                             LLVMGetDebugLocColumn(inst));
    } else if (inst) {
        char *text = LLVMPrintValueToString(inst);
        const char *start = text + strspn(text, " ");
        size_t used = strlen(failure->message);
        snprintf(failure->message + used, sizeof failure->message - used, " (at: %.*s)",
                 (int)MIN(strcspn(start, "\n"), 160), start);
        LLVMDisposeMessage(text);
    }
}

/* The translation of a whole module, from top to bottom. */
#include "lift/lifter.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/DebugInfo.h>

/* The verifier is only a check on the checks here, and takes a quarter of a large module's time. */
enum { MAX_VERIFIED_WORDS = 1 << 16 };

static void begin_module(Lifter *l, const char *name)
{
    const Word *model = l->m->memory_model;
    unsigned pointer_bits = model[1] == SpvAddressingModelPhysical32 ? 32 : 64;
    Version version = version_of(l->m->module);
    const char *vulkan = version < 14 ? "1.1" : version < 16 ? "1.2" : "1.3";

    l->is_shader = model[2] != SpvMemoryModelOpenCL;
    l->handles_as_pointers &= !l->is_shader && l->dialect != FRIENDLY;
    l->module = LLVMModuleCreateWithNameInContext(name, l->context);
    LLVMSetTarget(l->module, l->is_shader
                                 ? arena_format(l->arena, "spirv-unknown-vulkan%s-compute", vulkan)
                                 : arena_format(l->arena, "spir%s-unknown-unknown",
                                                pointer_bits == 64 ? "64" : ""));
    LLVMSetDataLayout(l->module, default_data_layout(pointer_bits));
    l->layout = LLVMGetModuleDataLayout(l->module);
    l->builder = LLVMCreateBuilderInContext(l->context);
    l->entry_builder = LLVMCreateBuilderInContext(l->context);
    l->i1 = LLVMInt1TypeInContext(l->context);
    l->i8 = LLVMInt8TypeInContext(l->context);
    l->i32 = LLVMInt32TypeInContext(l->context);
    l->i64 = LLVMInt64TypeInContext(l->context);
    l->size_type = LLVMIntTypeInContext(l->context, pointer_bits);
    l->void_type = LLVMVoidTypeInContext(l->context);
    l->zero = int32(l, 0);
    l->entry = l->next_entry = 1;
    index_arithmetic(l);
}

static void lift_global(Lifter *l, const Word *inst)
{
    const Token *token = find_instruction(opcode_of(inst));
    SpvOp op = opcode_of(inst);

    if (op == SpvOpTypeForwardPointer ||
        (result_position(token) == 1 && find_definition(l->m, inst[1])->is_type)) {
        lift_type(l, inst);
    } else if (is_variable(inst)) {
        lift_global_variable(l, inst);
    } else if (has_result_type(token) && !is_made_at_use(l, inst) && !has_no_effect(l, inst)) {
        const Type *type = type_named(l, inst[1]);
        LLVMValueRef value = lift_constant(l, inst, type);
        if (!value)
            REJECT(l, "LLVM IR has no form for this instruction outside a function");
        define(l, inst[2], type, value);
        if (note_value(l, inst[2], SpvDecorationBuiltIn, 0) == SpvBuiltInWorkgroupSize)
            l->workgroup_size = inst[2];
    }
}

/* Returns the first function, or the module's end. */
static const Word *lift_globals(Lifter *l, const Word **line)
{
    LLVMValueRef scratch =
        LLVMAddFunction(l->module, "", LLVMFunctionType(l->void_type, nullptr, 0, false));
    const Word *end = l->m->module.words + l->m->module.count;
    const Word *inst = l->m->module.words + HEADER_WORDS;

    LLVMPositionBuilderAtEnd(l->builder, LLVMAppendBasicBlockInContext(l->context, scratch, ""));
    for (; inst < end && opcode_of(inst) != SpvOpFunction; inst += length_of(inst)) {
        l->m->current = inst;
        *line = opcode_of(inst) == SpvOpLine ? inst : nullptr;
        lift_global(l, inst);
    }
    l->removable.count = 0;
    LLVMClearInsertionPosition(l->builder);
    LLVMDeleteFunction(scratch);
    return inst;
}

static void lift_functions(Lifter *l, const Word *first, const Word *line)
{
    const Word *end = l->m->module.words + l->m->module.count;

    /* Every name of the module's own is taken before any builtin's. */
    FOR_EACH_INSTRUCTION (inst, first, end - first) {
        l->m->current = inst;
        if (opcode_of(inst) == SpvOpFunction)
            declare_function(l, inst[2]);
    }
    FOR_EACH_INSTRUCTION (inst, first, end - first) {
        l->m->current = inst;
        if (opcode_of(inst) == SpvOpFunction)
            inst = lift_function(l, inst, line);
        else if (!has_no_effect(l, inst))
            REJECT(l, "it must come before the first function");
        line = opcode_of(inst) == SpvOpLine ? inst : nullptr;
    }
    l->m->current = nullptr;
}

/* Folding leaves constant expressions behind that nothing uses. */
static bool is_live(LLVMValueRef constant, unsigned depth)
{
    for (LLVMUseRef use = LLVMGetFirstUse(constant); use; use = LLVMGetNextUse(use))
        if (!depth || !LLVMIsAConstantExpr(LLVMGetUser(use)) ||
            is_live(LLVMGetUser(use), depth - 1))
            return true;
    return false;
}

static void drop_unused_builtins(Lifter *l)
{
    FOR_EACH (symbol, &l->provisional)
        if (!is_live(*symbol, 2))
            (LLVMIsAFunction(*symbol) ? LLVMDeleteFunction : LLVMDeleteGlobal)(*symbol);
}

static void verify(Lifter *l)
{
    char *message;
    bool broken = LLVMVerifyModule(l->module, LLVMReturnStatusAction, &message);
    const char *rule = arena_string(l->arena, message, strcspn(message, "\n"));

    LLVMDisposeMessage(message);
    if (broken)
        fail_internally(l->arena->failure, "the IR does not verify: %s", rule);
}

void lift_module(Lifter *l, const char *name, const char *spec_constants)
{
    const Word *line = nullptr;

    l->context = LLVMContextCreate();
    collect_notes(l);
    if (spec_constants)
        specialize(l, spec_constants);
    begin_module(l, name);
    const Word *first_function = lift_globals(l, &line);
    lift_functions(l, first_function, line);
    drop_unused_builtins(l);
    describe_module(l);
    if (l->debug)
        LLVMDIBuilderFinalize(l->debug);
    if (l->m->module.count <= MAX_VERIFIED_WORDS)
        verify(l);
}

void close_lifter(Lifter *l)
{
    if (l->debug)
        LLVMDisposeDIBuilder(l->debug);
    if (l->builder) {
        LLVMDisposeBuilder(l->builder);
        LLVMDisposeBuilder(l->entry_builder);
    }
    if (l->context)
        LLVMContextDispose(l->context);
}

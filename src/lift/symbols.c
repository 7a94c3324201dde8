/* Global variables and the declarations of functions: names, linkage and attributes. */
#include "lift/lifter.h"

static unsigned attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

LLVMAttributeRef type_attribute(Lifter *l, const char *name, LLVMTypeRef type)
{
    return LLVMCreateTypeAttribute(l->context, attribute_kind(name), type);
}

void add_attribute(Lifter *l, LLVMValueRef function, LLVMAttributeIndex index, const char *name,
                   uint64_t value)
{
    LLVMAddAttributeAtIndex(function, index,
                            LLVMCreateEnumAttribute(l->context, attribute_kind(name), value));
}

static void set_name(LLVMValueRef symbol, const char *name)
{
    LLVMSetValueName2(symbol, name, strlen(name));
}

/* LLVM gives its own meaning to names that start with "llvm.". */
static const char *plain_name(Lifter *l, const char *name)
{
    return starts_with(name, "llvm.") ? arena_format(l->arena, "spirv.%s", name) : name;
}

static bool is_kernel(LLVMValueRef symbol)
{
    return LLVMIsAFunction(symbol) && LLVMGetFunctionCallConv(symbol) == LLVMSPIRKERNELCallConv;
}

void claim_name(Lifter *l, LLVMValueRef symbol, const char *name)
{
    LLVMValueRef holder = LLVMGetNamedFunction(l->module, name);

    holder = holder ? holder : LLVMGetNamedGlobal(l->module, name);
    /* An entry point may wrap a function that is exported under the same name. */
    if (holder && is_kernel(holder) != is_kernel(symbol) && LLVMIsAFunction(holder) &&
        LLVMIsAFunction(symbol))
        LLVMSetLinkage(is_kernel(holder) ? symbol : holder, LLVMInternalLinkage);
    if (holder && LLVMGetLinkage(holder) == LLVMInternalLinkage) {
        set_name(holder, "");
        set_name(symbol, name);
        set_name(holder, name);
    } else if (holder && LLVMGetLinkage(symbol) != LLVMInternalLinkage) {
        REJECT(l, "two symbols are named '%.200s'", name);
    } else {
        set_name(symbol, name);
    }
}

/* Returns the linkage type, or SpvLinkageTypeMax for a symbol that has none. */
static SpvLinkageType link_symbol(Lifter *l, Id id, LLVMValueRef symbol)
{
    const Word *linkage = find_note(l, id, SpvDecorationLinkageAttributes);

    if (!linkage) {
        LLVMSetLinkage(symbol, LLVMInternalLinkage);
        set_name(symbol, plain_name(l, debug_name(l, id)));
        return SpvLinkageTypeMax;
    }
    const char *name = string_at(linkage);
    SpvLinkageType type = linkage[strlen(name) / sizeof(Word) + 1];
    if (type == SpvLinkageTypeLinkOnceODR)
        LLVMSetLinkage(symbol, LLVMLinkOnceODRLinkage);
    else if (type != SpvLinkageTypeImport && type != SpvLinkageTypeExport)
        LLVMSetLinkage(symbol, LLVMWeakAnyLinkage);
    claim_name(l, symbol, plain_name(l, name));
    return type;
}

/* ---- Variables */

const Type *variable_type(Lifter *l, const Word *inst)
{
    if (opcode_of(inst) == SpvOpVariable)
        return pointee_type(l, type_named(l, inst[1]));
    if (length_of(inst) < 5)
        REJECT(l, "an untyped variable needs a data type to become LLVM IR");
    return type_named(l, inst[4]);
}

unsigned alignment_of(Lifter *l, Id id, unsigned otherwise)
{
    Word alignment = note_value(l, id, SpvDecorationAlignment, 0);

    /* A multiple of any number is a multiple of its lowest bit. */
    return alignment ? alignment & -alignment : otherwise;
}

static void initialize(Lifter *l, const Word *inst, LLVMValueRef global, const Type *type)
{
    Id initializer = initializer_of(inst);

    if (initializer)
        LLVMSetInitializer(global,
                           laid_out_constant(l, type, typed_value(l, initializer, type->llvm)));
    else if (inst[3] == SpvStorageClassWorkgroup || type->holds_image)
        LLVMSetInitializer(global, LLVMGetUndef(type->memory));
    else
        LLVMSetInitializer(global, LLVMConstNull(type->memory));
}

void lift_global_variable(Lifter *l, const Word *inst)
{
    Id id = inst[2];
    Id initializer = initializer_of(inst);
    SpvStorageClass storage = inst[3];
    const Word *builtin = find_note(l, id, SpvDecorationBuiltIn);

    if (is_descriptor(l, inst) ||
        (initializer && opcode_of(defining(l->m, initializer)) == SpvOpConstantSampler))
        return;

    const Type *type = variable_type(l, inst);
    unsigned space = address_space(l, storage);
    if (type->op != SpvOpTypeOpaque || initializer)
        sized_type(l, type);
    if (storage == SpvStorageClassWorkgroup && find_note(l, id, SpvDecorationAliased))
        REJECT(l, "Workgroup blocks that alias each other cannot become LLVM IR");
    LLVMValueRef global =
        LLVMAddGlobalInAddressSpace(l->module, type->memory ? type->memory : type->llvm, "", space);
    define(l, id, type_named(l, inst[1]), global);
    LLVMSetAlignment(global, alignment_of(l, id, type->alignment));
    LLVMSetGlobalConstant(global, storage == SpvStorageClassUniformConstant ||
                                      storage == SpvStorageClassInput ||
                                      find_note(l, id, SpvDecorationConstant));
    keep_decorations(l, id, global);

    if (builtin) {
        set_name(global, arena_format(l->arena, "__spirv_BuiltIn%s",
                                      find_enumerant(KIND_BuiltIn, *builtin)->name));
        map_put(l->arena, &l->builtin_variables, pointer_key(global), 1 + *builtin);
        PUSH(l->arena, &l->provisional, global);
        l->builtin_spaces |= l->is_shader ? 0 : 1U << space;
    } else if (storage == SpvStorageClassPushConstant || storage == SpvStorageClassInput) {
        set_name(global, plain_name(l, debug_name(l, id)));
        LLVMSetExternallyInitialized(global, true);
    } else if (link_symbol(l, id, global) != SpvLinkageTypeImport) {
        initialize(l, inst, global, sized_type(l, type));
    }
}

/* ---- Functions */

static void add_type_attribute(Lifter *l, LLVMValueRef function, unsigned index, const char *name,
                               const Type *pointer)
{
    const Type *pointee = pointee_type(l, pointer);

    if (!pointee || LLVMABISizeOfType(l->layout, sized_type(l, pointee)->memory) > UINT32_MAX)
        REJECT(l, "a parameter that is %s must be a typed pointer, to less than 4 GiB", name);
    LLVMAddAttributeAtIndex(function, index, type_attribute(l, name, pointee->memory));
}

/* `index` is LLVM's: 0 for the result. An attribute that does not suit the type says nothing. */
static void add_parameter_attributes(Lifter *l, LLVMValueRef function, unsigned index, Id id,
                                     const Type *type)
{
    bool is_integer = type->op == SpvOpTypeInt || type->op == SpvOpTypeBool;
    unsigned said = 0;

    FOR_EACH_NOTE (note, l, lifted(l, id)->notes)
        if (note->kind == SpvDecorationFuncParamAttr && note->operands[0] < 32)
            said |= 1U << note->operands[0];
#define SAYS(name) (said & 1U << SpvFunctionParameterAttribute##name)
    if (is_integer && (SAYS(Zext) || SAYS(Sext)))
        add_attribute(l, function, index, SAYS(Zext) ? "zeroext" : "signext", 0);
    if (!is_pointer(type->inst) || !index)
        return;
    if (SAYS(ByVal))
        add_type_attribute(l, function, index, "byval", type);
    else if (SAYS(Sret) && type->op == SpvOpTypePointer && index == 1 && !is_kernel(function) &&
             LLVMGetReturnType(LLVMGlobalGetValueType(function)) == l->void_type)
        add_type_attribute(l, function, index, "sret", type);
    if (SAYS(NoAlias))
        add_attribute(l, function, index, "noalias", 0);
    if (SAYS(NoCapture))
        add_attribute(l, function, index, "captures", 0);
    /* LLVM's writeonly has been written as NoReadWrite, so that promises nothing. */
    if (SAYS(NoWrite))
        add_attribute(l, function, index, "readonly", 0);
#undef SAYS
    if (alignment_of(l, id, 0))
        add_attribute(l, function, index, "align", alignment_of(l, id, 0));
}

const Word *next_parameter(const Word *inst)
{
    do
        inst += length_of(inst);
    while (opcode_of(inst) == SpvOpLine || opcode_of(inst) == SpvOpNoLine);
    return opcode_of(inst) == SpvOpFunctionParameter ? inst : nullptr;
}

static void declare_parameters(Lifter *l, const Word *inst, LLVMValueRef function)
{
    unsigned count = 0;

    for (const Word *parameter = inst; (parameter = next_parameter(parameter)); count++) {
        const Type *type = type_named(l, parameter[1]);
        if (count == LLVMCountParams(function) ||
            LLVMTypeOf(LLVMGetParam(function, count)) != type->llvm)
            REJECT(l, "parameter %u of %%%u does not match the function's type", count, inst[2]);
        if (lifted(l, parameter[2])->notes)
            add_parameter_attributes(l, function, 1 + count, parameter[2], type);
    }
    if (count != LLVMCountParams(function))
        REJECT(l, "%%%u has fewer parameters than its type", inst[2]);
    add_parameter_attributes(l, function, LLVMAttributeReturnIndex, inst[2],
                             type_named(l, inst[1]));
}

static void add_function_attributes(Lifter *l, LLVMValueRef function, Word control)
{
    const LLVMAttributeIndex index = LLVMAttributeFunctionIndex;

    /* Any function may reach a barrier. */
    add_attribute(l, function, index, "convergent", 0);
    add_attribute(l, function, index, "nounwind", 0);
    if (control & (SpvFunctionControlDontInlineMask | SpvFunctionControlOptNoneEXTMask))
        add_attribute(l, function, index, "noinline", 0);
    else if (control & SpvFunctionControlInlineMask)
        add_attribute(l, function, index, "alwaysinline", 0);
    if (control & SpvFunctionControlOptNoneEXTMask)
        add_attribute(l, function, index, "optnone", 0);
}

static void name_entry_point(Lifter *l, LLVMValueRef function, const Word *entry)
{
    SpvExecutionModel wanted = l->is_shader ? SpvExecutionModelGLCompute : SpvExecutionModelKernel;

    if (entry[1] != wanted)
        REJECT(l, "'%.200s' is a %s entry point; only kernels and compute shaders become LLVM IR",
               string_at(entry + 3), find_enumerant(KIND_ExecutionModel, entry[1])->name);
    if (LLVMGetReturnType(LLVMGlobalGetValueType(function)) != l->void_type)
        REJECT(l, "an entry point must return void");
    FOR_EACH_NOTE (note, l, lifted(l, entry[2])->notes)
        if (note->kind == NOTE_ENTRY_POINT && note->operands != entry)
            REJECT(l, "%%%u is two entry points, and an LLVM function can be only one", entry[2]);
    LLVMSetFunctionCallConv(function, l->is_shader ? LLVMCCallConv : LLVMSPIRKERNELCallConv);
    claim_name(l, function, plain_name(l, string_at(entry + 3)));
}

LLVMValueRef declare_function(Lifter *l, Id id)
{
    const Word *inst = defining(l->m, id);

    if (opcode_of(inst) != SpvOpFunction)
        REJECT(l, "%%%u must be a function", id);
    if (lifted(l, id)->symbol)
        return lifted(l, id)->symbol;

    const Type *type = type_named(l, inst[4]);
    const Word *entry = find_note(l, id, NOTE_ENTRY_POINT);
    if (type->op != SpvOpTypeFunction ||
        LLVMGetReturnType(type->llvm) != type_named(l, inst[1])->llvm)
        REJECT(l, "the type of %%%u must be a function type with its result type", id);

    LLVMValueRef function = lifted(l, id)->symbol = LLVMAddFunction(l->module, "", type->llvm);
    LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
    if (entry)
        name_entry_point(l, function, entry);
    if (entry || link_symbol(l, id, function) != SpvLinkageTypeImport)
        map_put(l->arena, &l->own_functions, pointer_key(function), true);
    add_function_attributes(l, function, inst[3]);
    declare_parameters(l, inst, function);
    return function;
}

/* What OpenCL runtimes and the SPIR-V back ends read from metadata and attributes. */
#include "lift/calls.h"

typedef Vec(LLVMMetadataRef) Nodes;

LLVMMetadataRef string_node(const Lifter *l, const char *text)
{
    return LLVMMDStringInContext2(l->context, text, strlen(text));
}

LLVMMetadataRef number_node(const Lifter *l, Word value)
{
    return LLVMValueAsMetadata(int32(l, value));
}

static LLVMMetadataRef tuple(const Lifter *l, const Nodes *nodes)
{
    return LLVMMDNodeInContext2(l->context, nodes->at, nodes->count);
}

static LLVMMetadataRef numbers(Lifter *l, LLVMValueRef first, const Word *words, size_t count)
{
    Nodes nodes = {};

    if (first)
        PUSH(l->arena, &nodes, LLVMValueAsMetadata(first));
    for (size_t i = 0; i < count; i++)
        PUSH(l->arena, &nodes, number_node(l, words[i]));
    return tuple(l, &nodes);
}

static void attach(const Lifter *l, LLVMValueRef symbol, const char *name, LLVMMetadataRef node)
{
    LLVMGlobalSetMetadata(symbol,
                          LLVMGetMDKindIDInContext(l->context, name, (unsigned)strlen(name)), node);
}

static void add_named(const Lifter *l, const char *name, LLVMMetadataRef node)
{
    LLVMAddNamedMetadataOperand(l->module, name, LLVMMetadataAsValue(l->context, node));
}

/* Those whose operands are numbers, and that LLVM has no other way to say. */
void keep_decorations(Lifter *l, Id id, LLVMValueRef global)
{
    Nodes nodes = {};

    FOR_EACH_NOTE (note, l, lifted(l, id)->notes) {
        if (note->kind >= NOTE_NAME || note->kind == SpvDecorationAlignment ||
            note->kind == SpvDecorationConstant)
            continue;
        const Token *token = find_enumerant(KIND_Decoration, note->kind);
        bool is_plain = true;
        for (unsigned i = 0; i < token->operand_count; i++)
            is_plain &= token->operands[i].kind != KIND_LiteralString &&
                        !is_id_kind(token->operands[i].kind);
        spend(l, note->count);
        if (is_plain)
            PUSH(l->arena, &nodes, numbers(l, int32(l, note->kind), note->operands, note->count));
    }
    if (nodes.count)
        attach(l, global, "spirv.Decorations", tuple(l, &nodes));
}

/* ---- Kernel arguments */

static bool has_attribute(const Lifter *l, Id id, SpvFunctionParameterAttribute attribute)
{
    FOR_EACH_NOTE (note, l, lifted(l, id)->notes)
        if (note->kind == SpvDecorationFuncParamAttr && note->operands[0] == attribute)
            return true;
    return false;
}

static const char *argument_type(Lifter *l, const Type *type, bool is_unsigned, unsigned depth)
{
    const char *name = opaque_type_name(l, type);

    if (name)
        return type->op == SpvOpTypePipe ? "int" : arena_format(l->arena, "%s_t", name);
    if (type->op == SpvOpTypeUntypedPointerKHR || (type->op == SpvOpTypePointer && depth == 8))
        return "void*";
    if (type->op == SpvOpTypePointer)
        return arena_format(l->arena, "%s*",
                            argument_type(l, pointee_type(l, type), false, depth + 1));
    if (type->op == SpvOpTypeStruct) {
        name = debug_name(l, type->inst[1]);
        int keyword = starts_with(name, "struct.") || starts_with(name, "union.") ||
                              starts_with(name, "class.")
                          ? (int)strcspn(name, ".")
                          : 0;
        return keyword ? arena_format(l->arena, "%.*s %.200s", keyword, name, name + keyword + 1)
                       : arena_format(l->arena, "struct %.200s", name);
    }
    name = number_type_name(l, type->llvm, is_unsigned);
    return name ? name : "void";
}

static const char *qualifiers_of(Lifter *l, Id id, const Type *type)
{
    if (type->op == SpvOpTypePipe)
        return "pipe";
    if (has_attribute(l, id, SpvFunctionParameterAttributeByVal))
        return "";
    const char *words =
        arena_format(l->arena, "%s%s",
                     has_attribute(l, id, SpvFunctionParameterAttributeNoAlias) ? " restrict" : "",
                     find_note(l, id, SpvDecorationVolatile) ? " volatile" : "");
    return words + (*words == ' ');
}

/* A producer may keep the source's spelling in a string, "kernel_arg_type.KERNEL.A,B,". */
static void restore_from_string(Lifter *l, const char *kind, const char *kernel, Nodes *nodes)
{
    const char *rest = argument_string(l, arena_format(l->arena, "%s.%s.", kind, kernel));

    for (uint32_t i = 0; rest && *rest && i < nodes->count; i++) {
        size_t length = 0;
        for (int depth = 0; rest[length] && (rest[length] != ',' || depth); length++)
            depth += (rest[length] == '<') - (rest[length] == '>');
        nodes->at[i] = LLVMMDStringInContext2(l->context, rest, length);
        rest += length + (rest[length] == ',');
    }
}

static void describe_arguments(Lifter *l, const Word *inst, LLVMValueRef kernel, const char *name)
{
    static const char *const accesses[] = {"read_only", "write_only", "read_write"};
    Nodes spaces = {}, access = {}, types = {}, qualifiers = {}, names = {};
    bool has_names = true;

    while ((inst = next_parameter(inst))) {
        const Type *type = type_named(l, inst[1]);
        if (has_attribute(l, inst[2], SpvFunctionParameterAttributeByVal) &&
            type->op == SpvOpTypePointer)
            type = pointee_type(l, type);
        bool is_object = type->op == SpvOpTypeImage || type->op == SpvOpTypePipe;
        bool is_unsigned = has_attribute(l, inst[2], SpvFunctionParameterAttributeZext);

        PUSH(l->arena, &spaces,
             number_node(l, is_pointer(type->inst) ? LLVMGetPointerAddressSpace(type->llvm)
                            : is_object            ? SPACE_GLOBAL
                                                   : 0));
        PUSH(l->arena, &access, string_node(l, is_object ? accesses[access_of(type)] : "none"));
        PUSH(l->arena, &types, string_node(l, argument_type(l, type, is_unsigned, 0)));
        PUSH(l->arena, &qualifiers, string_node(l, qualifiers_of(l, inst[2], type)));
        PUSH(l->arena, &names, string_node(l, debug_name(l, inst[2])));
        has_names &= *debug_name(l, inst[2]) != '\0';
    }
    attach(l, kernel, "kernel_arg_addr_space", tuple(l, &spaces));
    attach(l, kernel, "kernel_arg_access_qual", tuple(l, &access));
    LLVMMetadataRef base_types = tuple(l, &types);
    restore_from_string(l, "kernel_arg_type", name, &types);
    attach(l, kernel, "kernel_arg_type", tuple(l, &types));
    restore_from_string(l, "kernel_arg_type_qual", name, &qualifiers);
    attach(l, kernel, "kernel_arg_type_qual", tuple(l, &qualifiers));
    attach(l, kernel, "kernel_arg_base_type", base_types);
    if (has_names)
        attach(l, kernel, "kernel_arg_name", tuple(l, &names));
}

/* ---- Execution modes */

static void set_string_attribute(const Lifter *l, LLVMValueRef function, const char *key,
                                 const char *value)
{
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateStringAttribute(l->context, key, (unsigned)strlen(key), value,
                                                      (unsigned)strlen(value)));
}

static void set_local_size(Lifter *l, LLVMValueRef function, const Word *size)
{
    if (l->is_shader)
        set_string_attribute(l, function, "hlsl.numthreads",
                             arena_format(l->arena, "%u,%u,%u", size[0], size[1], size[2]));
    else
        attach(l, function, "reqd_work_group_size", numbers(l, nullptr, size, 3));
}

/* The low half is the scalar's code, and the high half the number of lanes. */
static void set_type_hint(Lifter *l, LLVMValueRef kernel, Word hint)
{
    LLVMTypeRef scalars[] = {l->i8,
                             LLVMInt16TypeInContext(l->context),
                             l->i32,
                             l->i64,
                             LLVMHalfTypeInContext(l->context),
                             LLVMFloatTypeInContext(l->context),
                             LLVMDoubleTypeInContext(l->context)};
    Word code = hint & 0xFFFF;
    Word lanes = hint >> 16;

    if (code >= LENGTH(scalars))
        REJECT(l, "VecTypeHint has no data type %u", code);
    LLVMTypeRef type = lanes > 1 ? LLVMVectorType(scalars[code], lanes) : scalars[code];
    attach(l, kernel, "vec_type_hint", numbers(l, LLVMGetUndef(type), WORDS(1)));
}

static void describe_mode(Lifter *l, const Word *inst)
{
    LLVMValueRef function = declare_function(l, inst[1]);
    const Token *token = find_enumerant(KIND_ExecutionMode, inst[2]);
    Word *words = arena_copy(l->arena, inst + 2, (length_of(inst) - 2) * sizeof *inst);
    bool has_ids = token->operand_count && is_id_kind(token->operands[0].kind);

    /* Without it, code keeps the flags that its decorations give, which is never less exact. */
    if (inst[2] == SpvExecutionModeFPFastMathDefault)
        return;
    for (uint32_t i = 3; has_ids && i < length_of(inst); i++)
        words[i - 2] = (Word)known_value(l, inst[i]);
    switch (inst[2]) {
    case SpvExecutionModeLocalSize:
    case SpvExecutionModeLocalSizeId: set_local_size(l, function, words + 1); break;
    case SpvExecutionModeLocalSizeHint:
    case SpvExecutionModeLocalSizeHintId:
        attach(l, function, "work_group_size_hint", numbers(l, nullptr, words + 1, 3));
        break;
    case SpvExecutionModeSubgroupSize:
        attach(l, function, "intel_reqd_sub_group_size", numbers(l, nullptr, words + 1, 1));
        break;
    case SpvExecutionModeInitializer:
    case SpvExecutionModeFinalizer: break;
    case SpvExecutionModeVecTypeHint: set_type_hint(l, function, words[1]); break;
    default: add_named(l, "spirv.ExecutionMode", numbers(l, function, words, length_of(inst) - 2));
    }
}

/* A constant with this decoration overrides every LocalSize. */
static void apply_workgroup_size(Lifter *l, LLVMValueRef function)
{
    LLVMValueRef vector = value_like(l, l->workgroup_size, INTEGERS, 3);
    Word size[3];

    for (unsigned i = 0; i < 3; i++) {
        LLVMValueRef lane = LLVMGetAggregateElement(vector, i);
        if (!lane || !LLVMIsAConstantInt(lane))
            REJECT(l, "the WorkgroupSize %%%u must be three numbers", l->workgroup_size);
        size[i] = (Word)LLVMConstIntGetZExtValue(lane);
    }
    set_local_size(l, function, size);
}

/* ---- The module */

/* Kernels that run when the module is loaded, or unloaded. */
static void list_structors(Lifter *l, SpvExecutionMode kind, const char *name)
{
    Vec(LLVMValueRef) entries = {};

    FOR_EACH (mode, &l->modes) {
        if ((*mode)[2] != kind)
            continue;
        LLVMValueRef kernel = declare_function(l, (*mode)[1]);
        LLVMValueRef fields[] = {int32(l, UINT16_MAX), kernel, LLVMConstNull(LLVMTypeOf(kernel))};
        PUSH(l->arena, &entries,
             LLVMConstStructInContext(l->context, fields, LENGTH(fields), false));
    }
    if (!entries.count)
        return;
    LLVMValueRef list = LLVMConstArray2(LLVMTypeOf(*entries.at), entries.at, entries.count);
    LLVMValueRef global = LLVMAddGlobal(l->module, LLVMTypeOf(list), name);
    LLVMSetInitializer(global, list);
    LLVMSetLinkage(global, LLVMAppendingLinkage);
}

static void describe_language(Lifter *l)
{
    const Word *model = l->m->memory_model;
    Word generator = l->m->module.words[HEADER_GENERATOR];
    Word language = l->source ? l->source[1] : SpvSourceLanguageUnknown;
    Word version = l->source ? l->source[2] : 0;
    bool is_opencl_c = language == SpvSourceLanguageOpenCL_C && version;
    Word major = is_opencl_c ? version / 100000 : l->dialect == OPENCL_1_2 && !version ? 1 : 2;
    Word minor = is_opencl_c ? version / 1000 % 100 : major == 1 ? 2 : 0;
    LLVMTypeRef i16 = LLVMInt16TypeInContext(l->context);
    LLVMMetadataRef halves[] = {LLVMValueAsMetadata(LLVMConstInt(i16, generator >> 16, false)),
                                LLVMValueAsMetadata(LLVMConstInt(i16, generator & 0xFFFF, false))};

    add_named(l, "spirv.MemoryModel", numbers(l, nullptr, model + 1, 2));
    add_named(l, "spirv.Source", numbers(l, nullptr, WORDS(language, version)));
    add_named(l, "opencl.spir.version",
              major < 2 ? numbers(l, nullptr, WORDS(1, 2)) : numbers(l, nullptr, WORDS(2, 0)));
    add_named(l, "opencl.ocl.version", numbers(l, nullptr, WORDS(major, minor)));
    add_named(l, "spirv.Generator", LLVMMDNodeInContext2(l->context, halves, 2));
}

void describe_module(Lifter *l)
{
    bool contracts = !l->is_shader;

    FOR_EACH (mode, &l->modes) {
        l->m->current = *mode;
        contracts &= (*mode)[2] != SpvExecutionModeContractionOff;
        describe_mode(l, *mode);
    }
    FOR_EACH (entry, &l->entry_points) {
        LLVMValueRef function = declare_function(l, (*entry)[2]);
        l->m->current = *entry;
        if (l->workgroup_size)
            apply_workgroup_size(l, function);
        if (l->is_shader)
            set_string_attribute(l, function, "hlsl.shader", "compute");
        else
            describe_arguments(l, defining(l->m, (*entry)[2]), function, string_at(*entry + 3));
    }
    l->m->current = nullptr;
    list_structors(l, SpvExecutionModeInitializer, "llvm.global_ctors");
    list_structors(l, SpvExecutionModeFinalizer, "llvm.global_dtors");
    if (contracts)
        LLVMGetOrInsertNamedMetadata(l->module, "opencl.enable.FP_CONTRACT",
                                     strlen("opencl.enable.FP_CONTRACT"));
    if (!l->is_shader)
        describe_language(l);
}

#include "isel/functions/functions.h"

#include "isel/annotations.h"
#include "isel/blocks.h"
#include "isel/debug/debug.h"
#include "isel/freeze.h"
#include "isel/functions/calls.h"
#include "isel/functions/mangling.h"
#include "isel/functions/stand_ins.h"
#include "isel/functions/traps.h"
#include "isel/globals/decorations.h"
#include "isel/globals/local_memory.h"
#include "isel/globals/startup.h"
#include "isel/globals/symbols.h"
#include "isel/legalise/access.h"
#include "isel/legalise/flow.h"
#include "isel/memory_types.h"

#include <stdlib.h>

static const Type *number_type(Isel *s, bool is_float, unsigned bits, unsigned long lanes)
{
    const Type *scalar = is_float ? float_type(s, bits) : int_type(s, bits);
    return lanes > 1 && lanes <= 16 ? vector_of(s, scalar, (unsigned)lanes) : scalar;
}

const Type *opencl_type_named(Isel *s, const char *name, const char **rest)
{
    static const struct {
        const char *name;
        unsigned bits;
        bool is_float;
    } scalars[] = {{"char", 8},        {"short", 16},       {"int", 32},         {"long", 64},
                   {"half", 16, true}, {"float", 32, true}, {"double", 64, true}};
    static const char vector[] = " __attribute__((ext_vector_type(";

    name += *name == 'u';
    for (size_t i = 0; i < LENGTH(scalars); i++) {
        if (!starts_with(name, scalars[i].name))
            continue;
        char *end;
        name += strlen(scalars[i].name);
        name += starts_with(name, vector) ? strlen(vector) : 0;
        unsigned long lanes = strtoul(name, &end, 10);
        *rest = end + strspn(end, ")");
        return number_type(s, scalars[i].is_float, scalars[i].bits, lanes);
    }
    return nullptr;
}

/* What the source language said that a parameter points to, or null. */
static const Type *declared_pointee(Isel *s, const Mangled *mangled, LLVMValueRef type_names,
                                    unsigned index)
{
    const char *rest;

    if (type_names) {
        const Type *type = opencl_type_named(s, metadata_string(s, type_names, index), &rest);
        return type && strcmp(rest, "*") == 0 ? type : nullptr;
    }
    const MangledType *p = &mangled->parameters[index];
    if (index >= mangled->count || p->pointers != 1 || p->base == MANGLED_OTHER)
        return nullptr;
    return number_type(s, p->base == MANGLED_FLOAT, p->bits, p->lanes);
}

/* A host passes bytes, so an argument that no register holds as it lies in memory comes wrapped. */
static bool is_passed_as_bytes(const Type *type, Role role)
{
    bool fills_register = type->form == LEGAL
                              ? type->native && type->kind != ARRAY
                              : type->form == WIDENED && type->size == type->part->size;
    return role == KERNEL && !fills_register && type->kind != HANDLE;
}

bool is_block(LLVMValueRef function)
{
    return starts_with(name_of(function), "__") && strstr(name_of(function), "_block_invoke");
}

/* The type that a pointer parameter passes by value, or null. For a host, byref is byval. */
static const Type *copied_type(Isel *s, LLVMValueRef function, unsigned index, Role role)
{
    const Type *type = attribute_type(s, function, index + 1, ATTRIBUTE_BYVAL);
    return type || role != KERNEL ? type : attribute_type(s, function, index + 1, ATTRIBUTE_BYREF);
}

static Id pointer_parameter_type(Isel *s, LLVMValueRef function, unsigned index, Role role,
                                 const Type *pointee)
{
    const Type *type = type_of_value(s, LLVMGetParam(function, index));
    const Type *copied = copied_type(s, function, index, role);
    const Type *returned = attribute_type(s, function, index + 1, ATTRIBUTE_SRET);
    SpvStorageClass storage = copied ? SpvStorageClassFunction : type->storage;

    /* What a host passes lies in global memory. */
    if (role == KERNEL && !copied && !is_block(function) &&
        target_has(s->target, SpvCapabilityGenericPointer)) {
        if (type->space == SPACE_PRIVATE)
            need_mode(s, PRIVATE_IS_GENERIC);
        if (storage == SpvStorageClassGeneric)
            storage = SpvStorageClassCrossWorkgroup;
    }
    pointee = copied ? copied : returned ? returned : pointee;
    return pointer_type_id(s->pool, storage,
                           pointee ? variable_type_id(s, pointee, 1) : s->byte_id);
}

static Id signature_by_name(Isel *s, LLVMValueRef function, Role role, const char *name)
{
    LLVMTypeRef llvm = LLVMGlobalGetValueType(function);
    unsigned count = LLVMCountParams(function);
    Id *ids = SCRATCH(s, Id, count + 2);
    LLVMValueRef names =
        role == KERNEL ? find_metadata(s, function, "kernel_arg_base_type") : nullptr;
    Mangled mangled;

    demangle(name, &mangled);
    for (unsigned i = 0; i < count; i++) {
        const Type *type = type_of_value(s, LLVMGetParam(function, i));
        if (type->kind == POINTER && !type->is_vector)
            ids[i] = pointer_parameter_type(s, function, i, role,
                                            declared_pointee(s, &mangled, names, i));
        else if (is_passed_as_bytes(type, role))
            ids[i] = type->size == 1
                         ? s->byte_id
                         : struct_type_id(s->pool, WORDS(variable_type_id(s, type, 1)), false);
        else
            ids[i] = type->id;
        if (type->kind == VOID || !ids[i])
            REFUSE(s, "SPIR-V has no parameters of type %s", type_name(s, type));
    }
    if (LLVMIsFunctionVarArg(llvm))
        ids[count++] = pointer_type(s, SPACE_PRIVATE)->id;
    if (role == INNER && may_trap(s, function))
        ids[count++] = pointer_type_id(s->pool, SpvStorageClassFunction, s->i32->id);
    if (role == KERNEL && dynamic_memory_parameter(s, function))
        ids[count++] = dynamic_memory_parameter(s, function);
    return function_type_id(s->pool, type_of(s, LLVMGetReturnType(llvm))->id, ids, count);
}

Id signature_of(Isel *s, LLVMValueRef function, Role role)
{
    return signature_by_name(s, function, role, name_of(function));
}

/* Index 0 is the result, whose attributes go on the function. */
static void decorate_parameter(Isel *s, LLVMValueRef function, unsigned index, const Type *type)
{
    static const struct {
        Attribute attribute;
        Kind kind;
        SpvFunctionParameterAttribute decoration;
    } rows[] = {
        {ATTRIBUTE_ZEROEXT, INTEGER, SpvFunctionParameterAttributeZext},
        {ATTRIBUTE_SIGNEXT, INTEGER, SpvFunctionParameterAttributeSext},
        {ATTRIBUTE_BYVAL, POINTER, SpvFunctionParameterAttributeByVal},
        {ATTRIBUTE_BYREF, POINTER, SpvFunctionParameterAttributeByVal},
        {ATTRIBUTE_SRET, POINTER, SpvFunctionParameterAttributeSret},
        {ATTRIBUTE_NOALIAS, POINTER, SpvFunctionParameterAttributeNoAlias},
        {ATTRIBUTE_CAPTURES, POINTER, SpvFunctionParameterAttributeNoCapture},
        {ATTRIBUTE_READONLY, POINTER, SpvFunctionParameterAttributeNoWrite},
        {ATTRIBUTE_READNONE, POINTER, SpvFunctionParameterAttributeNoReadWrite},
    };
    Id id = index ? parameter_id(index - 1) : SELF;

    if (type->form != LEGAL || type->is_vector || is_bool(type) || s->vulkan)
        return;
    for (size_t i = 0; i < LENGTH(rows); i++) {
        LLVMAttributeRef found = rows[i].kind == type->kind
                                     ? find_attribute(s, function, index, rows[i].attribute)
                                     : nullptr;
        if (!found || (rows[i].attribute == ATTRIBUTE_CAPTURES && LLVMGetEnumAttributeValue(found)))
            continue;
        if (rows[i].attribute != ATTRIBUTE_BYREF || s->body.role == KERNEL)
            DECORATE(s->b, id, SpvDecorationFuncParamAttr, rows[i].decoration);
    }
    if (type->kind == POINTER && index && stated_alignment(s, function, index) > 1)
        DECORATE(s->b, id, SpvDecorationAlignment, stated_alignment(s, function, index));
}

static void decorate_signature(Isel *s, LLVMValueRef function)
{
    decorate_parameter(s, function, 0, s->body.result);
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        decorate_parameter(s, function, i + 1, type_of_value(s, LLVMGetParam(function, i)));
}

static Value receive_parameter(Isel *s, LLVMValueRef function, unsigned index)
{
    const Type *type = type_of_value(s, LLVMGetParam(function, index));
    Id id = parameter_id(index);

    if (type->kind == POINTER && copied_type(s, function, index, s->body.role))
        return stand_in_for_parameter(s, LLVMGetParam(function, index), id);
    if (type->kind == POINTER && !type->is_vector)
        return legal(type, cast_storage(s, id, type->storage));
    if (!is_passed_as_bytes(type, s->body.role))
        return unpack(s, type, id);

    Access access = {LLVMABIAlignmentOfType(s->layout, type->llvm)};
    Value copy = new_variable(s, type, 1, access.alignment);
    EMIT_VOID(s->b, SpvOpStore, pointer_to(s, copy, type_of_id(s->b, id)), id,
              SpvMemoryAccessAlignedMask, access.alignment);
    return load(s, type, copy, access);
}

static void declare_size_mode(Isel *s, LLVMValueRef kernel, const char *name, SpvExecutionMode mode)
{
    LLVMValueRef node = find_metadata(s, kernel, name);
    Word operands[5] = {SELF, mode};

    for (unsigned i = 0; i < 3; i++)
        operands[2 + i] = (Word)MAX(metadata_integer(node, i), 1);
    if (node)
        emit_void(s->b, SpvOpExecutionMode, operands, mode == SpvExecutionModeSubgroupSize ? 3 : 5);
}

/* The low half numbers the element type, from char to long and then from half to double. */
static void declare_vector_hint(Isel *s, LLVMValueRef kernel)
{
    LLVMValueRef hint = metadata_operand(find_metadata(s, kernel, "vec_type_hint"), 0);
    const Type *type = hint ? type_of_value(s, hint) : s->void_type;

    if ((type->kind == INTEGER || type->kind == FLOAT) && type->bits >= 8 && type->bits <= 64)
        EMIT_VOID(s->b, SpvOpExecutionMode, SELF, SpvExecutionModeVecTypeHint,
                  (type->is_vector ? type->lanes << 16 : 0) |
                      (Word)(__builtin_ctz(type->bits) - (type->kind == FLOAT ? 0 : 3)));
}

static void declare_kernel(Isel *s, LLVMValueRef kernel)
{
    LLVMValueRef names = find_metadata(s, kernel, "kernel_arg_name");

    append_with_string(s->arena, &s->b->code, SpvOpEntryPoint, WORDS(SpvExecutionModelKernel, SELF),
                       name_of(kernel), nullptr, 0);
    emit_name(s->b, SELF, name_of(kernel));
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
        emit_name(s->b, parameter_id(i),
                  names ? metadata_string(s, names, i) : name_of(LLVMGetParam(kernel, i)));
    declare_size_mode(s, kernel, "reqd_work_group_size", SpvExecutionModeLocalSize);
    if (s->vulkan)
        return;
    declare_size_mode(s, kernel, "work_group_size_hint", SpvExecutionModeLocalSizeHint);
    declare_size_mode(s, kernel, "intel_reqd_sub_group_size", SpvExecutionModeSubgroupSize);
    declare_vector_hint(s, kernel);
}

static SpvFunctionControlMask control_of(Isel *s, LLVMValueRef function)
{
    if (find_attribute(s, function, LLVMAttributeFunctionIndex, ATTRIBUTE_ALWAYSINLINE))
        return SpvFunctionControlInlineMask;
    if (find_attribute(s, function, LLVMAttributeFunctionIndex, ATTRIBUTE_OPTNONE) &&
        target_has(s->target, SpvCapabilityOptNoneEXT))
        return SpvFunctionControlDontInlineMask | SpvFunctionControlOptNoneEXTMask;
    if (find_attribute(s, function, LLVMAttributeFunctionIndex, ATTRIBUTE_NOINLINE))
        return SpvFunctionControlDontInlineMask;
    return SpvFunctionControlMaskNone;
}

static void select_body(Isel *s, LLVMValueRef function)
{
    unsigned count = LLVMCountParams(function);

    map_clear(&s->values.index);
    s->values.list.count = 0;
    begin_block(s->b, new_label(s->b));
    begin_function_debug_info(s, function);
    for (unsigned i = 0; i < count; i++)
        remember(s, &s->values, LLVMGetParam(function, i), receive_parameter(s, function, i));
    if (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)))
        s->body.extra_arguments = parameter_id(count++);
    if (s->body.role == INNER && may_trap(s, function))
        s->body.trap_flag = parameter_id(count);
    if (s->body.role == KERNEL) {
        s->body.dynamic_memory = dynamic_memory_parameter(s, function) ? parameter_id(count) : 0;
        emit_startup(s);
        fill_local_memory(s, function);
    }
    select_blocks(s, function);
    if (s->body.frozen || s->mode & NO_POISON)
        drop_frozen_flags(s, function);
    if (s->body.forbids_contraction && !s->vulkan)
        EMIT_VOID(s->b, SpvOpExecutionMode, 0, SpvExecutionModeContractionOff);
    for (unsigned bits = 16; bits <= s->body.careful_widths; bits *= 2)
        if (s->body.careful_widths & bits &&
            target_has(s->target, SpvCapabilitySignedZeroInfNanPreserve))
            EMIT_VOID(s->b, SpvOpExecutionMode, 0, SpvExecutionModeSignedZeroInfNanPreserve, bits);
}

Code select_function(Isel *s, LLVMValueRef function, Role role)
{
    s->body = (Body){role, type_of(s, LLVMGetReturnType(LLVMGlobalGetValueType(function)))};
    begin_function(s->b, signature_of(s, function, role), control_of(s, function));
    if (role == KERNEL) {
        declare_kernel(s, function);
        declare_stated_modes(s, function);
    } else if (role == INNER) {
        emit_name(s->b, SELF, arena_format(&s->scratch, "%s.inner", name_of(function)));
    } else {
        emit_name_and_linkage(s, function);
    }

    decorate_signature(s, function);
    if (s->has_decorations)
        decorate_global(s, function);
    if (!LLVMIsDeclaration(function))
        select_body(s, function);
    return end_function(s->b);
}

static void export_alias(Isel *s, LLVMValueRef alias, LLVMValueRef function)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    unsigned count = LLVMCountParams(function);
    Value *args = SCRATCH(s, Value, count + 1);
    Helper helper;

    s->symbol = function;
    s->body = (Body){ORDINARY, type_of(s, LLVMGetReturnType(type))};
    begin_helper(s->b, &helper, signature_by_name(s, function, ORDINARY, name_of(alias)),
                 arena_format(&s->scratch, "alias %s", name_of(alias)), nullptr, 0);
    emit_name_and_linkage(s, alias);
    decorate_signature(s, function);
    for (unsigned i = 0; i < count; i++)
        args[i] = receive_parameter(s, function, i);
    if (LLVMIsFunctionVarArg(type)) {
        args[count] = legal(pointer_type(s, SPACE_PRIVATE), parameter_id(count));
        count++;
    }
    emit_return(s, call_function(s, function, args, count));
    end_helper(s->b, &helper);
    EMIT_VOID(s->b, SpvOpKeep, helper.id);
    s->symbol = nullptr;
}

void export_function_aliases(Isel *s)
{
    for (LLVMValueRef a = LLVMGetFirstGlobalAlias(s->module); a; a = LLVMGetNextGlobalAlias(a))
        if (must_export(s, a) && LLVMIsAFunction(strip_casts(a)))
            export_alias(s, a, strip_casts(a));
}

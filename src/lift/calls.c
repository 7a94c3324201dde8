#include "lift/calls.h"

#include <stdio.h>

/* ---- The names of types */

typedef struct NumberName {
    Kind kind;
    unsigned bits;
    const char *name, *code, *unsigned_code;
} NumberName;

static const NumberName *number_name(const Lifter *l, LLVMTypeRef type)
{
    static const NumberName names[] = {
        {INTEGERS, 32, "int", "i", "j"},   {FLOATS, 32, "float", "f"},
        {INTEGERS, 64, "long", "l", "m"},  {FLOATS, 64, "double", "d"},
        {INTEGERS, 16, "short", "s", "t"}, {FLOATS, 16, "half", "Dh"},
        {INTEGERS, 8, "char", "c", "h"},   {BOOLS, 1, "bool", "b"},
    };
    Kind kind = kind_of(type);
    unsigned bits = kind ? lane_bits(l, type) : 0;

    if (LLVMGetTypeKind(scalar_of(type)) == LLVMBFloatTypeKind)
        return nullptr;
    for (size_t i = 0; i < LENGTH(names); i++)
        if (names[i].kind == kind && names[i].bits == bits)
            return &names[i];
    return nullptr;
}

bool is_opencl_number(const Lifter *l, LLVMTypeRef type)
{
    unsigned lanes = lanes_of(type);
    return number_name(l, type) && kind_of(type) != BOOLS &&
           (lanes == 1 ? scalar_of(type) == type : lanes <= 4 || lanes == 8 || lanes == 16);
}

const char *number_type_name(Lifter *l, LLVMTypeRef type, bool is_unsigned)
{
    const NumberName *number = number_name(l, type);

    if (!number)
        return nullptr;
    /* A precision of 0 prints nothing for 0. */
    return arena_format(l->arena, "%s%s%.0u", is_unsigned && number->unsigned_code ? "u" : "",
                        number->name, scalar_of(type) == type ? 0 : lanes_of(type));
}

static const char *image_name(Lifter *l, const Word *image)
{
    const char *shape = image[3] == SpvDim1D       ? "1d"
                        : image[3] == SpvDim2D     ? "2d"
                        : image[3] == SpvDim3D     ? "3d"
                        : image[3] == SpvDimBuffer ? "1d_buffer"
                                                   : nullptr;

    return shape ? arena_format(l->arena, "image%s%s%s%s", shape, image[5] ? "_array" : "",
                                image[6] ? "_msaa" : "", image[4] == 1 ? "_depth" : "")
                 : nullptr;
}

const char *opaque_type_name(Lifter *l, const Type *type)
{
    switch (type->op) {
    case SpvOpTypeImage: return image_name(l, type->inst);
    case SpvOpTypeSampler: return "sampler";
    case SpvOpTypeEvent: return "event";
    case SpvOpTypeDeviceEvent: return "clk_event";
    case SpvOpTypeQueue: return "queue";
    case SpvOpTypeReserveId: return "reserve_id";
    case SpvOpTypePipe: return "pipe";
    default: return nullptr;
    }
}

SpvAccessQualifier access_of(const Type *type)
{
    if (type->op == SpvOpTypePipe)
        return type->inst[2];
    return length_of(type->inst) > 9 ? type->inst[9] : SpvAccessQualifierReadOnly;
}

const char *rounding_suffix(Word mode)
{
    static const char suffixes[][5] = {"_rte", "_rtz", "_rtp", "_rtn"};
    return mode < LENGTH(suffixes) ? suffixes[mode] : "";
}

const char *conversion_suffix(Lifter *l, Id id, bool saturated)
{
    const char *rounding = rounding_suffix(note_value(l, id, SpvDecorationFPRoundingMode, ~0U));

    saturated |= find_note(l, id, SpvDecorationSaturatedConversion) != nullptr;
    return saturated ? arena_format(l->arena, "_sat%s", rounding) : rounding;
}

/* ---- Arguments. Each spell_ function appends to `next`, and returns the new end. */

static char *spell_number(const Lifter *l, char *next, LLVMTypeRef type, unsigned flags)
{
    const NumberName *number = number_name(l, type);

    if (flags & AS_ATOMIC)
        next = stpcpy(next, "U7_Atomic|");
    if (scalar_of(type) != type)
        next += sprintf(next, "Dv%u_|", lanes_of(type));
    if (number)
        return stpcpy(next, flags & AS_UNSIGNED && number->unsigned_code ? number->unsigned_code
                                                                         : number->code);
    if (kind_of(type) == INTEGERS)
        return next + sprintf(next, "D%c%u_", flags & AS_UNSIGNED ? 'U' : 'B', lane_bits(l, type));
    if (kind_of(type) == FLOATS)
        return stpcpy(next, "DF16b");
    /* A pointer to anything else passes for `void *`. */
    return stpcpy(next, "v");
}

static char *spell_pointer(char *next, LLVMTypeRef pointer, unsigned flags)
{
    unsigned space = LLVMGetPointerAddressSpace(scalar_of(pointer));

    next = stpcpy(next, "P|");
    if (space)
        next += sprintf(next, space < 10 ? "U3AS%u" : "U4AS%u", space);
    next = stpcpy(next, flags & AS_VOLATILE ? "V" : "");
    return stpcpy(next, flags & AS_CONST ? "K|" : "|");
}

static char *spell_name(char *next, const char *name)
{
    return next + sprintf(next, "%zu%.80s", MIN(strlen(name), 80), name);
}

/* Clang's names for OpenCL's opaque types have no underscore, bar those of images. */
static char *spell_opencl_type(Lifter *l, char *next, const Type *type)
{
    static const char accesses[][4] = {"_ro", "_wo", "_rw"};
    const char *name = opaque_type_name(l, type);
    int head = type->op == SpvOpTypeImage ? (int)strlen(name) : (int)strcspn(name, "_");

    return spell_name(next, arena_format(l->arena, "ocl_%.*s%s", head, name,
                                         type->op == SpvOpTypeImage ? accesses[access_of(type)]
                                         : name[head]               ? name + head + 1
                                                                    : ""));
}

/* In SPIR-V-friendly IR, a pointer to a structure whose name has the type's parameters. */
static char *spell_friendly_type(Lifter *l, char *next, const Type *type)
{
    const char *name = arena_format(l->arena, "__spirv_%s", find_instruction(type->op)->name + 6);
    unsigned space = type->op == SpvOpTypeSampler ? SPACE_CONSTANT
                     : is_handle(type) || type->op == SpvOpTypePipe ||
                             LLVMGetTargetExtTypeNumTypeParams(type->llvm)
                         ? SPACE_GLOBAL
                         : SPACE_PRIVATE;

    for (unsigned i = 0; i < LLVMGetTargetExtTypeNumTypeParams(type->llvm); i++) {
        const char *part = number_type_name(l, LLVMGetTargetExtTypeTypeParam(type->llvm, i), false);
        name = arena_format(l->arena, "%s__%s", name, part ? part : "void");
    }
    for (unsigned i = 0; i < LLVMGetTargetExtTypeNumIntParams(type->llvm); i++)
        name = arena_format(l->arena,
                            i || LLVMGetTargetExtTypeNumTypeParams(type->llvm) ? "%s_%u" : "%s__%u",
                            name, LLVMGetTargetExtTypeIntParam(type->llvm, i));
    return spell_name(spell_pointer(next, LLVMPointerTypeInContext(l->context, space), 0), name);
}

static void spell(Lifter *l, char *next, const Type *type, unsigned flags)
{
    bool is_target_type = LLVMGetTypeKind(type->llvm) == LLVMTargetExtTypeKind;

    if (is_target_type && (flags & AS_FRIENDLY || !opaque_type_name(l, type)))
        spell_friendly_type(l, next, type);
    else if (opaque_type_name(l, type))
        spell_opencl_type(l, next, type);
    else if (type->op == SpvOpTypeStruct)
        spell_name(next, "struct");
    else
        spell_number(l, next, type->llvm, flags);
}

static char *add_argument(Lifter *l, Call *call, LLVMValueRef value)
{
    if (call->count == MAX_MANGLED_PARAMETERS)
        REJECT(l, "a builtin function may have at most %d arguments", MAX_MANGLED_PARAMETERS);
    call->values[call->count] = value;
    return call->spellings[call->count++].text;
}

void pass_number(Lifter *l, Call *call, LLVMValueRef value, unsigned flags)
{
    spell_number(l, add_argument(l, call, value), LLVMTypeOf(value), flags & AS_UNSIGNED);
}

void pass_pointer(Lifter *l, Call *call, LLVMValueRef value, LLVMTypeRef pointee, unsigned flags)
{
    spell_number(l, spell_pointer(add_argument(l, call, value), LLVMTypeOf(value), flags), pointee,
                 flags);
}

void pass_named(Lifter *l, Call *call, LLVMValueRef value, const char *type_name)
{
    spell_name(add_argument(l, call, value), type_name);
}

void pass_pointer_to_named(Lifter *l, Call *call, LLVMValueRef value, const char *type_name)
{
    spell_name(spell_pointer(add_argument(l, call, value), LLVMTypeOf(value), 0), type_name);
}

LLVMValueRef as_generic(Lifter *l, LLVMValueRef pointer)
{
    return LLVMBuildPointerCast(l->builder, pointer,
                                LLVMPointerTypeInContext(l->context, SPACE_GENERIC), "");
}

void pass_id(Lifter *l, Call *call, Id id, unsigned flags)
{
    const Type *type = value_type(l, id);
    char *next = add_argument(l, call, value_of(l, id));

    if (type->op == SpvOpTypeUntypedPointerKHR)
        spell_number(l, spell_pointer(next, type->llvm, flags), l->i8, flags);
    else if (type->op == SpvOpTypePointer)
        spell(l, spell_pointer(next, type->llvm, flags), pointee_type(l, type), flags);
    else
        spell(l, next, type, flags & ~(unsigned)AS_ATOMIC);
}

/* ---- Calls */

static LLVMValueRef declare(Lifter *l, const char *name, LLVMTypeRef signature, Effects effects)
{
    const LLVMAttributeIndex index = LLVMAttributeFunctionIndex;
    LLVMValueRef function = LLVMGetNamedFunction(l->module, name);

    if (function && LLVMGetLinkage(function) != LLVMInternalLinkage) {
        if (LLVMGlobalGetValueType(function) != signature ||
            map_get(&l->own_functions, pointer_key(function)))
            REJECT(l, "it needs the builtin '%s', and the module has another function of that name",
                   name);
        return function;
    }
    function = LLVMAddFunction(l->module, "", signature);
    PUSH(l->arena, &l->provisional, function);
    claim_name(l, function, name);
    LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
    add_attribute(l, function, index, "nounwind", 0);
    add_attribute(l, function, index, effects == NO_EFFECTS ? "willreturn" : "convergent", 0);
    if (effects == NO_EFFECTS)
        add_attribute(l, function, index, "memory", 0);
    return function;
}

LLVMValueRef call_plain(Lifter *l, const char *name, LLVMTypeRef signature, LLVMValueRef *arguments,
                        unsigned count, Effects effects)
{
    LLVMValueRef callee = declare(l, name, signature, effects);
    LLVMValueRef call = LLVMBuildCall2(l->builder, signature, callee, arguments, count, "");

    LLVMSetInstructionCallConv(call, LLVMSPIRFUNCCallConv);
    return call;
}

LLVMValueRef call_unmangled(Lifter *l, const char *name, LLVMValueRef *arguments, unsigned count,
                            LLVMTypeRef result, Effects effects)
{
    LLVMTypeRef types[MAX_MANGLED_PARAMETERS];

    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    return call_plain(l, name, LLVMFunctionType(result, types, count, false), arguments, count,
                      effects);
}

LLVMValueRef call_mangled(Lifter *l, const char *name, Call *call, LLVMTypeRef result,
                          Effects effects)
{
    mangle(l->arena, &l->name, name, call->spellings, call->count);
    return call_unmangled(l, l->name.at, call->values, call->count, result, effects);
}

LLVMValueRef call_unless_defined(Lifter *l, const char *name, Call *call, LLVMTypeRef result,
                                 Effects effects)
{
    mangle(l->arena, &l->name, name, call->spellings, call->count);

    LLVMValueRef function = LLVMGetNamedFunction(l->module, l->name.at);
    if (function && LLVMGetLinkage(function) != LLVMInternalLinkage &&
        map_get(&l->own_functions, pointer_key(function)))
        return nullptr;
    return call_unmangled(l, l->name.at, call->values, call->count, result, effects);
}

LLVMValueRef call_intrinsic(Lifter *l, const char *name, LLVMTypeRef *overloads,
                            size_t overload_count, LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef callee = LLVMGetIntrinsicDeclaration(
        l->module, LLVMLookupIntrinsicID(name, strlen(name)), overloads, overload_count);

    return LLVMBuildCall2(l->builder, LLVMGlobalGetValueType(callee), callee, arguments, count, "");
}

#include "isel/functions/old_types.h"

#include "isel/annotations.h"
#include "isel/functions/mangling.h"
#include "isel/globals/symbols.h"

#include <stdio.h>

static LLVMTypeRef plain_type(const Handles *h, const char *name)
{
    return LLVMTargetExtTypeInContext(h->context, name, nullptr, 0, nullptr, 0);
}

static LLVMTypeRef pipe_type(const Handles *h, SpvAccessQualifier access)
{
    return LLVMTargetExtTypeInContext(h->context, "spirv.Pipe", nullptr, 0, (unsigned[]){access},
                                      1);
}

/* From "image2d_array_depth", with any ending. */
static LLVMTypeRef image_type(const Handles *h, const char *name, SpvAccessQualifier access)
{
    SpvDim dim = strstr(name, "_buffer") ? SpvDimBuffer : (SpvDim)(name[strlen("image")] - '1');
    unsigned operands[] = {dim,
                           strstr(name, "_depth") != nullptr,
                           strstr(name, "_array") != nullptr,
                           strstr(name, "_msaa") != nullptr,
                           0,
                           SpvImageFormatUnknown,
                           access};

    return LLVMTargetExtTypeInContext(h->context, "spirv.Image",
                                      (LLVMTypeRef[]){LLVMVoidTypeInContext(h->context)}, 1,
                                      operands, LENGTH(operands));
}

/* The name is OpenCL C's or clang's mangled one. Null unless it is a handle's. */
static LLVMTypeRef type_named(const Handles *h, const char *name, SpvAccessQualifier access)
{
    static const struct {
        const char *source, *mangled, *target;
    } rows[] = {
        {"sampler_t", "sampler", "spirv.Sampler"},        {"event_t", "event", "spirv.Event"},
        {"clk_event_t", "clkevent", "spirv.DeviceEvent"}, {"queue_t", "queue", "spirv.Queue"},
        {"reserve_id_t", "reserveid", "spirv.ReserveId"},
    };
    bool is_mangled = starts_with(name, "ocl_");

    name += is_mangled ? strlen("ocl_") : 0;
    if (starts_with(name, "image1d_") || starts_with(name, "image2d_") ||
        starts_with(name, "image3d_"))
        return image_type(h, name, access);
    for (size_t i = 0; i < LENGTH(rows); i++)
        if (strcmp(name, is_mangled ? rows[i].mangled : rows[i].source) == 0)
            return plain_type(h, rows[i].target);
    return nullptr;
}

static bool mark(Handles *h, LLVMValueRef function, unsigned index, LLVMTypeRef type,
                 unsigned levels)
{
    if (!type || index >= LLVMCountParams(function))
        return false;
    add_handle(h, LLVMGetParam(function, index), type, levels);
    return !levels && find_handle(h, LLVMGetParam(function, index));
}

static bool mark_result(Handles *h, LLVMValueRef function, const char *type)
{
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
        if (LLVMIsACallInst(LLVMGetUser(use)) && LLVMGetCalledValue(LLVMGetUser(use)) == function)
            add_handle(h, LLVMGetUser(use), plain_type(h, type), 0);
    return LLVMGetTypeKind(LLVMGetReturnType(LLVMGlobalGetValueType(function))) ==
           LLVMPointerTypeKind;
}

static bool is_pointer_parameter(LLVMValueRef function, unsigned index)
{
    return LLVMGetTypeKind(LLVMTypeOf(LLVMGetParam(function, index))) == LLVMPointerTypeKind;
}

static bool takes_pointer(LLVMValueRef function)
{
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        if (is_pointer_parameter(function, i))
            return true;
    return false;
}

static bool find_in_mangling(Handles *h, LLVMValueRef function)
{
    Mangled mangled;
    bool found = false;

    if (!takes_pointer(function))
        return false;
    demangle(name_of(function), &mangled);
    /* The mangling does not count the parameter that a structure is returned through. */
    bool is_exact = mangled.count == LLVMCountParams(function);
    for (unsigned i = 0; is_exact && i < mangled.count; i++) {
        const MangledType *p = &mangled.parameters[i];
        char name[64];
        if (!p->name || !starts_with(p->name, "ocl_"))
            continue;
        snprintf(name, sizeof name, "%.*s", (int)p->name_length, p->name);
        SpvAccessQualifier access = strstr(name, "_wo")   ? SpvAccessQualifierWriteOnly
                                    : strstr(name, "_rw") ? SpvAccessQualifierReadWrite
                                                          : SpvAccessQualifierReadOnly;
        found |= mark(h, function, i, type_named(h, name, access), p->pointers);
    }
    return found;
}

/* clang calls these by plain names. */
static bool find_in_pipe_builtin(Handles *h, LLVMValueRef function, const char *name)
{
    bool writes = strstr(name, "write_pipe") || strstr(name, "_wo");
    LLVMTypeRef pipe =
        pipe_type(h, writes ? SpvAccessQualifierWriteOnly : SpvAccessQualifierReadOnly);

    if (!mark(h, function, 0, pipe, 0))
        return false;
    if (strstr(name, "commit_") || strstr(name, "_pipe_4"))
        mark(h, function, 1, plain_type(h, "spirv.ReserveId"), 0);
    if (strstr(name, "reserve_"))
        mark_result(h, function, "spirv.ReserveId");
    return true;
}

static bool find_in_builtin(Handles *h, LLVMValueRef function, const char *name)
{
    if (strcmp(name, "_Z17get_default_queuev") == 0)
        return mark_result(h, function, "spirv.Queue");
    if (strcmp(name, "_Z17create_user_eventv") == 0)
        return mark_result(h, function, "spirv.DeviceEvent");
    if (starts_with(name, "_Z21async_work_group_copy") ||
        starts_with(name, "_Z29async_work_group_strided_copy"))
        return mark_result(h, function, "spirv.Event");
    if (!starts_with(name, "__"))
        return false;
    if (strcmp(name, "__translate_sampler_initializer") == 0)
        return mark_result(h, function, "spirv.Sampler");
    if (strstr(name, "read_pipe") || strstr(name, "write_pipe") || starts_with(name, "__get_pipe_"))
        return find_in_pipe_builtin(h, function, name);
    if (!starts_with(name, "__enqueue_kernel_"))
        return false;
    for (unsigned i = 4; i < 6 && strstr(name, "events"); i++)
        mark(h, function, i, plain_type(h, "spirv.DeviceEvent"), 1);
    return mark(h, function, 0, plain_type(h, "spirv.Queue"), 0);
}

static void copy_string(char (*text)[64], LLVMValueRef node, unsigned index)
{
    LLVMValueRef operand = metadata_operand(node, index);
    unsigned length = 0;
    const char *string = operand ? LLVMGetMDString(operand, &length) : nullptr;

    length = MIN(length, sizeof *text - 1);
    memcpy(*text, string ? string : "", length);
    (*text)[length] = '\0';
}

static bool find_in_kernel(Handles *h, LLVMValueRef kernel)
{
    LLVMValueRef types = attached_node(h->context, kernel, "kernel_arg_base_type");
    bool found = false;

    for (unsigned i = 0; types && i < LLVMCountParams(kernel); i++) {
        char type[64];
        char text[64];
        if (!is_pointer_parameter(kernel, i))
            continue;
        copy_string(&type, types, i);
        if (strchr(type, '*'))
            continue;
        copy_string(&text, attached_node(h->context, kernel, "kernel_arg_access_qual"), i);
        SpvAccessQualifier access = strcmp(text, "write_only") == 0   ? SpvAccessQualifierWriteOnly
                                    : strcmp(text, "read_write") == 0 ? SpvAccessQualifierReadWrite
                                                                      : SpvAccessQualifierReadOnly;
        copy_string(&text, attached_node(h->context, kernel, "kernel_arg_type_qual"), i);
        if (!LLVMGetEnumAttributeAtIndex(kernel, i + 1,
                                         LLVMGetEnumAttributeKindForName("byval", 5)))
            found |=
                mark(h, kernel, i,
                     strstr(text, "pipe") ? pipe_type(h, access) : type_named(h, type, access), 0);
    }
    return found;
}

bool find_old_handles(Handles *h, LLVMValueRef function)
{
    const char *name = name_of(function);
    bool found = *name == '_' && strstr(name, "ocl_") && find_in_mangling(h, function);

    if (*name == '_' && LLVMIsDeclaration(function))
        found |= find_in_builtin(h, function, name);
    return (is_kernel(function) && find_in_kernel(h, function)) || found;
}

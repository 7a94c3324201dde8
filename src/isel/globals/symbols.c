#include "isel/globals/symbols.h"

#include "input/walk.h"
#include "isel/annotations.h"
#include "isel/debug/debug.h"
#include "isel/functions/stand_ins.h"
#include "isel/globals/decorations.h"
#include "isel/globals/local_memory.h"
#include "isel/globals/startup.h"
#include "isel/memory_types.h"
#include "isel/select.h"

static void add_global(Isel *s, LLVMValueRef global)
{
    PUSH(s->arena, &s->globals, global);
    map_put(s->arena, &s->global_index, pointer_key(global), s->globals.count);
}

void number_globals(Isel *s)
{
    for (LLVMValueRef v = LLVMGetFirstGlobal(s->module); v; v = LLVMGetNextGlobal(v))
        add_global(s, v);
    for (LLVMValueRef f = LLVMGetFirstFunction(s->module); f; f = LLVMGetNextFunction(f))
        add_global(s, f);
}

uint32_t global_number(const Isel *s, LLVMValueRef global)
{
    return map_get(&s->global_index, pointer_key(global)) - 1;
}

LLVMValueRef strip_casts(LLVMValueRef value)
{
    for (;;) {
        LLVMOpcode opcode = operation_of(value);
        if (opcode != LLVMAddrSpaceCast && opcode != LLVMBitCast && !LLVMIsAGlobalAlias(value))
            return value;
        value = LLVMGetOperand(value, 0);
    }
}

/* Each module that uses a linkonce function or constant has a copy of its own. */
bool must_export(const Isel *s, LLVMValueRef global)
{
    LLVMLinkage linkage = LLVMGetLinkage(global);
    bool is_copy = linkage == LLVMLinkOnceAnyLinkage || linkage == LLVMLinkOnceODRLinkage ||
                   linkage == LLVMAvailableExternallyLinkage;

    if (s->target->whole_program || linkage == LLVMInternalLinkage ||
        linkage == LLVMPrivateLinkage || linkage == LLVMAppendingLinkage || !*name_of(global) ||
        LLVMIsDeclaration(global))
        return false;
    return !is_copy || (LLVMIsAGlobalVariable(global) && !LLVMIsGlobalConstant(global));
}

/* SPIR-V gives a symbol one name for linking, so a variable can take that of an alias only if it
 * does not need its own. Returns the global whose name and linkage it has. */
static LLVMValueRef linked_as(const Isel *s, LLVMValueRef global)
{
    if (!LLVMIsAGlobalVariable(global) || must_export(s, global))
        return global;

    /* Uses come in an order that depends on what has been read, and names do not. */
    LLVMValueRef first = global;
    for (LLVMUseRef use = LLVMGetFirstGlobalAlias(s->module) ? LLVMGetFirstUse(global) : nullptr;
         use; use = LLVMGetNextUse(use)) {
        LLVMValueRef alias = LLVMIsAGlobalAlias(LLVMGetUser(use));
        if (alias && must_export(s, alias) &&
            (first == global || strcmp(name_of(alias), name_of(first)) < 0))
            first = alias;
    }
    return first;
}

static void request(Isel *s, LLVMValueRef global, bool inner)
{
    PUSH(s->arena, &s->requested, 2 * global_number(s, global) + inner);
}

static void request_listed(Isel *s, const char *list_name)
{
    LLVMValueRef list = LLVMGetNamedGlobal(s->module, list_name);
    LLVMValueRef items = list ? LLVMGetInitializer(list) : nullptr;

    for (int i = 0; items && !s->target->whole_program && i < LLVMGetNumOperands(items); i++) {
        LLVMValueRef global = strip_casts(LLVMGetOperand(items, (unsigned)i));
        if (LLVMIsAGlobalObject(global) && !LLVMIsAGlobalIFunc(global) &&
            !LLVMIsDeclaration(global))
            request(s, global, false);
    }
}

bool is_entry_point(const Isel *s, LLVMValueRef global)
{
    return LLVMIsAFunction(global) && is_kernel(global) && !LLVMIsDeclaration(global) &&
           !is_constructor(s, global);
}

bool has_kernel(const Isel *s)
{
    FOR_EACH (global, &s->globals)
        if (is_entry_point(s, *global))
            return true;
    return false;
}

void request_roots(Isel *s)
{
    FOR_EACH (global, &s->globals)
        if (is_entry_point(s, *global) || must_export(s, linked_as(s, *global)))
            request(s, *global, false);
    request_listed(s, "llvm.used");
    request_listed(s, "llvm.compiler.used");
}

Id refer_to(Isel *s, LLVMValueRef global, Id type, bool inner)
{
    request(s, global, inner);
    return symbol_id(s->pool, type, 2 * global_number(s, global) + inner);
}

void emit_name_and_linkage(Isel *s, LLVMValueRef global)
{
    const char *name = name_of(global);
    LLVMLinkage llvm = LLVMGetLinkage(global);
    bool mergeable = llvm == LLVMLinkOnceODRLinkage || llvm == LLVMWeakODRLinkage ||
                     llvm == LLVMLinkOnceAnyLinkage;
    SpvLinkageType linkage = SpvLinkageTypeExport;
    size_t length;

    emit_name(s->b, SELF, name);
    /* A Vulkan host gives such an array its size. */
    bool is_dynamic = s->vulkan && type_of_value(s, global)->space == SPACE_LOCAL;
    if (LLVMIsDeclaration(global) && (s->target->whole_program || !*name) && !is_dynamic)
        REFUSE(s, "it is used but not defined, and %s; link its definition in",
               s->vulkan ? "Vulkan has no imports" : "a whole program has no imports");
    if (LLVMIsDeclaration(global))
        linkage = SpvLinkageTypeImport;
    else if (mergeable && s->target->preferred[SPV_KHR_linkonce_odr] && !s->target->whole_program)
        linkage = SpvLinkageTypeLinkOnceODR;
    else if (!must_export(s, global))
        return;
    if (strlen(LLVMGetValueName2(global, &length)) != length)
        REFUSE(s, "its name has a NUL character, which a SPIR-V string cannot hold");
    append_with_string(s->arena, &s->b->code, SpvOpDecorate,
                       WORDS(SELF, SpvDecorationLinkageAttributes), name, WORDS(linkage));
}

/* No variable lies in private or generic memory, so those go to global memory. */
static SpvStorageClass storage_of_variable(Isel *s, LLVMValueRef variable)
{
    const Type *pointer = type_of_value(s, variable);

    if (LLVMIsThreadLocal(variable))
        REFUSE(s, "'%s' is thread-local, and SPIR-V has no such storage", name_of(variable));
    if (type_of(s, LLVMGlobalGetValueType(variable))->holds_matrix)
        REFUSE(s, "'%s' holds a cooperative matrix, which only a function's own variable can",
               name_of(variable));
    if (pointer->space == SPACE_PRIVATE)
        need_mode(s, PRIVATE_IS_GENERIC);
    if (pointer->storage == SpvStorageClassGeneric || pointer->storage == SpvStorageClassFunction)
        return SpvStorageClassCrossWorkgroup;
    return pointer->storage;
}

static Id stored_type_of(Isel *s, LLVMValueRef variable)
{
    return variable_type_id(s, type_of(s, LLVMGlobalGetValueType(variable)), 1);
}

Value address_of_variable(Isel *s, LLVMValueRef variable)
{
    Value stand_in = stand_in_for_variable(s, variable);

    if (stand_in.type)
        return stand_in;
    if (is_dynamic_local_memory(s, variable))
        return address_of_dynamic_memory(s);

    const Type *type = type_of_value(s, variable);
    SpvStorageClass storage = storage_of_variable(s, variable);
    Id id = refer_to(s, variable, pointer_type_id(s->pool, storage, stored_type_of(s, variable)),
                     false);

    return legal(type, cast_storage(s, id, type->storage));
}

void append_variable(Isel *s, Words *words, SpvStorageClass storage, Id type, Id initialiser)
{
    Id pointer = pointer_type_id(s->pool, storage, type);

    if (s->pool->untyped_pointers)
        append_instruction(s->arena, words, SpvOpUntypedVariableKHR,
                           (Word[]){pointer, SELF, storage, type, initialiser},
                           initialiser ? 5 : 4);
    else
        append_instruction(s->arena, words, SpvOpVariable,
                           (Word[]){pointer, SELF, storage, initialiser}, initialiser ? 4 : 3);
}

Id own_variable(Isel *s, const char *name, SpvStorageClass storage, Id type, Id initialiser)
{
    uint32_t start = s->pool->draft.count;

    append_variable(s, &s->pool->draft, storage, type, initialiser);
    if (*name)
        append_with_string(s->arena, &s->pool->draft, SpvOpName, WORDS(SELF), name, nullptr, 0);
    return intern_draft(s->pool, start);
}

Code select_variable(Isel *s, LLVMValueRef variable)
{
    Builder *b = s->b;
    SpvStorageClass storage = storage_of_variable(s, variable);
    LLVMValueRef value = LLVMGetInitializer(variable);
    bool is_written_at_startup = value && is_set_at_startup(s, value, variable);
    Id initialiser = 0;

    if (is_written_at_startup && storage == SpvStorageClassUniformConstant)
        need_mode(s, CONSTANT_IS_GLOBAL);
    if (s->vulkan && is_filled_by_kernels(s, variable))
        value = nullptr;
    begin_code(b);
    if (value && (!LLVMIsUndef(value) || storage == SpvStorageClassUniformConstant)) {
        b->in_initialiser = true;
        initialiser = constant_in_memory(s, value, variable);
        b->in_initialiser = false;
    }
    append_variable(s, &b->code, storage, stored_type_of(s, variable), initialiser);
    emit_name_and_linkage(s, linked_as(s, variable));
    if (s->vulkan && (storage == SpvStorageClassInput || storage == SpvStorageClassOutput))
        decorate_stage_variable(s, variable);
    if (LLVMIsGlobalConstant(variable) && !is_written_at_startup &&
        !is_filled_by_kernels(s, variable) && !LLVMIsExternallyInitialized(variable))
        DECORATE(b, SELF, SpvDecorationConstant);

    uint32_t alignment = LLVMGetAlignment(variable);
    if (!alignment && LLVMTypeIsSized(LLVMGlobalGetValueType(variable)))
        alignment = LLVMPreferredAlignmentOfGlobal(s->layout, variable);
    if (alignment)
        DECORATE(b, SELF, SpvDecorationAlignment, alignment);
    describe_global_variable(s, variable);
    if (s->has_decorations)
        decorate_global(s, variable);
    return end_code(b);
}

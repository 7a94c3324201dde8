#include "isel/globals/local_memory.h"

#include "isel/builtins/builtins.h"
#include "isel/globals/symbols.h"
#include "isel/legalise/atomic.h"
#include "isel/legalise/flow.h"
#include "isel/legalise/shorthand.h"
#include "isel/select.h"

/* One variable that one kernel reaches. */
typedef struct Filling {
    LLVMValueRef variable;
    uint32_t next; /* one more than the position of the kernel's next, or 0 */
} Filling;

typedef struct LocalMemory {
    Vec(Filling) fillings;
    Map first; /* by kernel, counted as `next` is */
} LocalMemory;

/* From 1.3 on, Vulkan can clear a variable by itself. */
bool is_filled_by_kernels(const Isel *s, LLVMValueRef variable)
{
    LLVMValueRef value = LLVMGetInitializer(variable);
    bool can_clear = s->vulkan && s->target->max_version >= VERSION_LAST;

    return value && LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == SPACE_LOCAL &&
           !LLVMIsUndef(value) && !(can_clear && LLVMIsNull(value));
}

/* AMD's runtime knows such an import for what it is. */
bool is_dynamic_local_memory(const Isel *s, LLVMValueRef variable)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(variable);

    return LLVMGetTypeKind(type) == LLVMArrayTypeKind && !LLVMGetArrayLength2(type) &&
           LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == SPACE_LOCAL &&
           LLVMIsDeclaration(variable) && !s->vulkan && !strstr(LLVMGetTarget(s->module), "amdhsa");
}

/* A host aligns the memory for what the parameter points to. */
static Id dynamic_memory_type(Isel *s)
{
    return pointer_type_id(s->pool, SpvStorageClassWorkgroup, vector_of(s, s->i32, 4)->id);
}

Id dynamic_memory_parameter(Isel *s, LLVMValueRef kernel)
{
    const LocalMemory *local = s->local_memory;

    for (uint32_t i = map_get(&local->first, pointer_key(kernel)); i;
         i = local->fillings.at[i - 1].next)
        if (LLVMIsDeclaration(local->fillings.at[i - 1].variable))
            return dynamic_memory_type(s);
    return 0;
}

/* Where a kernel leaves the address for the functions that it calls. */
static Id dynamic_memory_holder(Isel *s)
{
    Id type = dynamic_memory_type(s);
    uint32_t start = s->pool->draft.count;

    append_variable(s, &s->pool->draft, SpvStorageClassWorkgroup, type, 0);
    append_with_string(s->arena, &s->pool->draft, SpvOpName, WORDS(SELF), "spvllc.dynamic_memory",
                       NULL, 0);
    return intern_draft(s->pool, start);
}

Value address_of_dynamic_memory(Isel *s)
{
    return legal(pointer_type(s, SPACE_LOCAL),
                 s->body.dynamic_memory && !s->b->in_initialiser
                     ? s->body.dynamic_memory
                     : EMIT(s->b, SpvOpLoad, dynamic_memory_type(s), dynamic_memory_holder(s)));
}

static void find_kernels_that_reach(Isel *s, LLVMValueRef variable, Map *seen)
{
    LocalMemory *local = s->local_memory;
    Vec(LLVMValueRef) reaching = {0};

    map_clear(seen);
    PUSH(&s->scratch, &reaching, variable);
    for (uint32_t i = 0; i < reaching.count; i++) {
        for (LLVMUseRef use = LLVMGetFirstUse(reaching.at[i]); use; use = LLVMGetNextUse(use)) {
            LLVMValueRef user = LLVMGetUser(use);
            if (LLVMIsAInstruction(user))
                user = LLVMGetBasicBlockParent(LLVMGetInstructionParent(user));
            if (map_get(seen, pointer_key(user)))
                continue;
            map_put(&s->scratch, seen, pointer_key(user), 1);
            PUSH(&s->scratch, &reaching, user);
            if (!LLVMIsAFunction(user) || !is_kernel(user))
                continue;
            PUSH(s->arena, &local->fillings, {variable, map_get(&local->first, pointer_key(user))});
            map_put(s->arena, &local->first, pointer_key(user), local->fillings.count);
        }
    }
}

void plan_local_memory(Isel *s)
{
    Map seen = {0};

    s->local_memory = NEW(s->arena, LocalMemory, 1);
    for (LLVMValueRef v = LLVMGetLastGlobal(s->module); v; v = LLVMGetPreviousGlobal(v)) {
        if (is_filled_by_kernels(s, v) || is_dynamic_local_memory(s, v)) {
            need_mode(s, WHOLE_MODULE);
            find_kernels_that_reach(s, v, &seen);
        }
    }
}

static void fill_variable(Isel *s, LLVMValueRef variable)
{
    LLVMValueRef value = LLVMGetInitializer(variable);
    Value place = constant_of(s, variable);
    Access access = {LLVMPreferredAlignmentOfGlobal(s->layout, variable)};

    if (!value)
        EMIT_VOID(s->b, SpvOpStore, dynamic_memory_holder(s), place.id);
    else if (LLVMIsNull(value))
        clear_memory(s, place, type_of_value(s, value), 1, access);
    else
        store(s, place, constant_of(s, value), access);
}

void fill_local_memory(Isel *s, LLVMValueRef kernel)
{
    const LocalMemory *local = s->local_memory;
    uint32_t next = map_get(&local->first, pointer_key(kernel));
    if (!next)
        return;

    const Type *word = s->vulkan ? s->i32 : s->size_type;
    Value id = load_built_in(s, SpvBuiltInLocalInvocationId, vector_of(s, word, 3));
    Value any = zero(s, word);
    for (uint32_t i = 0; i < 3; i++)
        any = OR(any, lane(s, id, i));

    If first_in_group = begin_if(s, ICMP(EQ, any, INT(any, 0)));
    for (; next; next = local->fillings.at[next - 1].next)
        fill_variable(s, local->fillings.at[next - 1].variable);
    end_if(s, first_in_group, nothing(s), nothing(s));

    Id group = scope_id(s, SpvScopeWorkgroup);
    EMIT_VOID(s->b, SpvOpControlBarrier, group, group,
              semantics_id(s, SpvMemorySemanticsSequentiallyConsistentMask,
                           SpvMemorySemanticsWorkgroupMemoryMask));
}

#include "isel/globals/local_memory.h"

#include "input/walk.h"
#include "isel/builtins/builtins.h"
#include "isel/globals/symbols.h"
#include "isel/legalise/atomic.h"
#include "isel/legalise/flow.h"
#include "isel/legalise/shorthand.h"
#include "isel/select.h"

#include <stdlib.h>

/* A function or constant refers to `used`, which is such a variable or leads to one. */
typedef struct Reference {
    LLVMValueRef used;
    uint32_t next; /* one more than the position of the same user's next, or 0 */
} Reference;

typedef struct LocalMemory {
    Vec(Reference) references;
    Map first; /* by user, counted as `next` is */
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

static bool needs_kernel(const Isel *s, LLVMValueRef value)
{
    return LLVMIsAGlobalVariable(value) &&
           (is_filled_by_kernels(s, value) || is_dynamic_local_memory(s, value));
}

void plan_local_memory(Isel *s)
{
    LocalMemory *local = s->local_memory = NEW(s->arena, LocalMemory, 1);
    ValueSet found = {};

    for (LLVMValueRef v = LLVMGetFirstGlobal(s->module); v; v = LLVMGetNextGlobal(v))
        if (needs_kernel(s, v))
            add_once(&s->scratch, &found, v);
    for (uint32_t i = 0; i < found.list.count; i++) {
        LLVMValueRef used = found.list.at[i];
        need_mode(s, WHOLE_MODULE);
        for (LLVMUseRef use = LLVMGetFirstUse(used); use; use = LLVMGetNextUse(use)) {
            LLVMValueRef user = LLVMGetUser(use);
            if (LLVMIsAInstruction(user))
                user = LLVMGetBasicBlockParent(LLVMGetInstructionParent(user));
            PUSH(s->arena, &local->references, {used, map_get(&local->first, pointer_key(user))});
            map_put(s->arena, &local->first, pointer_key(user), local->references.count);
            add_once(&s->scratch, &found, user);
        }
    }
}

static int by_number(const void *left, const void *right)
{
    return *(const uint32_t *)left < *(const uint32_t *)right ? -1 : 1;
}

/* The numbers of the variables that a kernel reaches and must set, in order. */
static Words variables_of(Isel *s, LLVMValueRef kernel)
{
    const LocalMemory *local = s->local_memory;
    ValueSet reached = {};
    Words numbers = {};

    if (local->references.count)
        add_once(&s->scratch, &reached, kernel);
    for (uint32_t i = 0; i < reached.list.count; i++) {
        LLVMValueRef user = reached.list.at[i];
        if (needs_kernel(s, user))
            PUSH(&s->scratch, &numbers, global_number(s, user));
        for (uint32_t r = map_get(&local->first, pointer_key(user)); r;
             r = local->references.at[r - 1].next)
            add_once(&s->scratch, &reached, local->references.at[r - 1].used);
    }
    if (numbers.count)
        qsort(numbers.at, numbers.count, sizeof *numbers.at, by_number);
    return numbers;
}

Id dynamic_memory_parameter(Isel *s, LLVMValueRef kernel)
{
    Words numbers = variables_of(s, kernel);

    FOR_EACH (number, &numbers)
        if (LLVMIsDeclaration(s->globals.at[*number]))
            return dynamic_memory_type(s);
    return 0;
}

/* Where a kernel leaves the address for the functions that it calls. */
static Id dynamic_memory_holder(Isel *s)
{
    return own_variable(s, "spvllc.dynamic_memory", SpvStorageClassWorkgroup,
                        dynamic_memory_type(s), 0);
}

Value address_of_dynamic_memory(Isel *s)
{
    return legal(pointer_type(s, SPACE_LOCAL),
                 s->body.dynamic_memory && !s->b->in_initialiser
                     ? s->body.dynamic_memory
                     : EMIT(s->b, SpvOpLoad, dynamic_memory_type(s), dynamic_memory_holder(s)));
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
    Words numbers = variables_of(s, kernel);
    if (!numbers.count)
        return;

    const Type *word = s->vulkan ? s->i32 : s->size_type;
    Value id = load_built_in(s, SpvBuiltInLocalInvocationId, vector_of(s, word, 3));
    Value any = combine_lanes(s, LLVMOr, id);

    If first_in_group = begin_if(s, ICMP(EQ, any, INT(any, 0)));
    FOR_EACH (number, &numbers)
        fill_variable(s, s->globals.at[*number]);
    end_if(s, first_in_group, nothing(s), nothing(s));
    emit_barrier(s, SpvMemorySemanticsWorkgroupMemoryMask);
}

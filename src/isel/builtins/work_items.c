/* Builtins that tell a work-item where it is. */
#include "isel/builtins/builtins.h"
#include "isel/globals/symbols.h"
#include "isel/legalise/shorthand.h"
#include "spirv/flat.h"

Value load_built_in(Isel *s, SpvBuiltIn built_in, const Type *type)
{
    Pool *pool = s->pool;
    uint32_t start = pool->draft.count;

    /* Even among untyped pointers, a kernel's is typed: it is never anything but loaded. A shader's
     * is checked against the stage, like its other inputs. */
    if (s->target->hlsl)
        append_variable(s, &pool->draft, SpvStorageClassInput, type->id, 0);
    else
        DRAFT(pool, SpvOpVariable,
              INTERN(pool, SpvOpTypePointer, SELF, SpvStorageClassInput, type->id), SELF,
              SpvStorageClassInput);
    DRAFT(pool, SpvOpDecorate, SELF, SpvDecorationBuiltIn, built_in);
    if (!s->vulkan)
        DRAFT(pool, SpvOpDecorate, SELF, SpvDecorationConstant);
    return legal(type, EMIT(s->b, SpvOpLoad, type->id, intern_draft(pool, start)));
}

static Value provided(Isel *s, Provided what, const Type *type)
{
    return legal(type, EMIT(s->b, SpvOpProvided, type->id, what));
}

/* Vulkan has variables for only some of what OpenCL tells a work-item. */
static Value work_item_value(Isel *s, SpvBuiltIn built_in, const Type *type)
{
    Value value;

    if (!s->vulkan)
        return load_built_in(s, built_in, type);
    switch (built_in) {
    case SpvBuiltInWorkDim: return provided(s, PROVIDED_WORK_DIMENSIONS, type);
    case SpvBuiltInGlobalOffset: return provided(s, PROVIDED_GLOBAL_OFFSET, type);
    case SpvBuiltInEnqueuedWorkgroupSize:
    case SpvBuiltInWorkgroupSize: return provided(s, PROVIDED_WORKGROUP_SIZE, type);
    case SpvBuiltInGlobalSize:
        value = load_built_in(s, SpvBuiltInNumWorkgroups, type);
        return MUL(value, provided(s, PROVIDED_WORKGROUP_SIZE, type));
    case SpvBuiltInGlobalInvocationId:
        value = load_built_in(s, built_in, type);
        return s->target->hlsl ? value : ADD(value, provided(s, PROVIDED_GLOBAL_OFFSET, type));
    default: return load_built_in(s, built_in, type);
    }
}

Value count_work_items(Isel *s)
{
    return combine_lanes(s, LLVMMul, provided(s, PROVIDED_WORKGROUP_SIZE, vector_of(s, s->i32, 3)));
}

/* Past the third dimension, a size is 1 and anything else is 0. */
Value select_work_item(Isel *s, const Op *op)
{
    const Type *word = s->vulkan ? s->i32 : s->size_type;
    bool is_size = op->code == SpvBuiltInGlobalSize || op->code == SpvBuiltInWorkgroupSize ||
                   op->code == SpvBuiltInNumWorkgroups ||
                   op->code == SpvBuiltInEnqueuedWorkgroupSize;
    uint64_t known;

    if (!has_instruction(s, op))
        return op->row->expand(s, op);
    if (!op->count)
        return resize(s, work_item_value(s, op->code, *op->row->shape == 'z' ? word : s->i32),
                      op->type, ZEXT);

    Value dimension = op->args[0];
    Value all = work_item_value(s, op->code, vector_of(s, word, 3));
    Value beyond = integer(s, word, is_size);
    if (is_constant(s, dimension, &known))
        return resize(s, known < 3 ? lane(s, all, (uint32_t)known) : beyond, op->type, ZEXT);
    Value within = lane_at(s, all, dimension);
    return resize(s, CHOOSE(ICMP(ULT, dimension, INT(dimension, 3)), within, beyond), op->type,
                  ZEXT);
}

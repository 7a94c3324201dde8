/* OpenCL's group instructions on Vulkan, which has only those of sub-groups. The work-items of a
 * work-group exchange their values through a small array in local memory. */
#include "isel/builtins/instruction.h"
#include "isel/globals/symbols.h"
#include "isel/legalise/atomic.h"
#include "isel/legalise/flow.h"
#include "isel/legalise/shorthand.h"

#include <math.h>

enum { SLOTS = 64 };

typedef struct Reduction {
    SpvOp uniform, in_subgroup;
    unsigned step; /* an LLVMOpcode or a BuiltinId */
    enum { ON_NUMBERS, ON_TRUTHS, BY_BUILTIN } manner;
} Reduction;

static const Reduction reductions[] = {
#define ROW(uniform, in_subgroup, step, manner)                                                    \
    {SpvOpGroup##uniform, SpvOpGroupNonUniform##in_subgroup, step, manner}
    ROW(IAdd, IAdd, LLVMAdd, ON_NUMBERS),
    ROW(FAdd, FAdd, LLVMFAdd, ON_NUMBERS),
    ROW(IMulKHR, IMul, LLVMMul, ON_NUMBERS),
    ROW(FMulKHR, FMul, LLVMFMul, ON_NUMBERS),
    ROW(BitwiseAndKHR, BitwiseAnd, LLVMAnd, ON_NUMBERS),
    ROW(BitwiseOrKHR, BitwiseOr, LLVMOr, ON_NUMBERS),
    ROW(BitwiseXorKHR, BitwiseXor, LLVMXor, ON_NUMBERS),
    ROW(LogicalAndKHR, LogicalAnd, LLVMAnd, ON_TRUTHS),
    ROW(LogicalOrKHR, LogicalOr, LLVMOr, ON_TRUTHS),
    ROW(LogicalXorKHR, LogicalXor, LLVMXor, ON_TRUTHS),
    ROW(All, All, LLVMAnd, ON_TRUTHS),
    ROW(Any, Any, LLVMOr, ON_TRUTHS),
    ROW(SMin, SMin, BUILTIN_s_min, BY_BUILTIN),
    ROW(UMin, UMin, BUILTIN_u_min, BY_BUILTIN),
    ROW(FMin, FMin, BUILTIN_fmin, BY_BUILTIN),
    ROW(SMax, SMax, BUILTIN_s_max, BY_BUILTIN),
    ROW(UMax, UMax, BUILTIN_u_max, BY_BUILTIN),
    ROW(FMax, FMax, BUILTIN_fmax, BY_BUILTIN),
#undef ROW
};

static const Reduction *reduction_of(SpvOp opcode)
{
    for (const Reduction *row = reductions; row < reductions + LENGTH(reductions); row++)
        if (row->uniform == opcode)
            return row;
    return nullptr;
}

bool is_uniform_collective(SpvOp opcode)
{
    return opcode == SpvOpGroupBroadcast || reduction_of(opcode);
}

static Value identity_of(Isel *s, const Reduction *row, const Type *type)
{
    switch (row->uniform) {
    case SpvOpGroupIMulKHR: return integer(s, type, 1);
    case SpvOpGroupFMulKHR: return real(s, type, 1);
    case SpvOpGroupFMin: return real(s, type, INFINITY);
    case SpvOpGroupFMax: return real(s, type, -INFINITY);
    case SpvOpGroupSMin: return greatest(s, type, SEXT);
    case SpvOpGroupSMax: return least(s, type, SEXT);
    case SpvOpGroupUMin: return greatest(s, type, ZEXT);
    default:
        return row->manner != BY_BUILTIN && row->step == LLVMAnd ? integer(s, type, -1)
                                                                 : zero(s, type);
    }
}

static void synchronise(Isel *s)
{
    emit_barrier(s, SpvMemorySemanticsWorkgroupMemoryMask);
}

/* One array serves all calls on a type, as each ends with a barrier. */
static Value slot_at(Isel *s, const Type *type, Value index)
{
    Id array = array_type_id(s->pool, type->memory, SLOTS);
    Value slots = legal(pointer_type(s, SPACE_LOCAL),
                        own_variable(s, "", SpvStorageClassWorkgroup, array, 0));

    return add_index(s, slots, index, type->size, true);
}

static void publish_if(Isel *s, Value condition, Value index, Value value)
{
    If branching = begin_if(s, condition);

    store(s, slot_at(s, value.type, index), value, (Access){value.type->alignment});
    end_if(s, branching, nothing(s), nothing(s));
    synchronise(s);
}

static Value read_slot(Isel *s, const Type *type, Value index)
{
    return load(s, type, slot_at(s, type, index), (Access){type->alignment});
}

/* The values stand at positions below `count`, and each work-item combines those below `end`. */
typedef struct Line {
    Value value, has_value, position, count, end;
} Line;

static Value combine_line(Isel *s, const Reduction *row, Line line)
{
    const Type *type = line.value.type;
    Value slots = integer(s, s->i32, SLOTS);
    Loop rounds = begin_loop(s, VALUES(INT(slots, 0), identity_of(s, row, type)));
    Value first = rounds.state[0];

    continue_while(s, &rounds, ICMP(ULT, first, line.count));
    Value slot = SUB(line.position, first);
    publish_if(s, AND(line.has_value, ICMP(ULT, slot, slots)), slot, line.value);

    Value wanted = CALL(s_min, SUB(line.end, first), slots);
    Loop loop = begin_loop(s, VALUES(INT(slots, 0), rounds.state[1]));
    continue_while(s, &loop, ICMP(SLT, loop.state[0], wanted));
    Value next = read_slot(s, type, loop.state[0]);
    next = row->manner == BY_BUILTIN ? call_alike(s, row->step, VALUES(loop.state[1], next))
                                     : binary(s, row->step, loop.state[1], next);
    end_loop(s, &loop, VALUES(ADD(loop.state[0], INT(slots, 1)), next));

    synchronise(s);
    end_loop(s, &rounds, VALUES(ADD(first, slots), loop.state[1]));
    return rounds.state[1];
}

static Value in_subgroup(Isel *s, const Op *op, SpvOp opcode)
{
    Value *args = arena_copy(&s->scratch, op->args, op->count * sizeof(Value));

    args[0] = integer(s, s->i32, SpvScopeSubgroup);
    return select_as(s, op, opcode, args, op->count);
}

/* A scan goes by local ids, whose order Vulkan does not tie to that of the sub-groups. */
static Value reduce_work_group(Isel *s, const Op *op, const Reduction *row)
{
    Word operation = op->count > 2 ? literal_of(s, op->args[1]) : SpvGroupOperationReduce;
    Line line = {op->args[op->count - 1], integer(s, s->i1, 1)};

    if (operation > SpvGroupOperationExclusiveScan)
        return import_instead(s, op);
    if (operation == SpvGroupOperationReduce) {
        line.value = in_subgroup(s, op, row->in_subgroup);
        line.has_value = call_builtin(s, BUILTIN_elect, s->i1, op->args, 0);
        line.position = load_built_in(s, SpvBuiltInSubgroupId, s->i32);
        line.count = line.end = load_built_in(s, SpvBuiltInNumSubgroups, s->i32);
    } else {
        line.position = load_built_in(s, SpvBuiltInLocalInvocationIndex, s->i32);
        line.count = count_work_items(s);
        line.end = ADD(line.position, INT(line.count, operation == SpvGroupOperationInclusiveScan));
    }
    if (row->manner != ON_TRUTHS)
        return combine_line(s, row, line);
    line.value = resize(s, truth_of(s, line.value), s->i32, ZEXT);
    return resize(s, is_nonzero(s, combine_line(s, row, line)), op->type, ZEXT);
}

static Value broadcast_in_work_group(Isel *s, const Op *op)
{
    Value own = load_built_in(s, SpvBuiltInLocalInvocationId, vector_of(s, s->i32, 3));
    Value is_source = integer(s, s->i1, 1);
    Value first = zero(s, s->i32);

    for (uint32_t i = 0; i < 3; i++) {
        Value wanted = i < op->args[2].type->lanes ? lane(s, op->args[2], i) : first;
        wanted = resize(s, wanted, s->i32, ZEXT);
        is_source = AND(is_source, ICMP(EQ, lane(s, own, i), wanted));
    }
    publish_if(s, is_source, first, op->args[1]);

    Value result = read_slot(s, op->type, first);
    synchronise(s);
    return result;
}

Value apply_uniform_collective(Isel *s, const Op *op)
{
    const Reduction *row = reduction_of(op->code);

    if (literal_of(s, op->args[0]) == SpvScopeSubgroup)
        return in_subgroup(s, op, row ? row->in_subgroup : SpvOpGroupNonUniformBroadcast);
    if (!op->type->memory || op->type->kind == HANDLE)
        return import_instead(s, op);
    return row ? reduce_work_group(s, op, row) : broadcast_in_work_group(s, op);
}

/* ---- Sizes and ids */

/* The last sub-group may be short. */
Value expand_sub_group_size(Isel *s, const Op *op)
{
    Value full = load_built_in(s, SpvBuiltInSubgroupSize, s->i32);
    Value before = MUL(load_built_in(s, SpvBuiltInSubgroupId, s->i32), full);

    return resize(s, CALL(u_min, full, SUB(count_work_items(s), before)), op->type, ZEXT);
}

Value expand_global_linear_id(Isel *s, const Op *op)
{
    Value ids = load_built_in(s, SpvBuiltInGlobalInvocationId, vector_of(s, s->i32, 3));
    Value linear = zero(s, op->type);

    for (uint32_t i = 3; i--;) {
        Value size =
            call_builtin(s, BUILTIN_get_global_size, op->type, VALUES(integer(s, s->i32, i)));
        linear = MUL(linear, size);
        linear = ADD(linear, resize(s, lane(s, ids, i), op->type, ZEXT));
    }
    return linear;
}

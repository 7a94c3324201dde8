#include "isel/legalise/atomic.h"

#include "isel/builtins/builtins.h"
#include "isel/legalise/flow.h"
#include "isel/legalise/shorthand.h"

Id scope_id(Isel *s, SpvScope scope)
{
    if (s->vulkan && (scope == SpvScopeCrossDevice || scope == SpvScopeInvocation))
        scope = scope == SpvScopeCrossDevice ? SpvScopeDevice : SpvScopeWorkgroup;
    return u32_id(s->pool, scope);
}

Id semantics_id(Isel *s, SpvMemorySemanticsMask order, SpvMemorySemanticsMask memories)
{
    if (!order || !memories)
        return u32_id(s->pool, s->vulkan ? 0 : order);
    if (s->vulkan && order == SpvMemorySemanticsSequentiallyConsistentMask)
        order = SpvMemorySemanticsAcquireReleaseMask;
    if (s->vulkan && memories & SpvMemorySemanticsCrossWorkgroupMemoryMask)
        memories ^=
            SpvMemorySemanticsCrossWorkgroupMemoryMask | SpvMemorySemanticsUniformMemoryMask;
    return u32_id(s->pool, order | memories);
}

void emit_barrier(Isel *s, SpvMemorySemanticsMask memories)
{
    Id group = scope_id(s, SpvScopeWorkgroup);
    Word order = memories ? SpvMemorySemanticsSequentiallyConsistentMask : 0;

    EMIT_VOID(s->b, SpvOpControlBarrier, group, group, semantics_id(s, order, memories));
}

/* The word that an atomic instruction works on, and where in it a narrower value lies. */
typedef struct Cell {
    const Type *type, *word;
    Id pointer;
    Value shift;
} Cell;

static Cell cell_at(Isel *s, const Type *type, Value pointer)
{
    unsigned bits = type->bits * type->lanes;
    Cell cell = {type, int_type(s, MAX(bits, 32))};

    if (cell.word->form != LEGAL)
        REFUSE(s, "the target has no atomic operations on %u bits", bits);
    if (bits == 64)
        need_capability(s->b, SpvCapabilityInt64Atomics);
    cell.shift = zero(s, cell.word);
    if (bits < 32) {
        Value skew = AND(convert(s, LLVMPtrToInt, pointer, s->i32), INT(cell.shift, 3));
        pointer = add_index(s, pointer, negate(s, skew), 1, false);
        cell.shift = shift_left(s, skew, 3);
    }
    cell.pointer = written_pointer_to(s, pointer, cell.word->id);
    return cell;
}

static bool is_narrow(const Type *type)
{
    return type->bits * type->lanes < 32;
}

static Value value_in(Isel *s, const Cell *cell, Value word)
{
    const Type *bits = int_type(s, cell->type->bits * cell->type->lanes);
    return reinterpret(s, resize(s, LSHR(word, cell->shift), bits, ANY), cell->type);
}

static Value as_word(Isel *s, const Cell *cell, Value value)
{
    const Type *bits = int_type(s, cell->type->bits * cell->type->lanes);
    return SHL(resize(s, reinterpret(s, value, bits), cell->word, ZEXT), cell->shift);
}

static Value word_with(Isel *s, const Cell *cell, Value word, Value value)
{
    if (!is_narrow(cell->type))
        return as_word(s, cell, value);
    Value mask = SHL(INT(word, low_bits(cell->type->bits * cell->type->lanes)), cell->shift);
    Value others = AND(word, invert(s, mask));
    return OR(others, as_word(s, cell, value));
}

static Value load_word(Isel *s, const Cell *cell, Id scope, Id semantics)
{
    return legal(cell->word,
                 EMIT(s->b, SpvOpAtomicLoad, cell->word->id, cell->pointer, scope, semantics));
}

static Value swap_word(Isel *s, const Cell *cell, Value expected, Value desired, Ordering ordering)
{
    return legal(cell->word, EMIT(s->b, SpvOpAtomicCompareExchange, cell->word->id, cell->pointer,
                                  ordering.scope, ordering.semantics, ordering.failure_semantics,
                                  desired.id, expected.id));
}

Value load_atomically(Isel *s, const Type *type, Value pointer, Ordering ordering)
{
    Cell cell = cell_at(s, type, pointer);
    return value_in(s, &cell, load_word(s, &cell, ordering.scope, ordering.semantics));
}

void store_atomically(Isel *s, Value pointer, Value value, Ordering ordering)
{
    if (is_narrow(value.type)) {
        update_atomically(s, LLVMAtomicRMWBinOpXchg, pointer, value, ordering);
        return;
    }
    Cell cell = cell_at(s, value.type, pointer);
    EMIT_VOID(s->b, SpvOpAtomicStore, cell.pointer, ordering.scope, ordering.semantics,
              as_word(s, &cell, value).id);
}

static Value updated(Isel *s, LLVMAtomicRMWBinOp operation, Value old, Value x)
{
    switch (operation) {
    case LLVMAtomicRMWBinOpXchg: return x;
    case LLVMAtomicRMWBinOpAdd: return ADD(old, x);
    case LLVMAtomicRMWBinOpSub: return SUB(old, x);
    case LLVMAtomicRMWBinOpAnd: return AND(old, x);
    case LLVMAtomicRMWBinOpNand: return invert(s, AND(old, x));
    case LLVMAtomicRMWBinOpOr: return OR(old, x);
    case LLVMAtomicRMWBinOpXor: return XOR(old, x);
    case LLVMAtomicRMWBinOpMax: return CALL(s_max, old, x);
    case LLVMAtomicRMWBinOpMin: return CALL(s_min, old, x);
    case LLVMAtomicRMWBinOpUMax: return CALL(u_max, old, x);
    case LLVMAtomicRMWBinOpUMin: return CALL(u_min, old, x);
    case LLVMAtomicRMWBinOpFAdd: return FADD(old, x);
    case LLVMAtomicRMWBinOpFSub: return FSUB(old, x);
    case LLVMAtomicRMWBinOpFMax: return CALL(fmax, old, x);
    case LLVMAtomicRMWBinOpFMin: return CALL(fmin, old, x);
    case LLVMAtomicRMWBinOpFMaximum: return CALL(maximum, old, x);
    case LLVMAtomicRMWBinOpFMinimum: return CALL(minimum, old, x);
    case LLVMAtomicRMWBinOpUIncWrap:
        return CHOOSE(ICMP(UGE, old, x), INT(x, 0), ADD(old, INT(x, 1)));
    case LLVMAtomicRMWBinOpUDecWrap: return CALL(u_min, SUB(old, INT(x, 1)), x);
    case LLVMAtomicRMWBinOpUSubCond: return CHOOSE(ICMP(UGE, old, x), SUB(old, x), old);
    case LLVMAtomicRMWBinOpUSubSat: return CALL(u_sub_sat, old, x);
    }
    REFUSE(s, "this atomicrmw operation is not supported");
}

static SpvOp instruction_for(LLVMAtomicRMWBinOp operation)
{
    switch (operation) {
#define ATOMIC(llvm, instruction)                                                                  \
    case LLVMAtomicRMWBinOp##llvm: return SpvOp##instruction;
#include "isel/instructions.def"
    default: return SpvOpNop;
    }
}

/* Declares the capability for a float instruction, if the target has it. */
static bool has_float_instruction(Isel *s, SpvOp instruction, const Type *type)
{
    static const SpvCapability capabilities[2][3] = {
        {SpvCapabilityAtomicFloat16MinMaxEXT, SpvCapabilityAtomicFloat32MinMaxEXT,
         SpvCapabilityAtomicFloat64MinMaxEXT},
        {SpvCapabilityAtomicFloat16AddEXT, SpvCapabilityAtomicFloat32AddEXT,
         SpvCapabilityAtomicFloat64AddEXT}};

    if (type->form != LEGAL || type->is_vector || !instruction ||
        instruction == SpvOpAtomicExchange)
        return false;
    SpvCapability capability = capabilities[instruction == SpvOpAtomicFAddEXT][type->bits / 32];
    if (!target_has(s->target, capability) || !target_has_instruction(s->target, instruction))
        return false;
    need_capability(s->b, capability);
    return true;
}

Value update_atomically(Isel *s, LLVMAtomicRMWBinOp operation, Value pointer, Value value,
                        Ordering ordering)
{
    const Type *type = value.type;

    if (operation == LLVMAtomicRMWBinOpFSub)
        return update_atomically(s, LLVMAtomicRMWBinOpFAdd, pointer, negate(s, value), ordering);

    SpvOp instruction = instruction_for(operation);
    if (type->kind == FLOAT && has_float_instruction(s, instruction, type))
        return legal(type,
                     EMIT(s->b, instruction, type->id, written_pointer_to(s, pointer, type->id),
                          ordering.scope, ordering.semantics, value.id));

    Cell cell = cell_at(s, type, pointer);
    if (instruction && !is_narrow(type) &&
        (type->kind != FLOAT || instruction == SpvOpAtomicExchange))
        return value_in(
            s, &cell,
            legal(cell.word, EMIT(s->b, instruction, cell.word->id, cell.pointer, ordering.scope,
                                  ordering.semantics, as_word(s, &cell, value).id)));

    ordering.failure_semantics = u32_id(s->pool, 0);
    Loop loop =
        begin_loop(s, VALUES(load_word(s, &cell, ordering.scope, ordering.failure_semantics)));
    Value word = loop.state[0];
    Value old = value_in(s, &cell, word);
    Value desired = word_with(s, &cell, word, updated(s, operation, old, value));
    Value seen = swap_word(s, &cell, word, desired, ordering);
    continue_while(s, &loop, ICMP(NE, seen, word));
    end_loop(s, &loop, VALUES(seen));
    return old;
}

Value compare_exchange(Isel *s, Value pointer, Value expected, Value desired, Ordering ordering)
{
    Cell cell = cell_at(s, expected.type, pointer);

    if (!is_narrow(expected.type)) {
        expected = as_word(s, &cell, expected);
        return value_in(s, &cell,
                        swap_word(s, &cell, expected, as_word(s, &cell, desired), ordering));
    }

    /* Try again for as long as only the neighbours differ. */
    Loop loop = begin_loop(s, VALUES(load_word(s, &cell, ordering.scope, u32_id(s->pool, 0))));
    Value guess = word_with(s, &cell, loop.state[0], expected);
    Value seen = swap_word(s, &cell, guess, word_with(s, &cell, guess, desired), ordering);
    Value matches = ICMP(EQ, word_with(s, &cell, seen, expected), seen);
    continue_while(s, &loop, AND(matches, ICMP(NE, seen, guess)));
    end_loop(s, &loop, VALUES(seen));
    return value_in(s, &cell, seen);
}

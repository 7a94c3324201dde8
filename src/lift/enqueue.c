/* Device-side enqueue, as the calls that clang makes of it. */
#include "lift/calls.h"
#include "lift/rows.h"

/* Clang passes a range, and the sizes of a range of several dimensions, by address. */
static LLVMValueRef in_memory(Lifter *l, LLVMValueRef value)
{
    LLVMValueRef slot = LLVMBuildAlloca(at_entry(l), LLVMTypeOf(value), "");

    LLVMBuildStore(l->builder, value, slot);
    return slot;
}

static LLVMValueRef range_operand(Lifter *l, Id id)
{
    return value_type(l, id)->op == SpvOpTypeStruct ? in_memory(l, value_of(l, id))
                                                    : pointer_value(l, id);
}

static void mark_as_result(Lifter *l, LLVMValueRef call, LLVMTypeRef type)
{
    LLVMAttributeRef attribute = type_attribute(l, "sret", type);

    LLVMAddCallSiteAttribute(call, 1, attribute);
    LLVMAddAttributeAtIndex(LLVMGetCalledValue(call), 1, attribute);
}

/* OpenCL C takes the offset first, and SPIR-V last. */
static LLVMValueRef build_range(Lifter *l, const Word *inst, const Type *type)
{
    const Type *extent = value_type(l, inst[3]);
    uint64_t dimensions = extent->op == SpvOpTypeArray ? extent->count : 1;
    const Id ids[] = {inst[5], inst[3], inst[4]};
    Call call;

    if ((dimensions == 1 ? extent->llvm : extent->element->llvm) != l->size_type ||
        dimensions > 3 || !dimensions || type->op != SpvOpTypeStruct)
        return nullptr;
    call.count = 0;
    for (size_t i = 0; i < LENGTH(ids); i++) {
        LLVMValueRef value = typed_value(l, ids[i], extent->llvm);
        if (dimensions == 1)
            pass_number(l, &call, value, AS_UNSIGNED);
        else
            pass_pointer(l, &call, in_memory(l, value), l->size_type, AS_UNSIGNED | AS_CONST);
    }
    const char *name = arena_format(l->arena, "%uD", (unsigned)dimensions);
    mangle(l->arena, &l->name, row_of_instruction(SpvOpBuildNDRange, "", name)->name,
           call.spellings, call.count);

    LLVMValueRef range = LLVMBuildAlloca(at_entry(l), type->llvm, "");
    LLVMValueRef arguments[] = {range, call.values[0], call.values[1], call.values[2]};
    mark_as_result(
        l, call_unmangled(l, l->name.at, arguments, LENGTH(arguments), l->void_type, ANY_EFFECTS),
        type->llvm);
    return LLVMBuildLoad2(l->builder, type->llvm, range, "");
}

static LLVMValueRef local_sizes(Lifter *l, const Word *ids, uint32_t count)
{
    LLVMValueRef sizes = LLVMGetPoison(LLVMArrayType2(l->size_type, count));

    for (uint32_t i = 0; i < count; i++) {
        /* The Khronos translator gives the address of each. */
        LLVMValueRef size =
            value_type(l, ids[i])->op == SpvOpTypeInt
                ? value_of(l, ids[i])
                : LLVMBuildLoad2(l->builder, l->size_type, pointer_value(l, ids[i]), "");
        sizes = set_part(l, sizes, i, fit_integer(l, size, l->size_type, false));
    }
    return in_memory(l, sizes);
}

static LLVMValueRef enqueue(Lifter *l, const Word *inst)
{
    enum {
        QUEUE = 3,
        FLAGS,
        RANGE,
        EVENT_COUNT,
        WAIT_LIST,
        EVENT,
        INVOKE,
        LITERAL,
        SIZE,
        ALIGNMENT,
        LOCALS
    };
    uint32_t locals = length_of(inst) - LOCALS;
    LLVMValueRef arguments[10] = {value_of(l, inst[QUEUE]),
                                  typed_value(l, inst[FLAGS], l->i32),
                                  range_operand(l, inst[RANGE]),
                                  typed_value(l, inst[EVENT_COUNT], l->i32),
                                  as_generic(l, pointer_value(l, inst[WAIT_LIST])),
                                  as_generic(l, pointer_value(l, inst[EVENT])),
                                  as_generic(l, declare_function(l, inst[INVOKE])),
                                  as_generic(l, pointer_value(l, inst[LITERAL])),
                                  int32(l, locals),
                                  locals ? local_sizes(l, inst + LOCALS, locals) : nullptr};
    const Row *row =
        row_of_instruction(SpvOpEnqueueKernel, "", locals ? "events_varargs" : "events");

    return call_unmangled(l, row->name, arguments, LENGTH(arguments) - (locals ? 0 : 2), l->i32,
                          ANY_EFFECTS);
}

/* The operands are perhaps a range, then the kernel, the literal, its size and its alignment. */
static LLVMValueRef query_block(Lifter *l, const Word *inst, const Row *row)
{
    const Word *block = inst + length_of(inst) - 4;
    LLVMValueRef arguments[3];
    unsigned count = 0;

    if (block > inst + 3)
        arguments[count++] = range_operand(l, inst[3]);
    arguments[count++] = as_generic(l, declare_function(l, block[0]));
    arguments[count++] = as_generic(l, pointer_value(l, block[1]));
    return call_unmangled(l, row->name, arguments, count, l->i32, ANY_EFFECTS);
}

LLVMValueRef lift_enqueue(Lifter *l, const Word *inst, const Type *type)
{
    const Row *row = l->dialect == FRIENDLY ? nullptr : next_row_of(opcode_of(inst), nullptr);

    if (!row)
        return nullptr;
    if (opcode_of(inst) == SpvOpBuildNDRange)
        return build_range(l, inst, type);
    if (opcode_of(inst) == SpvOpEnqueueKernel)
        return enqueue(l, inst);
    return strcmp(row->form, "block_query") == 0 ? query_block(l, inst, row) : nullptr;
}

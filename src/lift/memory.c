/* Variables, access chains, loads, stores and copies. */
#include "lift/calls.h"

typedef struct Access {
    Word mask;
    unsigned alignment;
} Access;

/* The layout at a pointer, which for a matrix depends on the structure that it is in. */
static const Type *target_of(Lifter *l, Id pointer)
{
    const Type *pointee = pointee_type(l, value_type(l, pointer));
    const Type *laid_out = lifted(l, pointer)->type;

    return pointee && laid_out && laid_out->llvm == pointee->llvm ? laid_out : pointee;
}

static const Type *accessed_type(Lifter *l, Id pointer, const Type *otherwise)
{
    const Type *target = target_of(l, pointer);
    return sized_type(l, target ? target : otherwise);
}

static LLVMValueRef offset_by(Lifter *l, LLVMTypeRef type, LLVMValueRef pointer,
                              LLVMValueRef *indices, unsigned count, bool in_bounds)
{
    LLVMValueRef result = LLVMBuildGEPWithNoWrapFlags(l->builder, type, pointer, indices, count, "",
                                                      in_bounds ? LLVMGEPFlagInBounds : 0);
    return points_to_builtins(l, pointer) ? if_used(l, result) : result;
}

static LLVMValueRef offset_by_strides(Lifter *l, LLVMValueRef pointer, uint64_t stride,
                                      LLVMValueRef index, bool in_bounds)
{
    LLVMTypeRef unit = stride == 1 ? l->i8 : LLVMArrayType2(l->i8, stride);
    return offset_by(l, unit, pointer, &index, 1, in_bounds);
}

/* ---- Access chains */

/* Whether an index into the memory type reaches the element. A row-major column is not inside
 * any one element of it, and LLVM is dropping indices into vectors. */
static bool is_indexable(const Type *type)
{
    if (LLVMGetTypeKind(type->memory) != LLVMArrayTypeKind)
        return type->op == SpvOpTypeStruct;
    return LLVMGetArrayLength2(type->memory) == type->count;
}

typedef struct Path {
    LLVMValueRef pointer;
    LLVMTypeRef source;
    LLVMValueRef indices[2 * MAX_NESTING + 2];
    unsigned count;
    bool in_bounds;
} Path;

/* Builds the GEP so far, and starts another at `type`. */
static void follow(Lifter *l, Path *path, const Type *type)
{
    if (path->count > 1 || !LLVMIsNull(path->indices[0]))
        path->pointer =
            offset_by(l, path->source, path->pointer, path->indices, path->count, path->in_bounds);
    path->source = type->memory;
    path->indices[0] = l->zero;
    path->count = 1;
}

static const Type *step_into_tile(Lifter *l, Path *path, const Type *tile, Id index)
{
    const Type *component = sized_type(l, type_named(l, tile->inst[2]));
    Call call;

    if (!l->block)
        REJECT(l, "a component of a cooperative matrix has no constant address");
    call.count = 0;
    pass_pointer_to_named(l, &call, path->pointer, "__spirv_CooperativeMatrixKHR");
    pass_number(l, &call, scalar_integer(l, index), 0);
    path->pointer =
        call_mangled(l, "__spirv_AccessChain", &call, LLVMTypeOf(path->pointer), ANY_EFFECTS);
    path->source = component->memory;
    return component;
}

static const Type *step(Lifter *l, Path *path, const Type *type, Id id)
{
    if (type->op == SpvOpTypeStruct) {
        uint64_t member = known_value(l, id);
        const Type *part = part_type(l, type, member);
        path->indices[path->count++] = int32(l, type->members[member].field);
        return part;
    }
    if (is_tile(type)) {
        follow(l, path, type);
        return step_into_tile(l, path, type, id);
    }
    if (!type->element)
        REJECT(l, "a pointer into the type %%%u cannot become LLVM IR", type->inst[1]);

    LLVMValueRef index = scalar_integer(l, id);
    if (is_indexable(type)) {
        path->indices[path->count++] = index;
        if (LLVMGetElementType(type->memory) != type->element->memory)
            path->indices[path->count++] = l->zero;
    } else if (type->memory == type->llvm) {
        follow(l, path, type->element);
        path->indices[0] = index;
    } else {
        follow(l, path, type->element);
        path->pointer = offset_by_strides(l, path->pointer, type->stride, index, path->in_bounds);
    }
    return type->element;
}

static LLVMValueRef lift_chain(Lifter *l, const Word *inst, const Chain *chain)
{
    const Type *type =
        chain->base_type ? type_named(l, chain->base_type) : target_of(l, chain->base);
    const Word *base = defining(l->m, chain->base);
    uint32_t next = chain->first_index;
    Path path;

    sized_type(l, type);
    if (is_descriptor(l, base) && type->element && !chain->base_type && next < length_of(inst)) {
        path.pointer = open_descriptor(l, base, inst[next++]);
        type = type->element;
    } else {
        path.pointer = pointer_value(l, chain->base);
    }
    path.source = type->memory;
    path.in_bounds = chain->in_bounds;
    path.indices[0] = l->zero;
    path.count = 1;
    if (chain->element) {
        LLVMValueRef element = scalar_integer(l, chain->element);
        Word stride =
            note_value(l, value_type(l, chain->base)->inst[1], SpvDecorationArrayStride, 0);
        if (stride && stride != LLVMABISizeOfType(l->layout, type->memory))
            path.pointer = offset_by_strides(l, path.pointer, stride, element, path.in_bounds);
        else
            path.indices[0] = element;
    }
    for (; next < length_of(inst); next++)
        type = step(l, &path, type, inst[next]);
    follow(l, &path, type);
    lifted(l, inst[2])->type = type;
    return path.pointer;
}

/* ---- Loads and stores */

/* Moves `position` past the memory operands that stand there, if any do. */
static Access access_at(const Word *inst, uint32_t *position, unsigned alignment)
{
    if (*position >= length_of(inst))
        return (Access){0, alignment};

    Word mask = inst[(*position)++];
    Access access = {mask, mask & SpvMemoryAccessAlignedMask ? inst[*position] : alignment};
    for (; mask; mask &= mask - 1)
        *position += find_enumerant(KIND_MemoryAccess, mask & -mask)->operand_count;
    return access;
}

static LLVMValueRef marked(Lifter *l, LLVMValueRef inst, Access access)
{
    LLVMSetAlignment(inst, access.alignment);
    if (access.mask & SpvMemoryAccessVolatileMask)
        LLVMSetVolatile(inst, true);
    if (access.mask & SpvMemoryAccessNontemporalMask) {
        LLVMMetadataRef one = number_node(l, 1);
        LLVMSetMetadata(inst, LLVMGetMDKindIDInContext(l->context, "nontemporal", 11),
                        LLVMMetadataAsValue(l->context, LLVMMDNodeInContext2(l->context, &one, 1)));
    }
    return inst;
}

static LLVMValueRef part_at(Lifter *l, const Type *type, LLVMValueRef pointer, uint64_t index,
                            Access *access)
{
    uint64_t offset = type->members ? type->members[index].offset : index * type->stride;

    spend(l, 4);
    if (!offset)
        return pointer;
    access->alignment = (unsigned)MIN(access->alignment, offset & -offset);
    return offset_by_strides(
        l, pointer, 1, LLVMConstInt(offset > INT32_MAX ? l->i64 : l->i32, offset, false), true);
}

static bool is_contiguous(const Lifter *l, const Type *type)
{
    return type->memory == type->llvm ||
           (type->op == SpvOpTypeVector && type->stride * 8 == lane_bits(l, type->llvm));
}

static LLVMValueRef load(Lifter *l, const Type *type, LLVMValueRef pointer, Access access)
{
    if (is_contiguous(l, type))
        return marked(l, LLVMBuildLoad2(l->builder, type->llvm, pointer, ""), access);

    LLVMValueRef value = LLVMGetPoison(type->llvm);
    for (uint64_t i = 0; i < type->count; i++) {
        Access inner = access;
        LLVMValueRef place = part_at(l, type, pointer, i, &inner);
        value = set_part(l, value, i, load(l, part_type(l, type, i), place, inner));
    }
    return value;
}

static void store(Lifter *l, const Type *type, LLVMValueRef pointer, LLVMValueRef value,
                  Access access)
{
    if (is_contiguous(l, type)) {
        marked(l, LLVMBuildStore(l->builder, value, pointer), access);
        return;
    }
    for (uint64_t i = 0; i < type->count; i++) {
        Access inner = access;
        LLVMValueRef place = part_at(l, type, pointer, i, &inner);
        store(l, part_type(l, type, i), place, get_part(l, value, i), inner);
    }
}

/* Without the Vulkan memory model, decorations say what other invocations may be accessing. */
static Access through(Lifter *l, Id pointer, Access access)
{
    if (l->is_shader &&
        (lifted(l, pointer)->is_shared || access.mask & SpvMemoryAccessNonPrivatePointerMask))
        access.mask |= SpvMemoryAccessVolatileMask;
    return access;
}

static LLVMValueRef lift_load(Lifter *l, const Word *inst, const Type *result)
{
    if (is_handle(result)) {
        LLVMValueRef handle = load_handle(l, inst[3]);
        if (handle)
            return handle;
    }
    const Type *type = accessed_type(l, inst[3], result);
    LLVMValueRef pointer = value_of(l, inst[3]);
    LLVMValueRef value =
        points_to_builtins(l, pointer) ? load_builtin(l, pointer, type->llvm) : nullptr;
    Access access = access_at(inst, &(uint32_t){4}, type->alignment);
    return value ? value : load(l, type, pointer, through(l, inst[3], access));
}

static LLVMValueRef lift_store(Lifter *l, const Word *inst)
{
    const Type *type = accessed_type(l, inst[1], value_type(l, inst[2]));
    LLVMValueRef pointer = value_of(l, inst[1]);
    Access access = access_at(inst, &(uint32_t){3}, type->alignment);

    store(l, type, pointer, typed_value(l, inst[2], type->llvm), through(l, inst[1], access));
    return pointer;
}

static LLVMValueRef lift_copy(Lifter *l, const Word *inst)
{
    bool sized = opcode_of(inst) == SpvOpCopyMemorySized;
    const Type *to = sized ? nullptr : accessed_type(l, inst[1], target_of(l, inst[2]));
    const Type *from = sized ? nullptr : accessed_type(l, inst[2], to);
    LLVMValueRef target = value_of(l, inst[1]);
    LLVMValueRef source = value_of(l, inst[2]);
    uint32_t position = 3 + sized;
    Access write = access_at(inst, &position, sized ? 1 : to->alignment);
    Access read = position < length_of(inst) ? access_at(inst, &position, 1) : write;

    write = through(l, inst[1], write);
    read = through(l, inst[2], read);
    if (!sized && (to->memory != to->llvm || from->memory != from->llvm)) {
        store(l, to, target, load(l, from, source, read), write);
        return target;
    }
    LLVMValueRef size =
        sized ? scalar_integer(l, inst[3])
              : LLVMConstInt(l->size_type, LLVMStoreSizeOfType(l->layout, to->llvm), false);
    LLVMValueRef copy =
        LLVMBuildMemCpy(l->builder, target, write.alignment, source, read.alignment, size);
    if ((write.mask | read.mask) & SpvMemoryAccessVolatileMask)
        LLVMSetOperand(copy, 3, LLVMConstInt(l->i1, 1, false));
    return copy;
}

/* ---- Variables and pointers */

static LLVMValueRef lift_variable(Lifter *l, const Word *inst)
{
    const Type *type = sized_type(l, variable_type(l, inst));
    LLVMValueRef variable = LLVMBuildAlloca(l->builder, type->memory, "");
    Access access = {0, MAX(alignment_of(l, inst[2], 1), type->alignment)};

    LLVMSetAlignment(variable, access.alignment);
    if (initializer_of(inst))
        store(l, type, variable, typed_value(l, initializer_of(inst), type->llvm), access);
    return variable;
}

static LLVMValueRef lift_pointer_difference(Lifter *l, const Word *inst, const Type *type)
{
    LLVMValueRef a = pointer_value(l, inst[3]);
    LLVMValueRef b = typed_value(l, inst[4], LLVMTypeOf(a));
    const Type *element = target_of(l, inst[3]);
    Word stride = note_value(l, value_type(l, inst[3])->inst[1], SpvDecorationArrayStride, 0);
    LLVMTypeRef unit = stride    ? LLVMArrayType2(l->i8, stride)
                       : element ? sized_type(l, element)->memory
                                 : l->i8;

    if (type->op != SpvOpTypeInt)
        REJECT(l, "the result must be a scalar integer");
    LLVMValueRef bytes =
        LLVMBuildSub(l->builder, LLVMBuildPtrToInt(l->builder, a, l->size_type, ""),
                     LLVMBuildPtrToInt(l->builder, b, l->size_type, ""), "");
    LLVMValueRef size = integers(l, l->size_type, (int64_t)LLVMABISizeOfType(l->layout, unit));
    return fit_integer(l, LLVMBuildExactSDiv(l->builder, bytes, size, ""), type->llvm, true);
}

static LLVMValueRef lift_size_of(Lifter *l, const Word *inst, const Type *type)
{
    /* The Khronos translator names the type, and not a pointer to it. */
    const Type *target =
        sized_type(l, find_definition(l->m, inst[3])->is_type ? type_named(l, inst[3])
                                                              : target_of(l, inst[3]));

    require_kind(l, type->llvm, INTEGERS, "the result");
    return integers(l, type->llvm, (int64_t)LLVMABISizeOfType(l->layout, target->memory));
}

static LLVMValueRef lift_stack_mark(Lifter *l, const Word *inst)
{
    LLVMTypeRef stack = LLVMPointerTypeInContext(l->context, SPACE_PRIVATE);

    if (opcode_of(inst) == SpvOpSaveMemoryINTEL)
        return call_intrinsic(l, "llvm.stacksave", &stack, 1, nullptr, 0);
    LLVMValueRef mark = typed_value(l, inst[1], stack);
    return INTRINSIC(l, "llvm.stackrestore", mark);
}

LLVMValueRef lift_memory(Lifter *l, const Word *inst, const Type *type)
{
    Chain chain;

    switch (opcode_of(inst)) {
    case SpvOpVariable:
    case SpvOpUntypedVariableKHR: return lift_variable(l, inst);
    case SpvOpLoad: return lift_load(l, inst, type);
    case SpvOpStore: return lift_store(l, inst);
    case SpvOpCopyMemory:
    case SpvOpCopyMemorySized: return lift_copy(l, inst);
    case SpvOpPtrDiff: return lift_pointer_difference(l, inst, type);
    case SpvOpSizeOf: return lift_size_of(l, inst, type);
    case SpvOpArrayLength: return lift_array_length(l, inst, type);
    case SpvOpVariableLengthArrayINTEL: {
        LLVMValueRef length = scalar_integer(l, inst[3]);
        return LLVMBuildArrayAlloca(l->builder, sized_type(l, pointee_type(l, type))->memory,
                                    length, "");
    }
    case SpvOpSaveMemoryINTEL:
    case SpvOpRestoreMemoryINTEL: return lift_stack_mark(l, inst);
    default: break;
    }
    if (!decode_chain(inst, &chain))
        return nullptr;
    LLVMValueRef pointer = lift_chain(l, inst, &chain);
    lifted(l, inst[2])->is_shared = lifted(l, chain.base)->is_shared;
    return pointer;
}

/* Instructions as calls of OpenCL C's builtin functions, by the builtin table's rows. */
#include "lift/calls.h"
#include "lift/rows.h"

#include <spirv/unified1/OpenCL.std.h>

/* An instruction, and the row that stands for it. */
typedef struct Use {
    const Row *row;
    const Word *inst;
    const Type *type;
    const Word *operands;
    uint32_t count;
} Use;

typedef LLVMValueRef Form(Lifter *l, const Use *use);

/* ---- Arithmetic */

/* Where OpenCL C has no function, as for an i24, LLVM may have an intrinsic. */
static LLVMValueRef as_intrinsic(Lifter *l, const Use *use)
{
    const char *name = intrinsic_of_row(use->row);
    LLVMTypeRef type = use->type->llvm;
    LLVMValueRef arguments[4];

    if (!name || !(kind_of(type) & (use->row->takes_floats ? FLOATS : INTEGERS | BOOLS)))
        return nullptr;
    name = arena_format(l->arena, "llvm.%s", name);
    unsigned count = LLVMCountParamTypes(
        LLVMIntrinsicGetType(l->context, LLVMLookupIntrinsicID(name, strlen(name)), &type, 1));
    /* Any further argument is a flag that would make a result poison. */
    for (unsigned i = 0; i < count; i++)
        arguments[i] =
            i < use->count ? typed_value(l, use->operands[i], type) : LLVMConstNull(l->i1);
    return call_intrinsic(l, name, &type, 1, arguments, count);
}

/* The last argument of upsample, nan and shuffle is unsigned whatever the others are. */
static bool is_unsigned_argument(const Use *use, uint32_t index)
{
    const char *name = use->row->name;

    if (use->row->is_unsigned || index + 1 < use->count)
        return use->row->is_unsigned;
    return strcmp(name, "upsample") == 0 || strcmp(name, "nan") == 0 ||
           starts_with(name, "shuffle");
}

static LLVMValueRef call_by_shape(Lifter *l, const Use *use, LLVMTypeRef result)
{
    const char *letters = use->row->shape + strlen("T:");
    Effects effects = NO_EFFECTS;
    Call call;

    if (strlen(letters) != use->count)
        return nullptr;
    call.count = 0;
    for (uint32_t i = 0; i < use->count; i++) {
        if (letters[i] == 'P' || letters[i] == 'Q') {
            pass_pointer(l, &call, pointer_value(l, use->operands[i]),
                         letters[i] == 'P' ? result : with_lanes_of(l->i32, result), 0);
            effects = ANY_EFFECTS;
            continue;
        }
        LLVMValueRef value = value_like(l, use->operands[i], INTEGERS | BOOLS | FLOATS, 0);
        if (!is_opencl_number(l, LLVMTypeOf(value)))
            return as_intrinsic(l, use);
        pass_number(l, &call, value, is_unsigned_argument(use, i) ? AS_UNSIGNED : 0);
    }
    LLVMValueRef value = call_unless_defined(l, use->row->name, &call, result, effects);
    return value ? value : as_intrinsic(l, use);
}

static LLVMValueRef lift_elementwise(Lifter *l, const Use *use)
{
    require_kind(l, use->type->llvm, INTEGERS | BOOLS | FLOATS, "the result");
    LLVMValueRef value = call_by_shape(l, use, use->type->llvm);
    if (value)
        apply_fast_math(l, use->inst[2], value);
    return value;
}

/* The result may be narrower or wider than the operand. */
static LLVMValueRef lift_bit_count(Lifter *l, const Use *use)
{
    LLVMTypeRef type = LLVMTypeOf(value_like(l, use->operands[0], INTEGERS, 0));
    Use alike = *use;

    alike.row = row_of_opencl(OpenCLstd_Popcount);
    alike.type = value_type(l, use->operands[0]);
    require_kind(l, use->type->llvm, INTEGERS, "the result");
    return fit_integer(l, call_by_shape(l, &alike, type),
                       with_lanes_of(scalar_of(use->type->llvm), type), false);
}

/* OpenCL C's truth is an int, or a vector of integers as wide as the operand's lanes. */
static LLVMValueRef lift_test(Lifter *l, const Use *use)
{
    LLVMTypeRef type = LLVMTypeOf(value_like(l, use->operands[0], FLOATS, 0));
    LLVMTypeRef truth =
        scalar_of(type) == type
            ? l->i32
            : with_lanes_of(LLVMIntTypeInContext(l->context, lane_bits(l, type)), type);
    LLVMValueRef value = call_by_shape(l, use, truth);

    return value ? LLVMBuildIsNotNull(l->builder, value, "") : nullptr;
}

static LLVMValueRef lift_geometric(Lifter *l, const Use *use)
{
    LLVMValueRef first = value_like(l, use->operands[0], FLOATS, 0);

    if (opcode_of(use->inst) == SpvOpDot && lanes_of(LLVMTypeOf(first)) > 4)
        return dot_product(l, first, typed_value(l, use->operands[1], LLVMTypeOf(first)));
    return lift_elementwise(l, use);
}

/* ---- Memory */

static void pass_size(Lifter *l, Call *call, Id id)
{
    pass_number(l, call, fit_integer(l, scalar_integer(l, id), l->size_type, false), AS_UNSIGNED);
}

/* OpenCL.std's name is the function's, with "n" for a number of lanes and "_r" for a rounding. */
static LLVMValueRef lift_vector_access(Lifter *l, const Use *use, const char *name)
{
    bool stores = starts_with(name, "vstore");
    size_t length = strlen(name);
    bool rounds = name[length - 1] == 'r';
    LLVMValueRef data = stores ? value_like(l, use->operands[0], INTEGERS | FLOATS, 0) : nullptr;
    LLVMTypeRef type = stores ? LLVMTypeOf(data) : use->type->llvm;
    Call call;

    if (!is_opencl_number(l, type))
        return nullptr;
    call.count = 0;
    if (stores)
        pass_number(l, &call, data, 0);
    pass_size(l, &call, use->operands[stores]);
    pass_pointer(l, &call, pointer_value(l, use->operands[stores + 1]),
                 strstr(name, "half") ? LLVMHalfTypeInContext(l->context) : scalar_of(type),
                 stores ? 0 : AS_CONST);
    length -= rounds ? strlen("_r") : 0;
    length -= name[length - 1] == 'n';
    name = arena_format(l->arena, "%.*s%.0u%s", (int)length, name,
                        lanes_of(type) > 1 ? lanes_of(type) : 0,
                        rounds ? rounding_suffix(use->operands[3]) : "");
    return call_unless_defined(l, name, &call, stores ? l->void_type : type, ANY_EFFECTS);
}

static LLVMValueRef lift_printf(Lifter *l, const Use *use)
{
    LLVMValueRef *arguments = NEW(l->arena, LLVMValueRef, use->count);
    LLVMTypeRef format = LLVMTypeOf(pointer_value(l, use->operands[0]));
    const char *name = use->row->name;

    for (uint32_t i = 0; i < use->count; i++)
        arguments[i] = value_of(l, use->operands[i]);
    if (l->dialect == FRIENDLY || LLVMGetPointerAddressSpace(format) != SPACE_CONSTANT) {
        Call call;
        call.count = 0;
        pass_pointer(l, &call, arguments[0], l->i8, AS_CONST);
        call.spellings[1] = (Spelling){"z"};
        mangle(l->arena, &l->name, "__spirv_ocl_printf", call.spellings, 2);
        name = l->name.at;
    }
    return call_plain(l, name, LLVMFunctionType(l->i32, &format, 1, true), arguments, use->count,
                      ANY_EFFECTS);
}

static LLVMTypeRef element_behind(Lifter *l, Id pointer)
{
    const Type *pointee = pointee_type(l, value_type(l, pointer));

    pointer_value(l, pointer);
    return pointee && is_opencl_number(l, pointee->llvm) ? pointee->llvm : nullptr;
}

static LLVMValueRef lift_prefetch(Lifter *l, const Use *use)
{
    LLVMTypeRef element = element_behind(l, use->operands[0]);
    Call call;

    call.count = 0;
    pass_pointer(l, &call, value_of(l, use->operands[0]), element ? element : l->i8, AS_CONST);
    pass_size(l, &call, use->operands[1]);
    return call_mangled(l, use->row->name, &call, l->void_type, ANY_EFFECTS);
}

static bool is_work_group(Lifter *l, Id scope)
{
    uint64_t value;
    return is_known(l, scope, &value) && value == SpvScopeWorkgroup;
}

/* One of OpenCL C's types of that size, or null. */
static LLVMTypeRef element_of_size(Lifter *l, Id bytes)
{
    uint64_t size;

    if (!is_known(l, bytes, &size) || size > 128 || __builtin_popcountll(size) != 1)
        return nullptr;
    return size <= 8 ? LLVMIntTypeInContext(l->context, 8 * (unsigned)size)
                     : LLVMVectorType(l->i64, (unsigned)size / 8);
}

static LLVMValueRef lift_async_copy(Lifter *l, const Use *use)
{
    bool untyped = opcode_of(use->inst) == SpvOpUntypedGroupAsyncCopyKHR;
    const Word *rest = use->operands + 3 + untyped;
    LLVMTypeRef element =
        untyped ? element_of_size(l, use->operands[3]) : element_behind(l, use->operands[1]);
    Call call;

    if (!element || !is_work_group(l, use->operands[0]))
        return nullptr;
    call.count = 0;
    pass_pointer(l, &call, pointer_value(l, use->operands[1]), element, 0);
    pass_pointer(l, &call, pointer_value(l, use->operands[2]), element, AS_CONST);
    pass_size(l, &call, rest[0]);
    pass_size(l, &call, rest[1]);
    pass_id(l, &call, rest[2], 0);
    return call_mangled(l, use->row->name, &call, use->type->llvm, ANY_EFFECTS);
}

static LLVMValueRef lift_wait_events(Lifter *l, const Use *use)
{
    LLVMValueRef events = pointer_value(l, use->operands[2]);
    Call call;

    if (!is_work_group(l, use->operands[0]))
        return nullptr;
    call.count = 0;
    pass_number(l, &call, fit_integer(l, scalar_integer(l, use->operands[1]), l->i32, false), 0);
    pass_pointer_to_named(l, &call, l->dialect == OPENCL_2_0 ? as_generic(l, events) : events,
                          "ocl_event");
    return call_mangled(l, use->row->name, &call, l->void_type, ANY_EFFECTS);
}

/* ---- From an instruction to its row and form */

static LLVMValueRef lift_by_row(Lifter *l, const Use *use)
{
    static const struct {
        const char *name;
        Form *lift;
    } forms[] = {
        {"elementwise", lift_elementwise}, {"bitwise", lift_elementwise},
        {"two_results", lift_elementwise}, {"blend", lift_elementwise},
        {"permute", lift_elementwise},     {"geometric", lift_geometric},
        {"float_test", lift_test},         {"printf", lift_printf},
        {"prefetch", lift_prefetch},       {"async_copy", lift_async_copy},
        {"wait_events", lift_wait_events},
    };

    for (size_t i = 0; use->row && i < LENGTH(forms); i++)
        if (strcmp(forms[i].name, use->row->form) == 0)
            return forms[i].lift(l, use);
    return nullptr;
}

static LLVMValueRef lift_extended(Lifter *l, Use *use)
{
    ExtendedSet set = find_extended_set(text_of(l->m, use->inst[3]));
    Word instruction = use->inst[4];

    use->operands += 2;
    use->count -= 2;
    if (set == SET_GLSL) {
        LLVMValueRef value = lift_glsl(l, use->inst, use->type);
        if (value)
            return value;
        use->row = row_of_glsl(instruction, kind_of(use->type->llvm) == FLOATS);
        return use->row ? lift_elementwise(l, use) : nullptr;
    }
    if (set != SET_OPENCL || instruction >= LENGTH(l->opencl_rows) ||
        (l->dialect == FRIENDLY && instruction != OpenCLstd_Printf))
        return nullptr;

    const char *name = find_token(&extended_sets[set].instructions, instruction)->name;
    if (starts_with(name, "vload") || starts_with(name, "vstore"))
        return lift_vector_access(l, use, name);
    if (!l->opencl_rows[instruction])
        l->opencl_rows[instruction] = row_of_opencl(instruction);
    use->row = l->opencl_rows[instruction];
    return lift_by_row(l, use);
}

LLVMValueRef lift_builtin(Lifter *l, const Word *inst, const Type *type)
{
    SpvOp op = opcode_of(inst);
    uint32_t first = 1 + result_position(find_instruction(op));
    Use use = {nullptr, inst, type, inst + first, length_of(inst) - first};

    if (op == SpvOpExtInst)
        return lift_extended(l, &use);
    if (l->dialect == FRIENDLY)
        return nullptr;
    if (op == SpvOpGroupAsyncCopy || op == SpvOpUntypedGroupAsyncCopyKHR)
        use.row = row_of_instruction(SpvOpGroupAsyncCopy, "", "strided_copy");
    else
        use.row = row_of_instruction(op, "", "");
    return op == SpvOpBitCount ? lift_bit_count(l, &use) : lift_by_row(l, &use);
}
